"""What typed terms are taken to mean."""

import csv
import json
import re
from pathlib import Path

import pytest

from kg.discovery import spellings
from kg.errors import KgError
from tests.layouts import conso, sty
from tests.support import pubmed_article, write, write_pubmed, write_vocabularies

HAND = "TERM:hiv-associated-neurocognitive-disorder"
TEXTS = [
    (2010, "HIV-associated neurocognitive disorders (HAND) and CCR5 in macrophages."),
    (2011, "HIV-associated neurocognitive disorder (HAND) and macrophages."),
    (2012, "HIV-1-associated neurocognitive disorders (HAND) and IL-1β."),
    (2005, "Catalase in HIV associated neurocognitive disorder."),
    (1990, "The hand and the APOE gene in Alzheimer's disease (AD), with macrophages."),
    (1991, "Progressive multifocal leukoencephalopathy (PML) in AIDS."),
    (1992, "A muscle stretch (MS) of the hand, in hand dystonia (HD)."),
    (1993, "Magnesium sulfate (MS) and huntingtin."),
]


@pytest.fixture(scope="module")
def workspace(new_managed, tmp_path_factory):
    folder, workspace = tmp_path_factory.mktemp("terms"), new_managed()
    articles = [pubmed_article(number, "", text, year) for number, (year, text) in enumerate(TEXTS, 1)]
    articles.append(pubmed_article(99, "", TEXTS[0][1] + " APOE.", retracted=True))
    workspace.load([*write_vocabularies(folder), write_pubmed(folder / "articles.xml", articles)])
    return workspace


@pytest.mark.parametrize(
    ("text", "name", "articles"),
    [
        ("HAND", "HIV-associated neurocognitive disorders", 4),
        ("hiv associated neurocognitive disorder", "HIV-associated neurocognitive disorders", 4),
        (HAND, "HIV-associated neurocognitive disorders", 4),
        ("hand", "Hand", 2),
        ("AD", "Alzheimer Disease", 1),
        ("ALZHEIMER DISEASE", "Alzheimer Disease", 1),
        ("d900005", "Alzheimer Disease", 1),
        ("Apolipoproteins E", "APOE", 1),
        ("700002", "CCR5", 1),
        ("magnesum", "Magnesium", 1),
        ("alzhiemer", "Alzheimer Disease", 1),
    ],
)
def test_find_puts_the_meaning_first(workspace, text, name, articles):
    hit = workspace.find(text)[0]
    assert (hit.name, hit.articles) == (name, articles)


@pytest.mark.parametrize(
    ("text", "until", "message"),
    [
        ("MS", None, r"(?s)ambiguous.*Magnesium sulfate.*muscle stretch"),
        ("PML", None, r"(?s)ambiguous.*HGNC:.*Leukoencephalopathy"),
        ("magnesum", None, r"(?s)Did you mean.*Magnesium"),
        ("HAND", 2006, "no visible article defines"),
        ("Temefos", None, "no loaded article has it"),
    ],
)
def test_an_a_that_cannot_be_ranked_says_why(workspace, text, until, message):
    with pytest.raises(KgError, match=message):
        workspace.rank(text, kind="gene", until=until)


def test_a_gene_list_takes_symbols_before_anything_else(workspace, kg, tmp_path):
    lines = ["HTT", "cat", "PML", "ccr5", "IL1B", "REST", "APOE", "AD1", "CD195", "PD1", "1-Mar"]
    result = kg(
        workspace, "rank", "--a", "HAND", "--targets", write(tmp_path / "g.txt", "\n".join(lines)), "--format", "json"
    )
    assert {row["target"]: (row["c_name"], row["status"]) for row in json.loads(result.stdout)} == {
        "HTT": ("HTT", "new"),
        "cat": ("CAT", "known"),  # through the article that only spells HAND out
        "PML": ("PML", "no_literature"),
        "ccr5": ("CCR5", "known"),
        "IL1B": ("IL1B", "known"),  # through another wording
        "REST": ("REST", "no_literature"),
        "APOE": ("APOE", "new"),  # a retracted article is no evidence
        "AD1": ("APP", "no_literature"),
        "PD1": (None, "unresolved"),
        "1-Mar": (None, "unresolved"),
    }
    for said in (
        "HAND means HIV-associated",
        "4 articles",
        "line 8: 'AD1' is APP",
        "line 10: 'PD1' is ambiguous",
        "date",
    ):
        assert said in result.stderr


def test_a_tables_other_columns_are_carried_and_every_line_is_reported(workspace, kg, tmp_path):
    rows = ["symbol,entrez_id,Score,list_score,note", "CCR5,,-0.5,a,=1+1", "NA,700000,2,b,", "CD195,,3,a,", ",,4,,"]
    table = write(tmp_path / "g.csv", "\n".join([*rows, *(f"nothing{n}" for n in range(12))]))
    result = kg(workspace, "rank", "--a", "HAND", "--targets", table, "--format", "csv")
    found = list(csv.DictReader(result.stdout.splitlines()))
    assert list(found[0])[-4:] == ["entrez_id", "list_list_Score", "list_score", "note"]
    assert {row["c_name"]: list(row.values())[-3:] for row in found[:2]} == {
        "CCR5": ["'-0.5; 3", "a", "'=1+1"],
        "APOE": ["2", "b", ""],
    }
    assert len(found) == 15
    assert "line 17" not in result.stderr
    report = Path(re.search(r"Every line is in (.*)", result.stderr)[1]).read_text()
    assert sorted(map(int, re.findall(r"  line (\d+):", report))) == [3, 4, 4, *range(5, 18)]
    assert "'CD195' repeats line 2" in report
    assert workspace.cypher("MATCH ()-[h:HYPOTHESIS]->() WHERE h.note IS NOT NULL RETURN h")[1] == []


def test_pairs_carry_their_other_columns(workspace, tmp_path):
    (row,) = workspace.rank(pairs=write(tmp_path / "p.csv", "rank,a,c,why\n7,HAND,700002.0,entry\n")).rows
    assert (row["rank"], row["c_name"], row["list_rank"], row["why"]) == (1, "CCR5", "7", "entry")


def test_mentions_shows_spellings_and_sentences_but_no_retracted_article(workspace, kg):
    rows = json.loads(kg(workspace, "mentions", "HAND", "--format", "json").stdout)
    assert [(row["spelling"], row["articles"], row["pmid"], row["year"]) for row in rows] == [
        ("HAND", 3, 3, 2012),
        ("HIV-1-associated neurocognitive disorders", 1, 3, 2012),
        ("HIV-associated neurocognitive disorder", 1, 2, 2011),
        ("HIV-associated neurocognitive disorders", 1, 1, 2010),
    ]
    result = kg(workspace, "mentions", "macrophages", "--spelling", "Macrophages", "--until", 2010)
    assert [line.split(maxsplit=2) for line in result.stdout.splitlines()[1:]] == [
        [f"PMID:{n + 1}", str(TEXTS[n][0]), TEXTS[n][1].replace("macrophages", "[[macrophages]]")] for n in (0, 4)
    ]
    assert "block,macrophages,MESH:D900012" in result.stderr


def test_mentions_reads_a_sample_of_a_hub(workspace, monkeypatch):
    monkeypatch.setattr(spellings, "READ_ARTICLES", 1)
    monkeypatch.setattr(spellings, "COUNTED_ARTICLES", 2)
    found = workspace.mentions("macrophages")
    assert (found.articles, found.read, len(found.examples["macrophages"])) == (2, 1, 1)


def test_umls_and_corrections_as_typed_and_the_hint_of_mentions_works(new_external, kg, tmp_path):
    names = [
        conso("C9000006", "Magnesium", "MSH", "MH", "D900006"),
        conso("C9000006", "Macrophages"),
        conso("C9000001", "CD195", preferred=True),
        conso("C9000001", "Frostlag"),
    ]
    other = new_external()
    other.load(
        [
            *write_vocabularies(tmp_path),
            write(tmp_path / "MRCONSO.RRF", "".join(names)),
            write(tmp_path / "MRSTY.RRF", sty("C9000006", "T196") + sty("C9000001", "T047")),
            write(tmp_path / "own.csv", "action,term,concept,kind\nadd,Dim palsy,,disease\nadd,CAT,MESH:D900017,\n"),
            write(tmp_path / "a.csv", "id,title\n1,Magnesium and catalase\n"),
        ]
    )
    meanings = {
        "c9000006": "MESH:D900006",
        "UMLS:C9000001": "UMLS:C9000001",
        "frostlag": "UMLS:C9000001",
        "macrophages": "MESH:D900012",
        "CD195": "HGNC:800002",
        "USER:dim-palsy": "USER:dim-palsy",
        "CAT": "MESH:D900017",
    }
    assert {text: other.mentions(text).subject.id for text in meanings} == meanings

    hint = kg(other, "mentions", "catalase", "--spelling", "catalase").stderr.splitlines()[-2:]
    other.load([write(tmp_path / "fixes.csv", "\n".join(hint))])
    assert other.mentions("HGNC:800006").articles == 0


def test_an_update_makes_earlier_runs_stale(new_external, tmp_path):
    other = new_external()
    texts = [pubmed_article(n, title) for n, title in enumerate(["A blue moon (BM)", "A red sun (RS)", "Rain"], 1)]
    baseline = write_pubmed(tmp_path / "baseline.xml", texts)

    def staleness():
        return other.status()["stale_runs"], [row["stale"] for row in other.cypher("hypotheses", {"run": run})[1]]

    other.load([baseline])
    run = other.rank("BM", targets=["RS"]).run
    other.load([baseline])
    assert staleness() == (0, [False])
    other.load([write_pubmed(tmp_path / "update.xml", [], deleted=[3])])
    assert staleness() == (1, [True])
    other.rank("BM", targets=["RS"])
    assert staleness() == (0, [False])


def test_a_list_of_abbreviations_is_not_read_as_old_gene_symbols(workspace, tmp_path):
    ranking = workspace.rank(pairs=write(tmp_path / "pairs.csv", "a,c\nHD,HAND\n"))
    assert [(row["a"], row["c"], row["c_articles"]) for row in ranking.scored] == [("TERM:hand-dystonia", HAND, 4)]


def test_a_lost_cache_is_rebuilt_from_the_graph(workspace):
    before = workspace.find("CD195")
    for file in (workspace.home / "cache").rglob("names.arrow"):
        file.unlink()
    assert workspace.find("CD195") == before
