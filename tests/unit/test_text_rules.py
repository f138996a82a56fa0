"""The tagger's rules for medical English, chemistry and gene symbols, and the kinds that MeSH records get."""

import pytest

from kg.text.tagger import Tagger
from loaders.records import ConceptRecord
from loaders.sources import find_sources, read_batches
from tests.support import made_up_lexicon, shared, write

# The ids and tree numbers are made up.
DESCRIPTORS = {
    "Disease": ["Kidney Diseases", "Neoplasms", "Liver Neoplasms", "Hypertension", "Hemorrhage", "Neuritis",
                "Mitochondrial Diseases", "Thiamine Deficiency", "Dyskinesias", "Dyskinesia, Drug-Induced",
                "Drug Toxicity", "Sprains and Strains|Strains", "Renal Injuries"],
    "Chemical": ["Thiamine", "Levodopa", "Glutamates", "Glutamic Acid", "Pyridines", "S-Adenosylmethionine|SAM-e",
                 "Dihydrotachysterol|at 10"],
    "Protein": ["Lactate Dehydrogenase 5|Lactate Dehydrogenase A"],
}  # fmt: skip
GENES = {
    "LDHA": ("L-lactate oxidoreductase A", "n"),
    "AKT1": ("AKT kinase 1|AKT", "na"),
    "FEV": ("FEV transcription factor|FEV-1", "na"),
    "CD59": ("CD59 molecule|MIN1", "na"),
    "ERVW-1": ("endogenous retrovirus group W member 1|envelope glycoprotein", "ns"),
    "HIF1A": ("hypoxia inducible factor 1 subunit alpha|HIF-1alpha", "na"),
    "TH": ("tyrosine hydroxylase", "n"),
}


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    listed = [(kind, *names.split("|")) for kind, group in DESCRIPTORS.items() for names in group]
    concepts = [
        ConceptRecord(f"MESH:D91{n:04}", name, kind, more, "s" * len(more), [f"Z01.{n}"], [], [], 0)
        for n, (kind, name, *more) in enumerate(listed)
    ]
    concepts += [
        ConceptRecord(f"HGNC:81{n:04}", symbol, "Gene", names.split("|"), roles, [], [], [], 0)
        for n, (symbol, (names, roles)) in enumerate(GENES.items())
    ]
    concepts += [
        ConceptRecord("MESH:D920000", "Syndrome", "Disease", [], "", ["C23.550.288.500"], [], [], 0),
        ConceptRecord("MESH:C920001", "integric acid", "Chemical", [], "", [], [], [], 0),
    ]
    lexicon = made_up_lexicon(tmp_path_factory.mktemp("lexicon"), concepts)
    tagger = Tagger(lexicon)
    return lambda text: {
        f"{m.target.id} ({m.target.kind})" if m.target.own_name else lexicon.identified(m.target.id).name
        for m in tagger.tag("", text, []).mentions
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("renal dysfunction", {"Kidney Diseases"}),
        ("nephropathy", {"Kidney Diseases"}),
        ("renal injury", {"Renal Injuries"}),
        ("cancer of the liver", {"Liver Neoplasms"}),
        ("hepatic tumours", {"Liver Neoplasms"}),
        ("cancers", {"Neoplasms"}),
        ("hypertensive rats with haemorrhages", {"Hypertension", "Hemorrhage"}),
        ("neuritic plaques and mitochondrial dysfunction", set()),
        ("This syndrome is rare in both strains.", set()),
        ("Purple glove syndrome (PGS)", {"TERM:purple-glove-syndrome (Disease)"}),
        ("glutamate", {"Glutamic Acid"}),
        ("glutamates", {"Glutamates"}),
        ("We integrate the same data at 10 sites.", set()),
        ("thiamine deficiency", {"Thiamine Deficiency", "Thiamine"}),
        ("2-(phenylethynyl)pyridine", set()),
        ("Mg2+ fell.", {"Magnesium"}),
        ("Mg(2+) fell.", {"Magnesium"}),
        ("5 Mg fell.", set()),
        ("Dyskinesia after levodopa", {"Dyskinesias", "Levodopa"}),
        ("Levodopa-induced dyskinesia. The dyskinesias ended.", {"Dyskinesia, Drug-Induced", "Levodopa"}),
        ("the toxicity of levodopa", {"Drug Toxicity", "Levodopa"}),
        ("the toxicity of aggregates", set()),
        ("lactate dehydrogenase A (LDHA)", {"Lactate Dehydrogenase 5", "LDHA"}),
        ("HIF-1a", {"HIF1A"}),
        ("Akt rose.", set()),
        ("Akt rose with CCR5, but not with APOE.", {"AKT1", "CCR5", "APOE"}),
        ("FEV1 rose with CCR5, but not with APOE.", {"CCR5", "APOE"}),
        ("60 mL/min/1.73 m2", set()),
        ("an envelope glycoprotein (Env)", {"TERM:envelope-glycoprotein (Other)"}),
        ("the cornu ammonis 1 (CA1) area", {"TERM:cornu-ammonis-1 (Other)"}),
        ("tyrosine hydroxylase [TH] and THs, not th", {"TH"}),
    ],
)
def test_what_is_found(found, text, expected):
    assert found(text) == expected


def test_words_that_spell_genes(tmp_path):
    more = [ConceptRecord(f"HGNC:81{s}", s, "Gene", [], "", [], [], [], 0) for s in ("IMPACT", "WAS")]
    lexicon = made_up_lexicon(tmp_path, more)
    tagger = Tagger(lexicon)
    [source] = find_sources([shared("cases/words-like-genes.xml")]).formats.items()
    tagged = [tagger.tag(a.title, a.abstract, a.headings) for batch in read_batches(*source) for a in batch.articles]
    genes = [{lexicon.identified(m.target.id).name for m in t.mentions if m.target.kind == "Gene"} for t in tagged]
    assert genes == [set(), {"REST", "SET"}]


@pytest.mark.parametrize(
    ("numbers", "kind"),
    [
        ("C18.654.726 C23.888.144.699 E01.370.600", "Disease"),
        ("C12.777 C23.550.291.500", "Disease"),
        ("C23.888.144.243 G07.345", "Disease"),
        ("C23.888.144 E01.370.600 G07.100", "Other"),
        ("C23.550.291.937", "Other"),
        ("D04.345.566.235 D12.644.641.235", "Chemical"),
        ("D06.472.699.587 D12.644.548", "Protein"),
        ("D10", "Other"),
        ("D10.251", "Chemical"),
        ("D13.444.308", "Other"),
        ("D13.444.308.283", "Chemical"),
        ("D27.505.954.427", "Process"),
        ("D02.455 D27.505.954", "Chemical"),
        ("D26.255.830", "Other"),
    ],
)
def test_a_descriptor_takes_its_kind_from_its_trees(tmp_path, numbers, kind):
    trees = "".join(f"<TreeNumber>{number}</TreeNumber>" for number in numbers.split())
    path = write(
        tmp_path / "descriptors.xml",
        "<DescriptorRecordSet><DescriptorRecord><DescriptorUI>D900001</DescriptorUI><DescriptorName><String>Name"
        f"</String></DescriptorName><TreeNumberList>{trees}</TreeNumberList></DescriptorRecord></DescriptorRecordSet>",
    )
    [source] = find_sources([path]).formats.items()
    assert [record.kind for batch in read_batches(*source) for record in batch.concepts] == [kind]
