"""The concepts in one article. They depend on that article and the vocabularies, and on nothing else."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from kg.text.abbreviations import Definition, definitions, initials, occurrences, singular_short_form, whole_words
from kg.text.blocks import Blocks
from kg.text.lexicon import Lexicon, Sense, Trust
from kg.text.mentions import Abbreviation, Match, Tagged, Target, article_text, collect_mentions, target_of
from kg.text.normalise import blank_possessives, fold, singular_words, term_id, words
from kg.text.readings import Reading, is_symbol, read
from kg.text.scanner import Scanner
from kg.text.symbol_context import supported_symbols
from loaders.records import Annotation, Heading, Kind, mesh_id

REMEMBERED_SPELLINGS = 300_000

_IDIOMS = re.compile(r"(?:one|other) hand\b|\bleads? (?:\w+ )?to\b|\b(?:can|may|might|could|would|to) lead\b")


class Tagger:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._scanner = Scanner(lexicon.text_hashes)
        self._blocks = Blocks(lexicon.blocks)
        remember = lru_cache(REMEMBERED_SPELLINGS)
        self._reading = remember(self._read)
        self._heading_target = remember(self._find_heading)
        self._defined_target = remember(self._find_defined)
        self._identified = remember(lexicon.identified)

    def tag(self, title: str, abstract: str, headings: list[str], annotations: Sequence[Annotation] = ()) -> Tagged:
        original = article_text(title, abstract)
        text = blank_possessives(article_text(_unshouted(title), _unshouted(abstract)))
        indexing = [(self._heading_target(h.ui, h.name), h.major) for h in map(Heading.unpack, headings)]
        found = {
            (start, end): reading
            for start, end in self._scanner.spans(text)
            if (reading := self._reading(text[start:end]))
        }
        for idiom in _IDIOMS.finditer(text):
            for word in re.finditer("hand|leads?", idiom[0]):
                found.pop((idiom.start() + word.start(), idiom.start() + word.end()), None)

        abbreviations: dict[str, Abbreviation] = {}
        long_forms: list[Match] = []
        defined: dict[tuple[int, int], Target] = {}
        for definition in definitions(text):
            short_form = singular_short_form(definition.short_form)
            if short_form not in abbreviations:
                match = self._long_form(definition, original, found)
                if corrected := self._correction(short_form):
                    long_forms += [match] if not match.target.own_name else []
                    match = match._replace(target=corrected)
                else:
                    long_forms.append(match)
                long_form = _without_stray_brackets(original[match.start : match.end])
                abbreviations[short_form] = Abbreviation(short_form, long_form, match.target.gene or match.target.id)
                defined |= dict.fromkeys(occurrences(short_form, text), match.target)

        sure: list[Match] = []
        doubtful: list[tuple[int, int, Reading]] = []
        # A concept that only UMLS has does not hide the names within it.
        minor = {span for span, reading in found.items() if reading.senses[0].id.startswith("UMLS:")}
        spans = _longest_first([*(span for span in found if span not in minor), *defined])
        if minor:
            spans += _wrapping(minor, spans)
        for span in spans:
            if span in defined:
                sure.append(Match(*span, defined[span]))
            elif found[span].trust == Trust.ALWAYS:
                sure.append(Match(*span, target_of(found[span].senses[0])))
            else:
                doubtful.append((*span, found[span]))
        if doubtful:
            sure += supported_symbols(text, doubtful, sure, [target for target, _ in indexing])
        matches = [*sure, *long_forms]
        annotated = []
        for target, spellings in self._resolved(annotations):
            annotated.append(target)
            matches += [Match(*span, target) for spelling in spellings for span in whole_words(spelling, original)]
        kept = list(abbreviations.values())
        if self._blocks:
            matches = [
                m for m in matches if not self._blocks.stop(original[m.start : m.end], m.target.id, m.target.gene)
            ]
            named = {match.target.gene or match.target.id for match in matches}
            kept = [a for a in kept if a.concept in named and not self._blocks.stop(a.short_form, a.concept, None)]
        return Tagged(collect_mentions(matches, indexing, annotated), kept)

    def _resolved(self, annotations: Sequence[Annotation]) -> Iterator[tuple[Target, list[str]]]:
        """The annotations of known concepts, less the spellings that the user has blocked or given to another."""
        for identifier, spellings in annotations:
            if sense := self._identified(identifier):
                written = [spelling for spelling in spellings if spelling.strip()]
                allowed = [spelling for spelling in written if self._may_name(spelling, sense)]
                if allowed or not written:
                    yield target_of(sense), allowed

    def _may_name(self, spelling: str, sense: Sense) -> bool:
        corrected = self._correction(spelling)
        if corrected and (corrected.gene or corrected.id) != sense.stands_for:
            return False
        return not self._blocks.stop(spelling, sense.id, sense.gene)

    def _correction(self, surface: str) -> Target | None:
        reading = self._reading(surface)
        return target_of(reading.senses[0]) if reading and reading.senses[0].is_correction else None

    def _senses(self, surface: str) -> list[Sense]:
        senses = self._lexicon.senses(surface)
        return [s for s in senses if not self._blocks.stop(surface, s.id, s.gene)] if self._blocks else senses

    def _read(self, surface: str) -> Reading | None:
        return read(surface, self._senses(surface), Trust.WITH_EVIDENCE)

    def _find_heading(self, ui: str, name: str) -> Target:
        if ui:
            senses = [sense for sense in self._lexicon.senses(mesh_id(ui)) if sense.id == mesh_id(ui)]
        else:
            senses = [sense for sense in self._lexicon.senses(name) if sense.kind != Kind.GENE]
            senses.sort(
                key=lambda sense: (
                    not sense.id.startswith("MESH:"),
                    sense.name != name,
                    not sense.is_descriptor,
                    sense.spelling != name,
                )
            )
        if senses:
            return target_of(senses[0])
        return Target(mesh_id(ui), Kind.OTHER.value, own_name=name or ui) if ui else self._new_term(name)

    def _long_form(self, definition: Definition, text: str, found: dict[tuple[int, int], Reading]) -> Match:
        short_form, start, end = definition
        letters = sorted(fold(letter)[:1] for letter in short_form)
        for (found_start, found_end), reading in found.items():
            # A vocabulary name may begin before the letters do, or swap them: "beta-amyloid (Aβ)".
            if (
                found_end == end
                and reading.trust == Trust.ALWAYS
                and (found_start < start or sorted(initials(text[found_start:end])) == letters)
            ):
                return Match(found_start, end, target_of(reading.senses[0]))
        return Match(start, end, self._defined_target(short_form, text[start:end]))

    def _find_defined(self, short_form: str, long_form: str) -> Target:
        reading = read(long_form, self._senses(long_form), Trust.IF_DEFINED)
        by_symbol = read(short_form, self._senses(short_form), Trust.IF_DEFINED)
        symbol_senses = by_symbol.senses if by_symbol else ()
        if reading:
            agreed = {sense.stands_for for sense in symbol_senses}
            return target_of(max(reading.senses, key=lambda sense: sense.stands_for in agreed))
        # Authors word a gene's name in many ways, so a symbol with a digit outweighs an unlisted long form.
        if by_symbol and by_symbol.trust == Trust.ALWAYS and not short_form.isalpha():
            return target_of(symbol_senses[0])
        for sense in symbol_senses:
            if _shares_most_words(long_form, sense.full_name):
                return target_of(sense)
        return self._new_term(long_form)

    def _new_term(self, name: str) -> Target:
        """A term takes the kind of its head: an "HIV-associated neurocognitive disorder" is a disease."""
        parts = singular_words(name)
        endings = (self._reading(" ".join(parts[first:])) for first in range(1, len(parts)))
        heads = (reading.senses[0] for reading in endings if reading and not is_symbol(reading.senses[0]))
        kind = next((head.kind for head in heads), Kind.OTHER.value)
        return Target(
            term_id(name), Kind.PROTEIN.value if kind == Kind.GENE else kind, own_name=_without_stray_brackets(name)
        )


def _unshouted(text: str) -> str:
    """Old records are all in capitals, where letter case tells nothing."""
    return text.lower() if text.isupper() and text.isascii() and text.count(" ") >= 3 else text


def _without_stray_brackets(long_form: str) -> str:
    return long_form if long_form.count("(") == long_form.count(")") else re.sub(r"[()]", "", long_form)


def _shares_most_words(long_form: str, name: str) -> bool:
    written, listed = ({word[:5] for word in words(text)} for text in (long_form, name))
    return 2 * len(written & listed) > max(len(written), len(listed))


def _wrapping(spans: set[tuple[int, int]], firm: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The longest of the spans that neither cut nor equal a firm one."""
    inside = {position for start, end in firm for position in range(start + 1, end)}
    return _longest_first([span for span in spans.difference(firm) if inside.isdisjoint(span)])


def _longest_first(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The leftmost, longest spans that do not overlap."""
    kept: list[tuple[int, int]] = []
    reached = 0
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if start >= reached:
            kept.append((start, end))
            reached = end
    return kept
