"""UMLS, the user's corrections and other taggers' annotations in the tagger."""

import pytest

from kg.text.mentions import article_text
from kg.text.tagger import Tagger
from loaders.records import Annotation, Block, ConceptRecord, Role
from tests.support import made_up_lexicon

APOE, CCR5, IL1B, PML, PDCD1, SNCA = (f"HGNC:{800_000 + number}" for number in (0, 2, 3, 11, 15, 16))
HAND, HIV, ALZHEIMER, MAGNESIUM, APOE_PROTEIN, MACROPHAGES = (f"MESH:D9000{n:02}" for n in (1, 2, 5, 6, 7, 12))


def concept(identifier, name, kind, synonyms=(), **more):
    return ConceptRecord(identifier, name, kind, list(synonyms), "s" * len(synonyms), [], [], [], 0, **more)


CONCEPTS = [
    concept("NCBIGene:900001", "Xkr99", "Gene"),
    concept("NCBIGene:900002", "Ccr5", "Gene"),
    concept("UMLS:C9000001", "Brittle nail syndrome", "Disease", ["BNS", "Brittle nails (disorder)", "Onset"]),
    concept("UMLS:C9000002", "Study design", "Other", semantic_types=["T062"]),
    concept("UMLS:C9000003", "apolipoprotein E", "Gene", ["APOE", "wingless allele nine"]),
    concept("UMLS:C9000004", "Magnesium", "Chemical", cuis=["C9000004", "C9000044"]),
    concept("UMLS:C9000005", "Prodromal Alzheimer disease", "Disease"),
    concept("UMLS:C9000006", "Disease burden", "Process"),
    concept("USER:tat", "Tat", "Protein"),
    concept("USER:brain-fog", "brain fog", "Disease"),
]
SYNONYMS = [
    (MACROPHAGES, "histiophagocyte", Role.FROM_UMLS),
    (MACROPHAGES, "Eater", Role.FROM_UMLS),
    (CCR5, "chemokine doorway receptor", Role.FROM_UMLS),
    (ALZHEIMER, "HAND", Role.CORRECTION),
    (MAGNESIUM, "huntingtin", Role.CORRECTION),
]
BLOCKS = [
    Block("Macrophage", None),
    Block("apolipoproteins e", APOE),
    Block("PD1", SNCA),
    Block("HV", HIV),
    Block("lead", MAGNESIUM),
    Block("Alzheimer's disease", ALZHEIMER),
]


@pytest.fixture(scope="module")
def lexicon(tmp_path_factory):
    return made_up_lexicon(tmp_path_factory.mktemp("lexicon"), CONCEPTS, SYNONYMS, BLOCKS)


@pytest.fixture(scope="module")
def tagger(lexicon):
    return Tagger(lexicon)


def spelled(tagger, abstract, annotations=()):
    text = article_text("", abstract)
    return {
        m.target.id: [text[start:end] for start, end in zip(m.spans[::2], m.spans[1::2], strict=True)]
        for m in tagger.tag("", abstract, [], annotations).mentions
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The onset of BNS, a brittle nails disorder.", set()),
        ("Brittle nail syndromes", {"UMLS:C9000001"}),
        ("A study design", set()),
        ("APOE, apolipoprotein E and magnesium", {APOE, MAGNESIUM}),
        ("Prodromal Alzheimer disease", {"UMLS:C9000005", ALZHEIMER}),
        ("Alzheimer disease burden", {ALZHEIMER}),
        ("An eater", set()),
        ("A histiophagocyte", {MACROPHAGES}),
        ("A chemokine doorway receptor", set()),
        ("A chemokine doorway receptor (CDR)", {CCR5}),
        ("Xkr99 and Ccr5", {"NCBIGene:900001", CCR5}),
    ],
)
def test_umls_names_are_trusted_least(tagger, text, expected):
    assert set(spelled(tagger, text)) == expected


def test_what_text_never_matches_is_still_found_when_typed(lexicon):
    for text, expected in [("study design", "UMLS:C9000002"), ("UMLS:C9000044", "UMLS:C9000004")]:
        assert [sense.id for sense in lexicon.senses(text)] == [expected]
    assert "UMLS:C9000003" not in {sense.id for sense in lexicon.senses("APOE")}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Tat, not tat or TAT", {"USER:tat": ["Tat"]}),
        ("Brain fogs lift", {"USER:brain-fog": ["Brain fogs"]}),
        ("HAND in a hand", {ALZHEIMER: ["HAND"], HAND: ["hand"]}),
        ("Hot and nasty days (HAND) and HAND", {ALZHEIMER: ["HAND", "HAND"]}),
        ("Huntingtin", {MAGNESIUM: ["Huntingtin"]}),
        ("Macrophage or macrophage", {MACROPHAGES: ["macrophage"]}),
        ("Apolipoproteins E", {}),
        ("PD1 expression", {PDCD1: ["PD1"]}),
        ("Human immunodeficiency virus (HV)", {HIV: ["Human immunodeficiency virus"]}),
        ("Blood lead", {"MESH:D900017": ["lead"]}),
        ("Alzheimer’s disease or Alzheimer disease", {ALZHEIMER: ["Alzheimer disease"]}),
    ],
)
def test_corrections_and_blocks(tagger, text, expected):
    assert spelled(tagger, text) == expected


def test_a_block_removes_the_abbreviation_and_leaves_the_indexing(tagger):
    assert tagger.tag("", "Human immunodeficiency virus (HV)", []).abbreviations == []
    [mention] = tagger.tag("Macrophage", "", ["|Macrophages"]).mentions
    assert (mention.target.id, mention.indexed, mention.spans) == (MACROPHAGES, True, [])


def test_annotations(tagger):
    annotations = [
        Annotation("NCBIGene:700003", ["catabolin", "absent"]),
        Annotation(MAGNESIUM, []),
        Annotation("NCBIGene:1", ["unknown"]),
        Annotation(MACROPHAGES, ["Macrophage"]),
        Annotation("NCBIGene:700011", ["Tat"]),
    ]
    text = "Macrophage catabolin (not catabolins) is IL1B, unknown to Tat."
    assert spelled(tagger, text, annotations) == {IL1B: ["catabolin", "IL1B"], MAGNESIUM: [], "USER:tat": ["Tat"]}
    assert {m.target.id for m in tagger.tag("", text, [], annotations).mentions if m.annotated} == {IL1B, MAGNESIUM}


def test_a_numbered_form_of_a_genes_product_is_of_that_gene(tmp_path):
    form = concept("MESH:D900100", "Apolipoprotein E4", "Protein")._replace(tree_numbers=["D12.776.070.4"])
    other = concept("MESH:D900101", "Apolipoprotein Z", "Protein")._replace(tree_numbers=["D12.776.070.5"])
    tagger = Tagger(made_up_lexicon(tmp_path, [form, other]))
    found = [{mention.target.id for mention in tagger.tag(each.name, "", []).mentions} for each in (form, other)]
    assert found == [{form.id, APOE}, {other.id}]
