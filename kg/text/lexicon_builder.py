"""Building the lexicon: which spellings each concept has, and how far each is trusted in text."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
from wordfreq import get_frequency_dict

from kg.text.gene_products import SPECIES_SUFFIX, gene_name, natural_order
from kg.text.lexicon import Trust, key_hash
from kg.text.normalise import STOP_WORDS, fold, folded_forms, looks_like_symbol, singular, term_key, words
from loaders.records import SYMBOL_ROLES, ConceptRecord, Kind, Role, is_descriptor

ENGLISH_WORD_FREQUENCY = 4e-7

_SUBSTANCE_ENDING = re.compile(r"(in|ine|ol|one|ide|ase|ose|ium|gen|oid|ane|ene|cs|nts|ors|ens|ids)s?$")
# Genes were often named after a disease or a locus. In text, such a name means the disease.
_DISORDER_WORDS = re.compile(
    r"disease|syndrome|disorder|dystroph|ataxia|deficien|pathy|osis\b|emia\b|oma\b|plasia|trophy|deafness|epilep|"
    r"dementia|parapleg|diabetes|retardation|autosomal|susceptib|cancer|insomnia|albinism|migraine|obesity",
    re.IGNORECASE,
)
_PRODUCT_WORDS = re.compile(r"protein|gene\b|factor|receptor|antigen|regulator|(?<!dise)ase\b|homolog", re.IGNORECASE)
_NAMES = pa.schema(
    {
        "key": pa.string(),
        "spelling": pa.string(),
        "role": pa.string(),
        "trust": pa.int8(),
        "is_english_word": pa.bool_(),
        "concept": pa.int32(),
    }
)
_CONCEPTS = pa.schema(
    {
        "id": pa.string(),
        "name": pa.string(),
        "full_name": pa.string(),
        "kind": pa.string(),
        "is_descriptor": pa.bool_(),
        "gene": pa.string(),
    }
)


def build_lexicon(folder: Path, concepts: Sequence[ConceptRecord], genes: Mapping[str, str]) -> None:
    """`genes` gives the gene that stands for each MeSH record of a gene's product."""
    judge = _Judge(concepts, genes)
    position = {concept.id: index for index, concept in enumerate(concepts)}
    rows = []
    for concept in concepts:
        for owner, spelling, role in _spellings(concept, genes.get(concept.id)):
            folded = fold(spelling)
            if folded:
                index = position[owner]
                trust = judge.trust(concepts[index], spelling, folded, role)
                rows.append((term_key(spelling), spelling, role, trust, folded in judge.english, index))

    hashes = np.array([key_hash(row[0]) for row in rows], np.uint32)
    order = np.argsort(hashes, kind="stable")
    np.save(folder / "hashes.npy", hashes[order])
    in_text = (key_hash(form) for row in rows if row[3] > Trust.IF_DEFINED for form in folded_forms(row[0]))
    np.save(folder / "text_hashes.npy", np.sort(np.fromiter(in_text, np.uint32)))
    _save(folder / "names.arrow", _batch(rows, _NAMES).take(order))
    facts = [(c.id, c.name, gene_name(c) or c.name, c.kind, is_descriptor(c.id), genes.get(c.id)) for c in concepts]
    _save(folder / "concepts.arrow", _batch(facts, _CONCEPTS))


def _spellings(concept: ConceptRecord, gene: str | None) -> Iterator[tuple[str, str, str]]:
    """Each spelling that this record gives, with the concept that it names and its role."""
    is_gene = concept.kind == Kind.GENE
    yield concept.id, concept.name, Role.SYMBOL.value if is_gene else Role.NAME.value
    for identifier in (concept.id, *concept.xrefs):
        yield concept.id, identifier, Role.IDENTIFIER.value
    for spelling, role in zip(concept.synonyms, concept.roles, strict=True):
        yield concept.id, spelling, role
    if is_gene and gene_name(concept) not in concept.synonyms:
        yield concept.id, gene_name(concept), Role.NAME.value
    if gene and concept.name.endswith(", human"):
        for spelling in concept.synonyms:
            bare = SPECIES_SUFFIX.sub("", spelling)
            if bare.endswith(("like", "ed", "ing")):
                bare += " protein"
            is_short = looks_like_symbol(bare) or len(bare) <= 5
            yield gene, bare, Role.ALIAS.value if is_short else Role.NEAR_SYNONYM.value
    if concept.tree_numbers and ", " in concept.name:
        yield concept.id, natural_order(concept.name), Role.PERMUTED.value


class _Judge:
    def __init__(self, concepts: Sequence[ConceptRecord], genes: Mapping[str, str]) -> None:
        frequencies = get_frequency_dict("en", "large")
        self.english = {word for word, frequency in frequencies.items() if frequency >= ENGLISH_WORD_FREQUENCY}
        # MeSH's descriptors show which symbols are well known as a protein (CD4), and which as something
        # else (CA1, of the hippocampus).
        self._protein_words: defaultdict[str, set[str]] = defaultdict(set)
        self._other_words: set[str] = set()
        # The word that a descriptor is named after, as in "tau Proteins".
        self._headings = {genes[c.id]: c.name.split()[0] for c in concepts if c.tree_numbers and c.id in genes}
        for concept in concepts:
            if is_descriptor(concept.id) and (concept.id in genes or concept.kind != Kind.PROTEIN):
                seen = self._protein_words[genes[concept.id]] if concept.id in genes else self._other_words
                for spelling in (concept.name, *concept.synonyms):
                    seen.update(map(fold, spelling.split()))

    def trust(self, concept: ConceptRecord, spelling: str, folded: str, role: str) -> int:
        is_publication_type = bool(concept.tree_numbers) and concept.tree_numbers[0].startswith("V")
        if role == Role.IDENTIFIER or is_publication_type or folded.isdigit():
            return Trust.NEVER.value
        if concept.kind == Kind.GENE:
            if role in SYMBOL_ROLES or looks_like_symbol(spelling):
                return self._symbol_trust(concept, spelling, folded, role == Role.SYMBOL).value
            return self._gene_name_trust(spelling, folded, role).value
        return self._term_trust(concept, spelling, folded, role).value

    def _symbol_trust(self, gene: ConceptRecord, spelling: str, folded: str, approved: bool) -> Trust:
        letters = sum(map(str.isalpha, folded))
        has_digit = letters < len(folded)
        if len(folded) < 3:
            return Trust.WITH_EVIDENCE if approved else Trust.IF_DEFINED
        well_known = folded in self._protein_words.get(gene.id, ())
        if well_known and (has_digit or folded not in self.english or self._headings.get(gene.id) == spelling):
            return Trust.ALWAYS
        if folded in self._other_words and not approved:
            return Trust.WITH_EVIDENCE if well_known else Trust.IF_DEFINED
        if has_digit:
            distinctive = len(folded) >= 4 and letters >= (2 if approved else 3)
        else:
            distinctive = len(folded) >= (4 if approved else 7) and folded not in self.english
        return Trust.ALWAYS if distinctive else Trust.WITH_EVIDENCE

    def _gene_name_trust(self, spelling: str, folded: str, role: str) -> Trust:
        if role == Role.NAME:
            return Trust.ALWAYS if len(folded) > 3 else Trust.IF_DEFINED
        if _DISORDER_WORDS.search(spelling) and not _PRODUCT_WORDS.search(spelling):
            return Trust.NEVER
        # Some other names are mere descriptions: "coat protein", "light chain 3".
        parts = words(spelling)
        is_plain_english = all(word in self.english or word.endswith("protein") for word in parts)
        if len(folded) < 5 or (is_plain_english and (len(parts) < 3 or not _PRODUCT_WORDS.search(spelling))):
            return Trust.IF_DEFINED
        return Trust.ALWAYS

    def _term_trust(self, concept: ConceptRecord, spelling: str, folded: str, role: str) -> Trust:
        if len(folded) < 3 or (folded in STOP_WORDS and not spelling.isupper()):
            return Trust.IF_DEFINED
        if not is_descriptor(concept.id):
            # Supplementary records are full of codes, and of trade names that are everyday words.
            is_code = len(folded) < 5 or (spelling.isupper() and folded.isalpha() and len(folded) < 7)
            is_word = folded in self.english and not _SUBSTANCE_ENDING.search(folded)
            return Trust.IF_DEFINED if is_code or is_word else Trust.ALWAYS
        if concept.kind not in (Kind.CHEMICAL, Kind.PROTEIN) or singular(folded) == term_key(concept.name):
            return Trust.ALWAYS
        # A substance's other names include words ("retinal", "same") and short trade names.
        is_word = folded in self.english and not looks_like_symbol(spelling)
        is_code = len(folded) < 4 and role == Role.NEAR_SYNONYM
        return Trust.IF_DEFINED if (is_word or is_code) and not _SUBSTANCE_ENDING.search(folded) else Trust.ALWAYS


def _batch(rows: Sequence[tuple[object, ...]], schema: pa.Schema) -> pa.RecordBatch:
    return pa.record_batch([[row[index] for row in rows] for index in range(len(schema))], schema=schema)


def _save(path: Path, batch: pa.RecordBatch) -> None:
    with pa.ipc.new_file(str(path), batch.schema) as file:
        file.write_batch(batch)
