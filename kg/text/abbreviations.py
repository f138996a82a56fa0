"""The abbreviations that a text defines as "long form (SF)", after Schwartz and Hearst (2003)."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kg.text.normalise import STOP_WORDS, WORD, fold, words

_SHORT_FORM = re.compile(r" [(\[]([^\W_][\w/+'.-]{0,12}[^\W_])(?:[)\]]|[;,] )")
_CLAUSE_END = re.compile(r".*(?:[.;:?!] |\n)", re.DOTALL)
_LOOK_BACK = 200


class Definition(NamedTuple):
    short_form: str
    start: int  # of the long form
    end: int


def definitions(text: str) -> Iterator[Definition]:
    for found in _SHORT_FORM.finditer(text):
        short_form, end = found[1], found.start()
        if not _could_abbreviate(short_form):
            continue
        earliest = max(0, end - _LOOK_BACK)
        if clause := _CLAUSE_END.match(text, earliest, end):
            earliest = clause.end()
        length = _long_form_length(short_form, text[earliest:end].rstrip())
        if length:
            end = earliest + len(text[earliest:end].rstrip())
            yield Definition(short_form, end - length, end)


def occurrences(short_form: str, text: str) -> Iterator[tuple[int, int]]:
    """Where the short form stands as a word of its own, in its own letter case, singular or plural."""
    return whole_words(singular_short_form(short_form), text, ending="s")


def whole_words(stem: str, text: str, ending: str = "") -> Iterator[tuple[int, int]]:
    start = text.find(stem)
    while start >= 0:
        end = start + len(stem)
        end += len(ending) * text.startswith(ending, end)
        if not text[start - 1 : start].isalnum() and not text[end : end + 1].isalnum():
            yield start, end
        start = text.find(stem, end)


def singular_short_form(short_form: str) -> str:
    return short_form[:-1] if len(short_form) > 2 and re.search(r"[A-Z0-9]s$", short_form) else short_form


def _could_abbreviate(short_form: str) -> bool:
    return (
        not short_form.islower()
        and any(map(str.isupper, short_form))
        and not (short_form.istitle() and short_form.isalpha() and len(short_form) > 4)
    )


def _long_form_length(short_form: str, before: str) -> int:
    """The length of the end of `before` that the short form abbreviates, or 0."""
    stem = singular_short_form(short_form)
    letters = fold(stem)
    word_starts = [word.start() for word in WORD.finditer(before)][-min(len(stem) + 5, 2 * len(stem) + 1) :]
    fitting = []
    for start in reversed(word_starts):
        long_form = before[start:]
        first_word = long_form.split(" ", 1)[0]
        if fold(long_form[0])[:1] != letters[:1] or first_word.lower() in STOP_WORDS:
            continue
        if _in_order(letters, fold(long_form)):
            fitting.append(long_form)
    # Words that all give their initial beat the shortest fit: "transactivator of transcription (Tat)".
    by_initials = [form for form in fitting if _in_order(initials(form), letters)]
    long_form = by_initials[-1] if by_initials else fitting[0] if fitting else ""
    is_expansion = len(long_form) > len(short_form) + 1 and stem not in WORD.findall(long_form)
    return len(long_form) if is_expansion else 0


def initials(phrase: str) -> str:
    return "".join(word[0] for word in words(phrase) if word not in STOP_WORDS)


def _in_order(letters: str, text: str) -> bool:
    remaining = iter(text)
    return all(letter in remaining for letter in letters)
