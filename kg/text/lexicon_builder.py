"""Building the lexicon: which spellings each concept has."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path

from kg.text.gene_products import SPECIES_SUFFIX, gene_name, natural_order, own_synonyms
from kg.text.lexicon import Trust
from kg.text.lexicon_writer import LexiconWriter
from kg.text.normalise import fold, key_of, looks_like_symbol, term_key
from kg.text.trust import Judge
from loaders.records import Block, ConceptRecord, Kind, Role, is_descriptor


def build_lexicon(
    folder: Path, concepts: Iterable[ConceptRecord], genes: Mapping[str, str], blocks: Sequence[Block] = ()
) -> None:
    """`concepts` come sorted by id. `genes` gives the gene that stands for each MeSH record of a gene's product."""
    builder = _Builder(folder, genes)
    for are_core, group in groupby(concepts, lambda concept: concept.id.startswith(("HGNC:", "MESH:"))):
        (builder.add_core if are_core else builder.add_others)(group)
    builder.writer.close(blocks)


class _Builder:
    def __init__(self, folder: Path, genes: Mapping[str, str]) -> None:
        self.writer, self._judge, self._genes = LexiconWriter(folder), Judge(genes), genes
        self._human_keys: set[str] = set()

    def add_core(self, concepts: Iterable[ConceptRecord]) -> None:
        """HGNC and MeSH. The genes wait, as their names are judged by what MeSH says."""
        waiting: dict[str, tuple[ConceptRecord, list[tuple[str, str]]]] = {}
        for concept in concepts:
            if concept.kind == Kind.GENE:
                waiting[concept.id] = concept, list(_spellings(concept))
                continue
            self._add(concept, _spellings(concept))
            if is_descriptor(concept.id):
                self._judge.learn(concept)
            if (gene := self._genes.get(concept.id)) in waiting and concept.name.endswith(", human"):
                waiting[gene][1].extend(_product_spellings(concept))
        for concept, spellings in waiting.values():
            self._add(concept, spellings)
            self._human_keys.update(term_key(spelling) for spelling, _ in spellings)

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
            self._add(concept, spellings)

    def _add(self, concept: ConceptRecord, spellings: Iterable[tuple[str, str]]) -> None:
        gene, described = self._genes.get(concept.id), is_descriptor(concept.id)
        place = self.writer.add_concept(concept.id, concept.name, gene_name(concept), concept.kind, gene)
        add = self.writer.add_name
        for identifier in dict.fromkeys((concept.id, *concept.xrefs, *(f"UMLS:{cui}" for cui in concept.cuis))):
            add(term_key(identifier), identifier, Role.IDENTIFIER, Trust.NEVER, False, place, described)
        for spelling, role in spellings:
            if folded := fold(spelling):
                trust = self._judge.trust(concept, spelling, folded, role)
                add(key_of(spelling, folded), spelling, role, trust, folded in self._judge.english, place, described)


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
