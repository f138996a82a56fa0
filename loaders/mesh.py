"""MeSH XML: descriptors with their tree numbers, and supplementary records."""

import re
from collections.abc import Iterator

from loaders.files import InputError, SourceFile, tidy
from loaders.records import ConceptRecord, Kind, Record, Role, distinct_spellings, mesh_id
from loaders.xml_stream import Element, date_of, elements

# A descriptor that stands in several trees takes the first kind that fits.
_TREE_KINDS = (
    (("C", "F03"), Kind.DISEASE),
    (("D12.776", "D12.644", "D08.811"), Kind.PROTEIN),
    (("D",), Kind.CHEMICAL),
    (("A",), Kind.ANATOMY),
    (("B",), Kind.ORGANISM),
    (("F01", "F02", *(f"G{number:02}" for number in range(1, 17))), Kind.PROCESS),  # G17 is mathematics
)
_CLASS_KINDS = {"1": Kind.CHEMICAL, "3": Kind.DISEASE, "4": Kind.ORGANISM, "6": Kind.ANATOMY}
_PROTEIN_NAME = re.compile(r"\b(protein|receptor|antigen)s?\b|ase\b|, (human|mouse|rat)$")


def recognises_descriptors(head: str) -> bool:
    return "<DescriptorRecordSet" in head


def recognises_supplementary(head: str) -> bool:
    return "<SupplementalRecordSet" in head


def read_descriptors(source: SourceFile) -> Iterator[Record]:
    for element in elements(source, "DescriptorRecordSet", "DescriptorRecord"):
        record = _record(element, "DescriptorUI", "DescriptorName", source)
        kinds = (kind for trees, kind in _TREE_KINDS if any(n.startswith(trees) for n in record.tree_numbers))
        yield record._replace(kind=next(kinds, Kind.OTHER).value)


def read_supplementary(source: SourceFile) -> Iterator[Record]:
    for element in elements(source, "SupplementalRecordSet", "SupplementalRecord"):
        record = _record(element, "SupplementalRecordUI", "SupplementalRecordName", source)
        kind = _CLASS_KINDS.get(element.get("SCRClass", "1"), Kind.OTHER)
        if kind is Kind.CHEMICAL and _PROTEIN_NAME.search(record.name):
            kind = Kind.PROTEIN
        yield record._replace(kind=kind.value)


def _record(element: Element, ui_tag: str, name_tag: str, source: SourceFile) -> ConceptRecord:
    # Direct children only: pharmacological actions and related records nest other records' ids.
    children = {child.tag: child for child in element}

    def texts(parent: str, tag: str) -> list[str]:
        return [tidy(found.text) for found in children[parent].iter(tag)] if parent in children else []

    ui, name = "".join(texts(ui_tag, ui_tag)), "".join(texts(name_tag, "String"))
    if not ui or not name:
        raise InputError(source.path, "a record has no id or no name. Get the file again.", element.sourceline)
    synonyms, roles = distinct_spellings(name, list(_terms(children.get("ConceptList"))))
    return ConceptRecord(
        id=mesh_id(ui),
        name=name,
        kind="",
        synonyms=synonyms,
        roles=roles,
        tree_numbers=texts("TreeNumberList", "TreeNumber"),
        mapped_to=[mesh_id(mapped.lstrip("*")) for mapped in texts("HeadingMappedToList", "DescriptorUI")],
        xrefs=[],
        revised=date_of(children.get("DateRevised", children.get("LastUpdated"))),
    )


def _terms(concepts: Element | None) -> Iterator[tuple[str, Role]]:
    for concept in () if concepts is None else concepts:
        preferred = concept.get("PreferredConceptYN") == "Y"
        for term in concept.iter("Term"):
            if term.get("IsPermutedTermYN") == "Y":
                role = Role.PERMUTED
            else:
                role = Role.SYNONYM if preferred else Role.NEAR_SYNONYM
            for string in term.iterchildren("String"):
                yield tidy(string.text), role
