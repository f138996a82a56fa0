"""The concepts in one article. They depend on that article and the vocabularies, and on nothing else."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from kg.text.abbreviations import Definition, definitions
from kg.text.chemistry import blame_drugs, ions
from kg.text.lexicon import Lexicon, Sense, Trust
from kg.text.meanings import Meanings, swaps_initials
from kg.text.mentions import Abbreviation, Match, Tagged, Target, article_text, collect_mentions, target_of
from kg.text.normalise import blank_possessives, whole_words
from kg.text.overlaps import longest_first
from kg.text.readings import Reading
from kg.text.scanner import Scanner
from kg.text.symbol_context import supported_symbols
from loaders.records import Annotation

_LONGEST_LEAD = 60  # characters
_ALWAYS = Trust.ALWAYS


class Tagger:
    def __init__(self, lexicon: Lexicon) -> None:
        self._meanings = Meanings(lexicon)
        self._scanner = Scanner(lexicon.text_filter)

    def tag(self, title: str, abstract: str, headings: list[str], annotations: Sequence[Annotation] = ()) -> Tagged:
        original = article_text(title, abstract)
        text = blank_possessives(article_text(_unshouted(title), _unshouted(abstract)))
        indexing = list(map(self._meanings.of_heading, headings))
        defined = definitions(text)
        spans = self._scanner.spans(text, [short_form for short_form, _, _ in defined])
        abbreviations, long_forms, short_forms = self._define(defined, text, original, spans)

        matches, doubtful = longest_first(text, spans, short_forms, self._meanings.in_text)
        matches = blame_drugs(text, matches, self._meanings)
        if charged := ions(text, self._meanings):
            matches += charged
            doubtful = [found for found in doubtful if "+" not in text[found[1] : found[1] + 1]]  # Ca2+ is not CA2
        if doubtful:
            matches += supported_symbols(text, doubtful, matches, indexing)
        matches += long_forms
        annotated = []
        for target, spellings in self._resolved(annotations) if annotations else ():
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
        self, defined: list[Definition], text: str, original: str, spans: list[list[int]]
    ) -> tuple[list[Abbreviation], list[Match], dict[str, Reading]]:
        """The article's abbreviations, their long forms, and how to read their short forms."""
        abbreviations, long_forms, short_forms = [], [], {}
        for short_form, start, end in defined:
            if short_form not in short_forms:
                start, listed = self._listed_long_form(short_form, start, end, text, spans)
                abbreviation, target, reading = self._meanings.defined(short_form, original[start:end], listed)
                abbreviations.append(abbreviation)
                short_forms[short_form] = short_forms[short_form + "s"] = reading
                if target:
                    long_forms.append((start, end, target))
        return abbreviations, long_forms, short_forms

    def _listed_long_form(
        self, short_form: str, start: int, end: int, text: str, spans: list[list[int]]
    ) -> tuple[int, Target | None]:
        """A vocabulary name may begin before the letters do, or swap them. Its start and concept, if there is one."""
        starts, ends = spans
        for place in range(bisect_left(starts, start - _LONGEST_LEAD), bisect_left(starts, end)):
            if ends[place] == end:
                name = text[starts[place] : end]
                reading = self._meanings.in_text[name]
                if reading and reading.trust == _ALWAYS and (starts[place] < start or swaps_initials(short_form, name)):
                    return starts[place], reading.target
        return start, None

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
        blocks = self._meanings.blocks
        return not (blocks and blocks.stop(spelling, sense.id, sense.gene))


def _unshouted(text: str) -> str:
    """Old records are all in capitals, where letter case tells nothing."""
    return text.lower() if text.isupper() and text.isascii() and text.count(" ") >= 3 else text
