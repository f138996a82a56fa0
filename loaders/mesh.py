"""MeSH XML: descriptors with their tree numbers, and supplementary records."""

import re
from collections.abc import Iterator

from loaders.files import InputError, SourceFile, tidy
from loaders.records import ConceptRecord, Kind, Record, Role, distinct_spellings, mesh_id
from loaders.xml_stream import Element, date_of, elements

# Patterns for a descriptor's tree numbers, joined by spaces. The first that fits gives its kind.
_TREE_KINDS = [
    (re.compile(pattern), kind)
    for pattern, kind in (
        (r"C(?!23)|F03", Kind.DISEASE),
        (r"C23\.550\.291|C23\.888\.144.* E01", Kind.OTHER),  # attributes, such as recurrence and body weight
        (r"C", Kind.DISEASE),
        (r"D12\.644\.456|D04\.345\.566|D09\.400\.420", Kind.CHEMICAL),  # small peptides, such as cyclosporine
        (r"D12\.644|D12\.776|D08\.811|D23\.050", Kind.PROTEIN),
        (r"D\d\d(?!\S)|D0[16]\.\d+(?!\S)", Kind.OTHER),  # the broadest classes, such as lipids and salts
        (r"D13\.444(\.308|\.735|\.735\.544)?(?!\S)", Kind.OTHER),  # DNA, RNA and mRNA at large
        (r"D0[1-589]|D1|D27\.505\.696\.399\.472", Kind.CHEMICAL),  # classed by structure, and hormones
        (r"D27\.505|D27\.888", Kind.PROCESS),  # what substances do, such as anticonvulsants
        (r"D2[67]|D23\.101", Kind.OTHER),  # their forms and uses, such as tablets, solvents and biomarkers
        (r"D", Kind.CHEMICAL),
        (r"A", Kind.ANATOMY),
        (r"B", Kind.ORGANISM),
        (r"F0[12]|G(?!17)", Kind.PROCESS),  # G17 is mathematics
    )
]
_CLASS_KINDS = {"1": Kind.CHEMICAL, "3": Kind.DISEASE, "4": Kind.ORGANISM, "6": Kind.ANATOMY}
_PROTEIN_NAME = re.compile(r"\b(protein|receptor|antigen)s?\b|ase\b|, (human|mouse|rat)$")
_PROTEIN_HEADING = re.compile(r"[Pp]roteins$|^(Receptors|Antigens)\b")


def recognises_descriptors(head: str) -> bool:
    return "<DescriptorRecordSet" in head


def recognises_supplementary(head: str) -> bool:
    return "<SupplementalRecordSet" in head


def read_descriptors(source: SourceFile) -> Iterator[Record]:
    for element in elements(source, "DescriptorRecordSet", "DescriptorRecord"):
        record = _record(element, "DescriptorUI", "DescriptorName", source)
        numbers = " ".join(sorted(record.tree_numbers))
        kinds = (kind for pattern, kind in _TREE_KINDS if pattern.search(numbers))
        yield record._replace(kind=next(kinds, Kind.OTHER).value)


def read_supplementary(source: SourceFile) -> Iterator[Record]:
    for element in elements(source, "SupplementalRecordSet", "SupplementalRecord"):
        record = _record(element, "SupplementalRecordUI", "SupplementalRecordName", source)
        kind = _CLASS_KINDS.get(element.get("SCRClass", "1"), Kind.OTHER)
        headings = element.iterfind("HeadingMappedToList//String")
        if kind is Kind.CHEMICAL and (
            _PROTEIN_NAME.search(record.name) or any(_PROTEIN_HEADING.search(h.text or "") for h in headings)
        ):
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
        actions=texts("PharmacologicalActionList", "String"),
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
