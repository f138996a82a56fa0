import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg.text.abbreviations import definitions
from kg.text.mentions import article_text
from kg.text.normalise import fold, folded_forms, term_key, words
from kg.text.scanner import Scanner, add_keys, empty_filter, occurring
from kg.text.tagger import Tagger
from tests.support import made_up_lexicon


@pytest.fixture(scope="module")
def lexicon(tmp_path_factory):
    return made_up_lexicon(tmp_path_factory.mktemp("lexicon"))


@pytest.fixture(scope="module")
def tagger(lexicon):
    return Tagger(lexicon)


def names(tagger, lexicon, text):
    return {
        mention.target.id if mention.target.own_name else lexicon.senses(mention.target.id)[0].name
        for mention in tagger.tag("", text, []).mentions
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Magnesium in Alzheimer's disease", {"Magnesium", "Alzheimer Disease"}),
        ("familial Alzheimer disease", {"Alzheimer Disease"}),
        ("A macrophage made IL-1β.", {"Macrophages", "IL1B"}),
        ("interleukin-1beta and Ccr5", {"IL1B", "CCR5"}),
        ("apolipoprotein E", {"APOE"}),
        ("apolipoproteins E", {"APOE", "Apolipoproteins E"}),
        ("We used the hand.", {"Hand"}),
        ("On the other hand, this may lead to harm.", set()),
        ("Patients with HAND were seen.", set()),
        ("Hearing aids do not abate it in a trial function.", set()),
        ("Deaths from AIDS fell.", {"Acquired Immunodeficiency Syndrome"}),
        ("Two proteins bind.", {"Proteins"}),
        ("The proteins α-synuclein and tau.", {"Proteins"}),
        ("It binds protein S.", {"PROS1", "Protein S"}),
        ("The cat was set to rest.", set()),
        ("The genes REST and SET were read.", {"REST", "SET"}),
        ("Neurons in CA1 and CA1-4 died.", set()),
        ("The CA1 gene is small.", {"CA1"}),
        ("Catalase rose, so CAT mattered.", {"CAT"}),
        ("In sodium dodecyl sulfate, SDS protein bands formed.", {"Sodium Dodecyl Sulfate", "Proteins"}),
        (
            "In progressive multifocal leukoencephalopathy (PML), PML expression is no gene.",
            {"Leukoencephalopathy, Progressive Multifocal"},
        ),
        ("The chemokine receptor five (CCR5) binds.", {"CCR5"}),
        ("PD1 expression rose, as did cAMP signaling.", set()),
        ("THE HAND IN ALZHEIMER DISEASE", {"Hand", "Alzheimer Disease"}),
    ],
)
def test_what_is_found(tagger, lexicon, text, expected):
    assert names(tagger, lexicon, text) == expected


def test_a_defined_term_that_no_vocabulary_has_becomes_a_concept(tagger):
    title, abstract = "HAND today", "HIV-associated neurocognitive disorders (HAND) slow the hand."
    tagged = tagger.tag(title, abstract, [])
    text = article_text(title, abstract)
    spelled = {
        m.target.id: [text[start:end] for start, end in zip(m.spans[::2], m.spans[1::2], strict=True)]
        for m in tagged.mentions
    }
    term = "TERM:hiv-associated-neurocognitive-disorder"
    assert spelled == {
        term: ["HAND", "HIV-associated neurocognitive disorders", "HAND"],
        "MESH:D900001": ["hand"],
        "MESH:D900002": ["HIV"],
        "MESH:D900004": ["neurocognitive disorders"],
    }
    assert tagged.abbreviations == [("HAND", "HIV-associated neurocognitive disorders", term)]
    assert tagged.mentions[0].target.kind == "Disease"


def test_indexing_is_kept_by_id_by_name_and_without_a_vocabulary(tagger):
    mentions = tagger.tag("", "", ["*D900006|Renamed", "|Apolipoproteins E", "D999999|Newer Heading"]).mentions
    assert {m.target.id: (m.indexed, m.major) for m in mentions} == {
        "MESH:D900006": (True, True),
        "MESH:D900007": (True, False),
        "HGNC:800000": (True, False),
        "MESH:D999999": (True, False),
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("in cerebral cortical atrophy (CCA) only", ["cerebral cortical atrophy"]),
        ("the transactivator of transcription (Tat)", ["transactivator of transcription"]),
        ("of senile plaques (SPs; n = 4)", ["senile plaques"]),
        ("with huntingtin (Htt)", ["huntingtin"]),
        ("It rose. Levels (IRL) fell (P < 0.05) in adults (2019) of Paris (France)", []),
    ],
)
def test_definitions(text, expected):
    assert [text[start:end] for _, start, end in definitions(text)] == expected


def test_spellings_of_one_term_share_a_key():
    assert len({term_key(text) for text in ("IL-1β", "il 1 beta", "IL1‑Beta")}) == 1
    assert term_key("Sträussler's bodies") == term_key("Straussler body")


PIECES = [
    "hand",
    "HIV",
    "CCR",
    "5",
    "IL",
    "1β",
    "Protein",
    "S",
    "alzheimer",
    "disease",
    "é",
    "😀",
    *" -(/\n",
    ", ",
    ". ",
]


TEXTS = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)
NAMES = [
    "hand",
    "HIV",
    "CCR5",
    "IL-1 beta",
    "protein S",
    "Alzheimer disease",
    "S. alzheimer",
    "e",
    "IL hand HIV disease",
]


def plain_spans(names, text):
    found = list(re.finditer(r"[^\W_]+", text))
    known = {form for name in names for form in folded_forms(term_key(name))}
    return [
        (first.start(), last.end())
        for position, first in enumerate(found)
        for last in reversed(found[position:])
        if fold(span := text[first.start() : last.end()]) in known
        and not re.search(r"[.,] |\n", re.sub(r"^\w\w?\. ", "", span))
    ]


@given(TEXTS)
def test_the_scanner_agrees_with_a_plain_search(text):
    names = empty_filter(len(NAMES))
    add_keys(names, map(term_key, NAMES[2:]))
    assert list(zip(*Scanner(names).spans(text, NAMES[:2]), strict=True)) == plain_spans(NAMES, text)


def test_names_that_occur():
    names = [["Alzheimer Disease", "antibody", "atrial function"], [], ["IL-1 beta", "", "E coli", "disease burden"]]
    texts = ["Antibodies to IL1β in Alzheimer's disease. Burden of E. coli", ""]
    assert occurring(iter(names), iter(texts)).tolist() == [True, True, False, True, False, True, False]
    assert not occurring(names, []).any()
    assert len(occurring([], texts)) == 0


@given(st.text(st.characters(max_codepoint=127)))
def test_ascii_is_folded_like_any_other_text(text):
    assert (fold(text), words(text)) == (fold(text + " …"), words(text + " …"))


@given(
    st.lists(st.sampled_from([*PIECES, " (HD)", " (İH)", "'s", ")"]) | st.text(max_size=3), max_size=30).map("".join)
)
def test_spans_lie_in_the_text_in_order(tagger, text):
    for mention in tagger.tag(text, text, []).mentions:
        assert mention.spans == sorted(mention.spans)
        assert 0 <= mention.spans[0] < mention.spans[-1] <= len(article_text(text, text))
