"""What a spelling, a definition or a heading means by itself. Each is worked out once and remembered."""

import re
from functools import lru_cache

from kg.text.abbreviations import initials
from kg.text.blocks import Blocks
from kg.text.lexicon import Lexicon, Sense, Trust
from kg.text.memo import REMEMBERED, Memo
from kg.text.mentions import Abbreviation, Target, target_of
from kg.text.normalise import fold, singular_words, term_id, words
from kg.text.readings import Need, Reading, is_symbol, read
from loaders.records import Heading, Kind, Role, mesh_id

_WITH_EVIDENCE, _IF_DEFINED = Trust.WITH_EVIDENCE, Trust.IF_DEFINED
_OTHER_NAMES = (Role.SYNONYM, Role.NEAR_SYNONYM)


class Meanings:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self.blocks = Blocks(lexicon.blocks) if lexicon.blocks else None
        remember = lru_cache(REMEMBERED)
        self.in_text = Memo(self._in_text)
        self.of_heading = remember(self._of_heading)
        self.defined = remember(self._defined)
        self.identified = remember(lexicon.identified)
        self._if_defined = Memo(self._read_if_defined)

    def correction(self, surface: str) -> Target | None:
        reading = self.in_text[surface]
        return reading.target if reading and reading.senses[0].is_correction else None

    def _senses(self, surface: str) -> list[Sense]:
        senses = self._lexicon.senses(surface)
        return [s for s in senses if not self.blocks.stop(surface, s.id, s.gene)] if self.blocks else senses

    def _in_text(self, surface: str) -> Reading | None:
        return read(surface, self._senses(surface), _WITH_EVIDENCE)

    def _read_if_defined(self, surface: str) -> Reading | None:
        return read(surface, self._senses(surface), _IF_DEFINED)

    def _of_heading(self, packed: str) -> tuple[Target, bool]:
        """Its concept, and whether that is a major topic."""
        ui, name, major = Heading.unpack(packed)
        if ui:
            senses = [sense for sense in self._lexicon.senses(mesh_id(ui)) if sense.id == mesh_id(ui)]
        else:
            senses = [sense for sense in self._lexicon.senses(name) if sense.kind != Kind.GENE]
            senses.sort(key=lambda s: (s.id[:5] != "MESH:", s.name != name, not s.is_descriptor, s.spelling != name))
        if senses:
            return target_of(senses[0]), major
        return Target(mesh_id(ui), Kind.OTHER.value, own_name=name or ui) if ui else self._new_term(name), major

    def _defined(
        self, short_form: str, long_form: str, listed: Target | None
    ) -> tuple[Abbreviation, Target | None, Reading]:
        """The abbreviation, what its long form mentions, and how to read the short form."""
        named = listed or self._of_definition(short_form, long_form)
        meant = corrected = self.correction(short_form)
        if not meant and named.kind == Kind.PROTEIN and not named.gene:
            meant = self._gene_of_protein(short_form, long_form)
        meant = meant or named
        abbreviation = Abbreviation(short_form, _paired_brackets(long_form), meant.stands_for)
        is_void = corrected and named.own_name
        return abbreviation, None if is_void else named, Reading((), Trust.ALWAYS, meant, Need.NOTHING)

    def _of_definition(self, short_form: str, long_form: str) -> Target:
        by_symbol = self._if_defined[short_form]
        symbol_senses = by_symbol.senses if by_symbol else ()
        if reading := self._if_defined[long_form]:
            agreed = {sense.stands_for for sense in symbol_senses}
            sense = max(reading.senses, key=lambda sense: sense.stands_for in agreed)
            # Any virus has an "envelope glycoprotein", though that is also an old name of a human gene.
            is_description = (
                reading.trust == Trust.IF_DEFINED and sense.id[:5] == "HGNC:" and sense.role in _OTHER_NAMES
            )
            if sense.stands_for in agreed or not is_description:
                return target_of(sense)
        # Authors word a gene's name in many ways, so a symbol with a digit outweighs an unlisted long form.
        if by_symbol and by_symbol.trust == Trust.ALWAYS and not short_form.isalpha():
            return by_symbol.target
        for sense in symbol_senses:
            if _shared_words(long_form, sense.full_name) > (0.34 if short_form.startswith(sense.name) else 0.5):
                return target_of(sense)
        term = self._new_term(long_form)
        if by_symbol and len(short_form) > 3 and by_symbol.target.kind == term.kind == Kind.CHEMICAL:
            return by_symbol.target
        return term

    def _gene_of_protein(self, short_form: str, long_form: str) -> Target | None:
        """In "lactate dehydrogenase A (LDHA)", the symbol tells which gene's protein is meant."""
        reading = self.in_text[short_form]
        if not reading or long_form.endswith("s"):  # a plural is a family
            return None
        sense = reading.senses[0]
        if sense.gene or sense.kind == Kind.GENE:
            fits = sense.name == short_form and _shared_words(long_form, sense.full_name) >= 0.2
            return reading.target if fits or reading.trust == Trust.ALWAYS else None
        return None

    def _new_term(self, name: str) -> Target:
        """A term takes the kind of its head: an "HIV-associated neurocognitive disorder" is a disease."""
        parts = singular_words(name)
        endings = (self._if_defined[" ".join(parts[first:])] for first in range(max(1, len(parts) - 3), len(parts)))
        heads = (reading.senses[0] for reading in endings if reading and _tells_kind(reading))
        kind = next((head.kind for head in heads), Kind.OTHER.value)
        return Target(term_id(name), Kind.PROTEIN.value if kind == Kind.GENE else kind, own_name=_paired_brackets(name))


def _tells_kind(reading: Reading) -> bool:
    sense = reading.senses[0]
    is_trusted = reading.trust == Trust.ALWAYS or (sense.is_descriptor and sense.kind == Kind.DISEASE)
    return is_trusted and not is_symbol(sense)


def _paired_brackets(long_form: str) -> str:
    return long_form if long_form.count("(") == long_form.count(")") else re.sub(r"[()]", "", long_form)


@lru_cache(REMEMBERED)
def swaps_initials(short_form: str, name: str) -> bool:
    """As in "beta-amyloid (Aβ)"."""
    return sorted(initials(name)) == sorted(fold(letter)[:1] for letter in short_form)


def _shared_words(long_form: str, name: str) -> float:
    written, listed = ({word[:5] for word in words(text)} for text in (long_form, name))
    return len(written & listed) / max(len(written), len(listed), 1)
