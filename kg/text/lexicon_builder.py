"""Building the lexicon: which spellings each concept has."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path

from kg.text.gene_products import SPECIES_SUFFIX, gene_name, natural_order, own_synonyms
from kg.text.lexicon import Trust
from kg.text.lexicon_writer import LexiconWriter
from kg.text.normalise import fold, key_of, looks_like_symbol, term_key
from kg.text.trust import Judge
from kg.text.variants import Variant, latin_lettered, variants
from loaders.records import Block, ConceptRecord, Kind, Role, is_descriptor

_IDENTIFIER, _NEVER, _IF_DEFINED = Role.IDENTIFIER, Trust.NEVER, Trust.IF_DEFINED


def build_lexicon(
    folder: Path, concepts: Iterable[ConceptRecord], genes: Mapping[str, str], blocks: Sequence[Block] = ()
) -> None:
    """`concepts` come sorted by id. `genes` gives the gene that stands for each MeSH record of a gene's product."""
    builder = _Builder(folder, genes)
    for are_core, group in groupby(concepts, lambda concept: concept.id.startswith(("HGNC:", "MESH:"))):
        (builder.add_core if are_core else builder.add_others)(group)
    builder.add_variants()
    builder.writer.close(blocks)


class _Builder:
    def __init__(self, folder: Path, genes: Mapping[str, str]) -> None:
        self.writer, self._judge, self._genes = LexiconWriter(folder), Judge(genes), genes
        self._human_keys: set[str] = set()
        self._taken: set[str] = set()
        self._variants: dict[str, tuple[Variant, int, bool]] = {}  # by key, with the place of the concept

    def add_core(self, concepts: Iterable[ConceptRecord]) -> None:
        """HGNC and MeSH. The genes wait, as their names are judged by what MeSH says."""
        waiting: dict[str, tuple[ConceptRecord, list[tuple[str, str]]]] = {}
        for concept in concepts:
            if concept.kind == Kind.GENE:
                waiting[concept.id] = concept, list(_spellings(concept))
                continue
            place = self._add(concept, _spellings(concept), self._taken.add)
            for variant in variants(concept):
                rival = variant, place, is_descriptor(concept.id)
                key = term_key(variant.spelling)
                if is_descriptor(concept.id) or key not in self._judge.english:  # "integrate" is no salt
                    self._variants[key] = min(rival, self._variants.get(key, rival))
            if is_descriptor(concept.id):
                self._judge.learn(concept)
            if (gene := self._genes.get(concept.id)) in waiting and concept.name.endswith(", human"):
                waiting[gene][1].extend(_product_spellings(concept))
        for concept, spellings in waiting.values():
            spellings += [
                (latin, Role.NEAR_SYNONYM if role == Role.NAME else role)
                for name, role in spellings
                if role != Role.CORRECTION and (latin := latin_lettered(name)) != name and len(fold(latin)) > 3
            ]
            self._add(concept, spellings, self._taken.add)
            self._human_keys.update(term_key(spelling) for spelling, _ in spellings)
        self._variants = {key: variant for key, variant in self._variants.items() if key not in self._taken}
        self._taken = set()

    def add_others(self, concepts: Iterable[ConceptRecord]) -> None:
        for concept in concepts:
            spellings: Iterable[tuple[str, str]] = _spellings(concept)
            if concept.kind == Kind.GENE and not concept.id.startswith("USER:"):
                # An allele, or another species' gene, must not take a human gene's names.
                spellings = [
                    (spelling, role)
                    for spelling, role in spellings
                    if role == Role.CORRECTION or term_key(spelling) not in self._human_keys
                ]
            self._add(concept, spellings, lambda key: self._variants.pop(key, None))

    def add_variants(self) -> None:
        """Those that no vocabulary lists as a name."""
        for key, (variant, place, described) in self._variants.items():
            trust = Trust.WITH_EVIDENCE if variant.needs_drug else Trust.ALWAYS
            self.writer.add_name(
                key, variant.spelling, Role.PERMUTED, trust, key in self._judge.english, place, described
            )

    def _add(self, concept: ConceptRecord, spellings: Iterable[tuple[str, str]], take: Callable[[str], object]) -> int:
        gene, described = self._genes.get(concept.id), is_descriptor(concept.id)
        place = self.writer.add_concept(concept.id, concept.name, gene_name(concept), concept.kind, gene)
        add, judge, is_chemical = self.writer.add_name, self._judge, concept.kind == Kind.CHEMICAL
        for identifier in dict.fromkeys((concept.id, *concept.xrefs, *(f"UMLS:{cui}" for cui in concept.cuis))):
            add(term_key(identifier), identifier, _IDENTIFIER, _NEVER, False, place, described)
        for spelling, role in spellings:
            if folded := fold(spelling):
                trust = judge.trust(concept, spelling, folded, role)
                key = key_of(spelling, folded)
                add(key, spelling, role, trust, folded in judge.english, place, described)
                if trust > _IF_DEFINED:
                    take(folded if is_chemical else key)  # "Lactates" leaves "lactate" free
        return place


def _spellings(concept: ConceptRecord) -> Iterator[tuple[str, str]]:
    has_symbol = concept.kind == Kind.GENE and not concept.id.startswith("UMLS:")
    yield concept.name, Role.SYMBOL if has_symbol else Role.NAME
    yield from zip(concept.synonyms, concept.roles, strict=True)
    if has_symbol and gene_name(concept) not in concept.synonyms:
        yield gene_name(concept), Role.NAME
    if concept.tree_numbers and ", " in concept.name:
        yield natural_order(concept.name), Role.PERMUTED


def _product_spellings(protein: ConceptRecord) -> Iterator[tuple[str, str]]:
    """The names that a record of a human protein gives to its gene."""
    for spelling in own_synonyms(protein):
        bare = SPECIES_SUFFIX.sub("", spelling)
        if bare.endswith(("like", "ed", "ing")):
            bare += " protein"
        yield bare, Role.ALIAS if looks_like_symbol(bare) or len(bare) <= 5 else Role.NEAR_SYNONYM
