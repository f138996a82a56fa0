"""The abbreviations that a text defines as "long form (SF)", after Schwartz and Hearst (2003)."""

import re
from functools import lru_cache

from kg.text.normalise import STOP_WORDS, WORD, fold, words

_SHORT_FORM = re.compile(r"\((?<= .)([^\W_][\w/+'.-]{0,12}[^\W_])(?:[)\]]|[;,] )")
# Read backwards from the bracket: up to so many words, within the clause.
_WORDS_BEFORE = [re.compile(rf" *(?:(?:(?! [.;:?!])[^\w\n]|_){{0,9}}[^\W_]++){{1,{count}}}") for count in range(1, 20)]
_LOOK_BACK = 200
_REMEMBERED = 100_000


Definition = tuple[str, int, int]  # the short form in the singular, and the start and end of the long form


def definitions(text: str) -> list[Definition]:
    defined = []
    for found in _SHORT_FORM.finditer(text.replace("[", "(")):
        if short_form := _short_form(found[1]):
            stem, words_before, word_start = short_form
            bracket = found.start()
            reach = words_before.match(text[max(0, bracket - _LOOK_BACK) : bracket][::-1])
            if reach and (earliest := word_start.search(text, bracket - reach.end(), bracket)):
                before = text[earliest.start() : bracket].rstrip()
                length = _long_form_length(stem, before)
                if length > len(found[1]) + 1:
                    end = earliest.start() + len(before)
                    defined.append((stem, end - length, end))
    return defined


def initials(phrase: str) -> str:
    return "".join([word[0] for word in words(phrase) if word not in STOP_WORDS])


@lru_cache(_REMEMBERED)
def _short_form(text: str) -> tuple[str, re.Pattern[str], re.Pattern[str]] | None:
    """If the text could be an abbreviation: its singular, how far back its long form may begin, and with what."""
    if text == text.lower() or (len(text) > 4 and text.istitle() and text.isalpha()) or not (first := fold(text[0])):
        return None
    stem = text[:-1] if len(text) > 2 and text[-1] == "s" and (text[-2].isupper() or text[-2].isdigit()) else text
    return stem, _WORDS_BEFORE[min(len(stem) + 4, 2 * len(stem))], _word_start(first[0])


@lru_cache(1000)
def _word_start(letter: str) -> re.Pattern[str]:
    """Finds the words that begin with the letter, or that might once folded."""
    others = "".join(chr(code) for code in range(128) if chr(code).lower() != letter)
    return re.compile(rf"[^{re.escape(others)}](?<![^\W_].)(?<=\w)")


@lru_cache(_REMEMBERED)
def _long_form_length(short_form: str, before: str) -> int:
    """The length of the end of `before` that the short form abbreviates, or 0."""
    letters = fold(short_form)
    fitting = []
    for start in _word_start(letters[0]).finditer(before):
        form = before[start.start() :]
        if form.partition(" ")[0].lower() in STOP_WORDS:
            continue
        folded = fold(form)
        if folded[:1] == letters[0] and _in_order(letters, folded):
            fitting.append(form)
    if len(fitting) > 1:
        # Words that all give their initial beat the shortest fit: "transactivator of transcription (Tat)".
        fitting = [next((form for form in fitting if _in_order(initials(form), letters)), fitting[-1])]
    long_form = "".join(fitting)
    return 0 if short_form in long_form and short_form in WORD.findall(long_form) else len(long_form)


def _in_order(letters: str, text: str) -> bool:
    place = 0
    for letter in letters:
        place = text.find(letter, place) + 1
        if not place:
            return False
    return True
