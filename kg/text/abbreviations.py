"""The abbreviations that a text defines as "long form (SF)", after Schwartz and Hearst (2003)."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from kg.text.normalise import STOP_WORDS, WORD, fold, words

_SHORT_FORM = re.compile(r"[(\[](?<= .)([^\W_][\w/+'.-]{0,12}[^\W_])(?:[)\]]|[;,] )")
# Read backwards from the bracket: up to so many words, within the clause.
_WORDS_BEFORE = [re.compile(rf" *(?:(?:(?! [.;:?!])[^\w\n]|_){{0,9}}[^\W_]++){{1,{count}}}") for count in range(1, 20)]
_LOOK_BACK = 200


class Definition(NamedTuple):
    short_form: str  # in the singular
    start: int  # of the long form
    end: int


def definitions(text: str) -> Iterator[Definition]:
    for found in _SHORT_FORM.finditer(text):
        if short_form := _short_form(found[1]):
            stem, letters, words_before = short_form
            bracket = found.start()
            if reach := words_before.match(text[max(0, bracket - _LOOK_BACK) : bracket][::-1]):
                start = bracket - reach.end()
                before = text[start:bracket].rstrip()
                long_form = _long_form(letters, before)
                is_echo = stem in long_form and stem in WORD.findall(long_form)
                if len(long_form) > len(found[1]) + 1 and not is_echo:
                    yield Definition(stem, start + len(before) - len(long_form), start + len(before))


def whole_words(stem: str, text: str, ending: str = "") -> list[tuple[int, int]]:
    """Where the stem stands as a word of its own, in its own letter case, with or without the ending."""
    spans = []
    start = text.find(stem)
    while start >= 0:
        end = start + len(stem)
        if text[end : end + 1] == ending:
            end += len(ending)
        if not text[start - 1 : start].isalnum() and not text[end : end + 1].isalnum():
            spans.append((start, end))
        start = text.find(stem, end)
    return spans


def initials(phrase: str) -> str:
    return "".join([word[0] for word in words(phrase) if word not in STOP_WORDS])


@lru_cache(50_000)
def _short_form(text: str) -> tuple[str, str, re.Pattern[str]] | None:
    """If the text could be an abbreviation: its singular, its letters, and how far back its long form may begin."""
    if not any(map(str.isupper, text)) or (text.istitle() and text.isalpha() and len(text) > 4):
        return None
    stem = text[:-1] if len(text) > 2 and re.search(r"[A-Z0-9]s$", text) else text
    return (stem, fold(stem), _WORDS_BEFORE[min(len(stem) + 4, 2 * len(stem))]) if fold(stem) else None


@lru_cache(1000)
def _word_starts(letter: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W_])(?:{letter}|(?![\0-\x7f])[^\W_])", re.IGNORECASE)


def _long_form(letters: str, before: str) -> str:
    """The end of `before` that the letters abbreviate, if any. The shortest comes last."""
    fitting = []
    for start in _word_starts(letters[0]).finditer(before):
        form = before[start.start() :]
        folded = fold(form)
        if folded[:1] == letters[0] and form.partition(" ")[0].lower() not in STOP_WORDS and _in_order(letters, folded):
            fitting.append(form)
    if len(fitting) < 2:
        return "".join(fitting)
    # Words that all give their initial beat the shortest fit: "transactivator of transcription (Tat)".
    return next((form for form in fitting if _in_order(initials(form), letters)), fitting[-1])


def _in_order(letters: str, text: str) -> bool:
    place = 0
    for letter in letters:
        place = text.find(letter, place) + 1
        if not place:
            return False
    return True
