"""The concepts in one article. They depend on that article and the vocabularies, and on nothing else."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from kg.text.abbreviations import definitions, whole_words
from kg.text.chemistry import blame_drugs, ions
from kg.text.lexicon import Lexicon, Sense, Trust
from kg.text.meanings import Meanings, swaps_initials
from kg.text.mentions import Abbreviation, Match, Tagged, Target, article_text, collect_mentions, target_of
from kg.text.normalise import blank_possessives
from kg.text.overlaps import longest_first, put_first
from kg.text.readings import Found
from kg.text.scanner import Scanner
from kg.text.symbol_context import supported_symbols
from loaders.records import Annotation

_LONGEST_LEAD = 60  # characters


class Tagger:
    def __init__(self, lexicon: Lexicon) -> None:
        self._meanings = Meanings(lexicon)
        self._scanner = Scanner(lexicon.text_filter)

    def tag(self, title: str, abstract: str, headings: list[str], annotations: Sequence[Annotation] = ()) -> Tagged:
        original = article_text(title, abstract)
        text = blank_possessives(article_text(_unshouted(title), _unshouted(abstract)))
        indexing = list(map(self._meanings.of_heading, headings))
        in_text = self._meanings.in_text
        found = [
            (start, end, reading) for start, end in self._scanner.spans(text) if (reading := in_text(text[start:end]))
        ]
        abbreviations, long_forms, uses = self._define(text, original, found)
        for use in (*ions(text, self._meanings), *uses):
            put_first(found, use)

        matches, doubtful = longest_first(text, found)
        matches = blame_drugs(text, matches, self._meanings)
        if doubtful:
            matches += supported_symbols(text, doubtful, matches, indexing)
        matches += long_forms
        annotated = []
        for target, spellings in self._resolved(annotations):
            annotated.append(target)
            matches += [(*span, target) for spelling in spellings for span in whole_words(spelling, original)]
        if blocks := self._meanings.blocks:
            matches = [
                (start, end, t) for start, end, t in matches if not blocks.stop(original[start:end], t.id, t.gene)
            ]
            named = {target.stands_for for _, _, target in matches}
            abbreviations = [a for a in abbreviations if a.concept in named and not blocks.stop(a[0], a.concept, None)]
        return Tagged(collect_mentions(matches, indexing, annotated), abbreviations)

    def _define(
        self, text: str, original: str, found: list[Found]
    ) -> tuple[list[Abbreviation], list[Match], list[Found]]:
        """The article's abbreviations, their long forms and their uses."""
        abbreviations: dict[str, Abbreviation] = {}
        long_forms: list[Match] = []
        uses: list[Found] = []
        for short_form, start, end in definitions(text):
            if short_form in abbreviations:
                continue
            start, listed = _listed_long_form(short_form, start, end, original, found)
            abbreviations[short_form], target, reading = self._meanings.defined(short_form, original[start:end], listed)
            if target:
                long_forms.append((start, end, target))
            uses += [(start, end, reading) for start, end in whole_words(short_form, text, ending="s")]
        return list(abbreviations.values()), long_forms, uses

    def _resolved(self, annotations: Sequence[Annotation]) -> Iterator[tuple[Target, list[str]]]:
        """The annotations of known concepts, less the spellings that the user has blocked or given to another."""
        for identifier, spellings in annotations:
            if sense := self._meanings.identified(identifier):
                written = [spelling for spelling in spellings if spelling.strip()]
                allowed = [spelling for spelling in written if self._may_name(spelling, sense)]
                if allowed or not written:
                    yield target_of(sense), allowed

    def _may_name(self, spelling: str, sense: Sense) -> bool:
        corrected = self._meanings.correction(spelling)
        if corrected and corrected.stands_for != sense.stands_for:
            return False
        return not self._meanings.blocks.stop(spelling, sense.id, sense.gene)


def _listed_long_form(
    short_form: str, start: int, end: int, text: str, found: list[Found]
) -> tuple[int, Target | None]:
    """A vocabulary name may begin before the letters do, or swap them. Its start and concept, if there is one."""
    for place in range(bisect_left(found, (start - _LONGEST_LEAD,)), len(found)):
        found_start, found_end, reading = found[place]
        if found_start >= end:
            break
        if (
            found_end == end
            and reading.trust == Trust.ALWAYS
            and (found_start < start or swaps_initials(short_form, text[found_start:end]))
        ):
            return found_start, reading.target
    return start, None


def _unshouted(text: str) -> str:
    """Old records are all in capitals, where letter case tells nothing."""
    return text.lower() if text.isupper() and text.isascii() and text.count(" ") >= 3 else text
