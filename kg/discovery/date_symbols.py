"""Gene symbols that a spreadsheet turned into dates."""

import re

_PREFIXES = {"feb": ("FEB",), "mar": ("MARCH", "MARC"), "sep": ("SEPT",), "oct": ("OCT",), "dec": ("DEC",)}
_MONTHS = {"02": "feb", "03": "mar", "09": "sep", "10": "oct", "12": "dec"}
_MONTH = r"(?P<month>feb|mar|apr|sep|oct|nov|dec)(?:t|ch|il|ruary|tember|ober|ember)?"
_READABLE = (
    re.compile(rf"(?P<day>\d\d?)[-. /]{{1,2}}{_MONTH}(?:[-. /]\d{{2,4}})?", re.IGNORECASE),
    re.compile(rf"{_MONTH}-(?P<day>\d\d)", re.IGNORECASE),
    # Not the first of a month, which is also what SEPT2 becomes where it is read as September 2002.
    re.compile(r"\d{4}-(?P<month>\d\d)-(?!01)(?P<day>\d\d)(?:[ T]00:00.*)?"),
)
_OTHER = re.compile(
    r"(\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[-./]\d\d?[-./]\d{2,4})([ T][\d:]+)?|\d\d?[-. ]+(mrz|mär|okt|dez)", re.I
)


def looks_like_date(text: str) -> bool:
    return any(pattern.fullmatch(text) for pattern in (*_READABLE, _OTHER))


def symbols_before(text: str) -> list[str]:
    """The symbols that give this date. None where the order of day and month is unknown."""
    found = next(filter(None, (pattern.fullmatch(text) for pattern in _READABLE)), None)
    if not found:
        return []
    month, day = _MONTHS.get(found["month"], found["month"].lower()), int(found["day"])
    prefixes = ("SEP",) if (month, day) == ("sep", 15) else _PREFIXES.get(month, ())
    return [f"{prefix}{day}" for prefix in prefixes]
