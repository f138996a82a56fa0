"""Which MeSH records name the product of one human gene.

HGNC has the gene APOE. MeSH has "Apolipoproteins E", "ApoE protein, human" and "Apoe protein, mouse". Authors
use all these names for one thing, so the gene stands for the MeSH records in mentions, links and queries.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from kg.text.normalise import fold, singular, singular_words, words
from loaders.records import ConceptRecord, Kind, Role

SPECIES_SUFFIX = re.compile(r"(?: protein)?, (human|mouse|rat)$")
_CLASS_WORDS = {"protein", "receptor", "antigen", "chemokine", "gene"}


def gene_name(gene: ConceptRecord) -> str:
    """The approved name, less any closing remark in brackets."""
    return re.sub(r" \([^()]*\)$", "", gene.synonyms[0]) if gene.roles.startswith(Role.NAME) else ""


def own_synonyms(concept: ConceptRecord) -> list[str]:
    """Those that the concept's own vocabulary gives."""
    added = (Role.FROM_UMLS, Role.CORRECTION)
    return [name for name, role in zip(concept.synonyms, concept.roles, strict=True) if role not in added]


def natural_order(name: str) -> str:
    """MeSH inverts names: "Receptors, CCR5" becomes "CCR5 Receptors"."""
    head, _, modifier = name.partition(", ")
    return f"{modifier} {head}" if name.count(", ") == 1 else name


def genes_of_products(concepts: Sequence[ConceptRecord]) -> dict[str, str]:
    """The gene's id for each MeSH record that is one gene's product."""
    genes = [concept for concept in concepts if concept.id.startswith("HGNC:")]
    proteins = [concept for concept in concepts if _may_be_product(concept)]
    approved_symbols = {fold(gene.name): gene.id for gene in genes}
    old_symbols = _sole_owners((fold(old), gene.id) for gene in genes for old in _having(gene, Role.PREVIOUS_SYMBOL))
    approved_names = _sole_owners((_name_key(gene_name(gene)), gene.id) for gene in genes)

    products: dict[str, str] = {}
    names = {gene.id: [gene.name, *own_synonyms(gene)] for gene in genes}
    filed_under: defaultdict[str, set[str]] = defaultdict(set)
    for record in proteins:
        suffix = SPECIES_SUFFIX.search(record.name)
        symbol = fold(record.name[: suffix.start()]) if suffix else ""
        gene_id = approved_symbols.get(symbol) or old_symbols.get(symbol)
        if suffix and gene_id:
            products[record.id] = gene_id
            if suffix[1] == "human":
                names[gene_id] += [SPECIES_SUFFIX.sub("", synonym) for synonym in own_synonyms(record)]
                for descriptor in record.mapped_to:
                    filed_under[descriptor].add(gene_id)

    descriptors = [record for record in proteins if record.tree_numbers]
    namesakes = Counter(_bag(record.name) for record in descriptors)
    for record in descriptors:
        # "Tumor Necrosis Factors" is a family, and authors say "peroxidase" for any of the "Peroxidases".
        has_family = namesakes[_bag(record.name)] > 1
        if has_family and record.name.endswith("s"):
            continue
        filed = filed_under.get(record.id, set())
        core = "".join(word for word in words(record.name) if singular(word) not in _CLASS_WORDS)
        by_symbol = approved_symbols.get(core) if core[-1:].isdigit() else None
        gene_id = approved_names.get(_name_key(natural_order(record.name)))
        if not gene_id and by_symbol and (by_symbol in filed or not filed):
            gene_id = by_symbol
        if not gene_id and not has_family:
            gene_id = _filed_namesake(record, {gene_id: names[gene_id] for gene_id in filed})
        if gene_id:
            products[record.id] = gene_id
    return _isoforms(descriptors, products) | products


def _isoforms(descriptors: list[ConceptRecord], products: dict[str, str]) -> dict[str, str]:
    """ "Apolipoprotein E4" lies under "Apolipoproteins E" and only adds a number, so it is of the same gene."""
    parents = {number: record for record in descriptors if record.id in products for number in record.tree_numbers}
    return {
        record.id: products[parent.id]
        for record in descriptors
        for number in record.tree_numbers
        if (parent := parents.get(number.rpartition(".")[0]))
        and _name_key(record.name.rstrip("0123456789")) == _name_key(parent.name)
    }


def _may_be_product(record: ConceptRecord) -> bool:
    is_peptide = any(number.startswith("D12.644") for number in record.tree_numbers)
    return record.id.startswith("MESH:") and (record.kind == Kind.PROTEIN or is_peptide)


def _filed_namesake(descriptor: ConceptRecord, filed: dict[str, list[str]]) -> str | None:
    """The gene that shares a name with a descriptor, among those whose protein MeSH files under it."""
    if len(filed) > 2:
        filed = {gene_id: names[1:2] for gene_id, names in filed.items()}  # the approved name only
    spellings = [descriptor.name, *(_having(descriptor, Role.SYNONYM) if len(filed) == 1 else ())]
    bags = {form for spelling in spellings for form in (_bag(spelling), _bag(spelling) - _CLASS_WORDS)}
    named = [gene_id for gene_id, names in filed.items() if any(_bag(name) in bags for name in names)]
    return named[0] if len(named) == 1 else None


def _having(record: ConceptRecord, role: Role) -> list[str]:
    return [name for name, its_role in zip(record.synonyms, record.roles, strict=True) if its_role == role]


def _name_key(name: str) -> str:
    return "".join(singular_words(name))


def _bag(name: str) -> frozenset[str]:
    return frozenset(singular_words(name))


def _sole_owners(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    owners: defaultdict[str, set[str]] = defaultdict(set)
    for key, owner in pairs:
        owners[key].add(owner)
    return {key: next(iter(ids)) for key, ids in owners.items() if len(ids) == 1 and key}
