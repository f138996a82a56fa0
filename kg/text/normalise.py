"""The one normaliser for names, in the lexicon, in articles and as typed."""

import re
import unicodedata
import zlib

LAST_FOLDED_CODE_POINT = 0xFFFF
WORD = re.compile(r"[^\W_]+")
STOP_WORDS = frozenset(
    """a about after all also an and are as at be been between both but by can do for from had has have he
    if in into is it its may more no nor not of on or our so such than that the their then these they this
    those to up us was we were when which who with within without""".split()  # noqa: SIM905
)

_POSSESSIVE, _CURLY_POSSESSIVE = re.compile(r"'s\b"), re.compile(r"’s\b")  # apart, each is found sooner
_LETTERS = re.compile(r"[A-Za-z]+")
_NOT_PLURAL = ("ss", "us", "is", "ics")


class _Folding(dict[int, str]):
    def __missing__(self, code: int) -> str:
        decomposed = unicodedata.normalize("NFKD", chr(code)).lower() if chr(code).isalnum() else ""
        letters = [letter for letter in decomposed if letter.isalnum() and code <= LAST_FOLDED_CODE_POINT]
        self[code] = folded = "".join(map(_spelled_out, letters))
        return folded


def _spelled_out(letter: str) -> str:
    if "α" <= letter <= "ω":
        return unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    return letter


_FOLDING = _Folding()
_ASCII_WORDS = bytes(code if chr(code).isalnum() else 32 for code in range(256)).lower()
_ASCII_MARKS = bytes(code for code in range(128) if not chr(code).isalnum())


def blank_possessives(text: str) -> str:
    """The text with each 's blanked, so that offsets still hold."""
    if "'" in text:
        text = _POSSESSIVE.sub("  ", text)
    return _CURLY_POSSESSIVE.sub("  ", text) if "’" in text else text


def fold(text: str) -> str:
    """Lower-case letters and digits only, with Greek spelled out: IL-1β becomes il1beta."""
    if text.isascii() and "'" not in text:  # the same result, several times sooner
        return text.encode().translate(_ASCII_WORDS, _ASCII_MARKS).decode()
    return blank_possessives(text).translate(_FOLDING)


def singular(folded: str) -> str:
    if len(folded) < 4 or not folded.endswith("s") or folded.endswith(_NOT_PLURAL):
        return folded
    return folded[:-3] + "y" if folded.endswith("ies") else folded[:-1]


def term_key(text: str) -> str:
    """What two spellings of one term have in common."""
    return key_of(text, fold(text))


def key_of(text: str, folded: str) -> str:
    return folded if text.endswith((" S", " s", "-S", "-s")) else singular(folded)  # protein S is no plural


def key_hash(key: str) -> int:
    return zlib.crc32(key.encode())


def folded_forms(key: str) -> tuple[str, ...]:
    """The folded spellings that may have this key."""
    return (key, key + "s", key[:-1] + "ies") if key.endswith("y") else (key, key + "s")


def words(text: str) -> list[str]:
    if text.isascii():
        return blank_possessives(text).encode().translate(_ASCII_WORDS).decode().split()
    return [folded for word in WORD.findall(blank_possessives(text)) if (folded := word.translate(_FOLDING))]


def whole_words(spelling: str, text: str) -> list[tuple[int, int]]:
    """Where the spelling stands in its own letter case, and not within a word."""
    spans = []
    start = text.find(spelling)
    while start >= 0:
        end = start + len(spelling)
        if not text[start - 1 : start].isalnum() and not text[end : end + 1].isalnum():
            spans.append((start, end))
        start = text.find(spelling, end)
    return spans


def singular_words(text: str) -> list[str]:
    return list(map(singular, words(text)))


def term_id(text: str) -> str:
    """The id of a concept that only the articles define."""
    return "TERM:" + "-".join(singular_words(text))


def looks_like_symbol(text: str) -> bool:
    """Whether text is written like TNF, ApoE, IL-6 or p53, and not like a word or a phrase."""
    if text[1:].islower() and text.replace(" ", "").isalpha():
        return False
    runs = _LETTERS.findall(text)
    if " " in text.strip() and len(runs) > 1:
        return False
    has_inner_capital = any(not run[1:].islower() for run in runs if len(run) > 1)
    return has_inner_capital or (all(len(run) <= 4 for run in runs) and any(map(str.isdigit, text)))
