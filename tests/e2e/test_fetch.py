"""`kg fetch` from the loopback server into real Neo4j."""

import gzip
import shlex

import pytest
from typer.testing import CliRunner

from kg.cli.main import app
from kg.errors import KgError
from kg.fetch import Fetcher
from kg.store.bolt_writer import BoltWriter
from tests.publishers import Notes, answer, unharmed
from tests.support import pubmed_article, write, write_pubmed, write_vocabularies

HAND = "HIV-associated neurocognitive disorder"
MAGNESIUM = [("D900006", "Magnesium")]


@pytest.fixture
def workspace(new_external, publishers, tmp_path):
    mesh, genes = write_vocabularies(tmp_path)
    publishers.files |= {
        "/mesh/desc2026.gz": gzip.compress(mesh.read_bytes()),
        "/mesh/supp2026.gz": gzip.compress(b"<SupplementalRecordSet></SupplementalRecordSet>"),
        "/hgnc/hgnc_complete_set.txt": genes.read_bytes() + b"\n",
    }
    made = new_external()
    made.reporter = Notes()
    return made


def articles(workspace):
    return {
        row["pmid"]: row["title"]
        for row in workspace.cypher("MATCH (a:Article) RETURN a.pmid AS pmid, a.title AS title")[1]
    }


def add_titles(publishers, first, count, title):
    for pmid in range(first, first + count):
        publishers.add_article(pubmed_article(pmid, title))


def publish(publishers, tmp_path, folder, name, records, deleted=()):
    path = write_pubmed(tmp_path / f"{name}.xml", records, deleted)
    publishers.add_release(folder, f"{name}.xml.gz", path.read_bytes())
    return path


def stop_a_load(monkeypatch, skip=0):
    """The next load but `skip` stops when all is written and nothing is marked as finished."""
    finish, loads = BoltWriter.finish, iter(range(skip, -100, -1))

    def finish_or_stop(writer):
        if next(loads) == 0:
            raise KeyboardInterrupt
        return finish(writer)

    monkeypatch.setattr(BoltWriter, "finish", finish_or_stop)


def test_a_newcomer_gets_from_nothing_to_a_ranking(workspace, publishers, kg, tmp_path):
    add_titles(publishers, 100, 5, f"Macrophages of the hand in {HAND}s (HAND)")
    add_titles(publishers, 200, 9, "The CCR5 gene in macrophages")
    add_titles(publishers, 300, 2, "Catalase and magnesium")
    add_titles(publishers, 400, 3, "Macrophages under the microscope")
    publishers.add_article(pubmed_article(909, "No linking term", headings=[("D900001", "Hand")]))
    add_titles(publishers, 903, 6, "What may lead to it")
    add_titles(publishers, 900, 3, "A cat at rest on a hand")
    targets = write(tmp_path / "my genes.txt", "CMKBR5\nCAT\nREST\nNOPE1\nLead\nAPP\nAPOE\n")

    declined = Fetcher(workspace, confirm=lambda plan: False).around(HAND, targets)
    assert "up to 100 articles each for 7 targets" in declined.plan.parts
    assert workspace.state().is_empty
    with pytest.raises(KgError, match="Give --a the full name"):
        Fetcher(workspace).around("HAND", targets)
    for typed, genes in (("HD", "HTT"), ("hd", "HTT"), ("PD1", "PDCD1 or SNCA")):
        with pytest.raises(KgError, match=f"an abbreviation, or another symbol of {genes}"):
            Fetcher(workspace).around(typed, targets)
    with pytest.raises(KgError, match=r"Did you mean:\s+MESH:D900006"):
        Fetcher(workspace).around("Magnezium", targets)
    assert publishers.fetched_pmids() == []

    said = kg(workspace, "fetch", "around", "--a", HAND, "--targets", targets).stderr
    assert "line 4: 'NOPE1'" in said
    assert "Linking terms: Macrophages." in said
    assert "no article for 4 targets: REST, Lead, APP, APOE." in said
    assert (
        sorted(articles(workspace))
        == sorted(publishers.fetched_pmids())
        == sorted(set(publishers.articles) - set(range(900, 910)))
    )
    assert len(publishers.asked(".gz", "GET")) == 2
    command = shlex.split(said.splitlines()[-1].removeprefix("Now run: "))
    assert command == ["kg", "--home", str(workspace.home), "rank", "--a", HAND, "--targets", str(targets)]
    best = workspace.rank("HAND", targets=targets).rows[0]
    assert (best["c_name"], best["status"], best["via"][0]) == ("CCR5", "new", "Macrophages")


@pytest.mark.parametrize("stopped_load", [0, 1, 2])
def test_capped_samples_keep_a_known_pair_known_across_an_interruption(
    workspace, publishers, monkeypatch, stopped_load
):
    add_titles(publishers, 100, 40, "Alzheimer disease")
    add_titles(publishers, 200, 40, "Apolipoprotein E")
    add_titles(publishers, 300, 1, "Apolipoprotein E in Alzheimer disease")
    stop_a_load(monkeypatch, skip=stopped_load)
    settings = {"a": "Alzheimer's disease", "targets": ["APOE"], "most": 2, "per_target": 2, "links": 0}
    with pytest.raises(KeyboardInterrupt):
        Fetcher(workspace).around(**settings)
    assert Fetcher(workspace).around(**settings).a == "Alzheimer's disease"
    assert sorted(articles(workspace)) == sorted(publishers.fetched_pmids())
    assert sorted(pmid // 100 for pmid in articles(workspace)) == [1, 1, 2, 2, 3]


def test_a_query_of_ones_own_lets_an_abbreviation_be_a(workspace, publishers):
    add_titles(publishers, 100, 3, f"{HAND}s (HAND)")
    add_titles(publishers, 900, 3, "The hand")
    assert Fetcher(workspace).around("HAND", ["CCR5"], query="“neurocognitive disorders”").a == "HAND"
    assert sorted(articles(workspace)) == [100, 101, 102]


def test_a_query_goes_on_after_a_failure_and_later_brings_revisions(workspace, publishers, monkeypatch):
    monkeypatch.setattr("kg.fetch.pubmed.PAGE_RECORDS", 4)
    add_titles(publishers, 1, 10, "On zinc")
    publishers.faults["POST", "/eutils/efetch.fcgi"] += [unharmed, answer(status=400)]
    fetcher = Fetcher(workspace)
    with pytest.raises(KgError, match="400"):
        fetcher.pubmed("zinc", most=8)
    stop_a_load(monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        fetcher.pubmed("zinc", most=8)
    assert len(fetcher.pubmed("zinc", most=8).loads) == 1
    assert sorted(articles(workspace)) == list(range(3, 11))
    assert len(publishers.fetched_pmids()) == 8 + 4

    publishers.add_article(pubmed_article(10, "On zinc, corrected", revised=2024))
    fetcher.pubmed("zinc", most=8)
    assert articles(workspace)[10] == "On zinc, corrected"


def test_missing_completes_only_what_is_incomplete(workspace, publishers, tmp_path):
    table = write(tmp_path / "rows.csv", "pmid,id,title,year\n1,,Undated,\n2,,Dated,1999\n3,,Gone,\n,mine,Own,\n")
    whole = write_pubmed(tmp_path / "whole.xml", [pubmed_article(4, "Whole", headings=MAGNESIUM)])
    workspace.load([table, whole])
    for pmid in (1, 2, 4):
        publishers.add_article(pubmed_article(pmid, "From PubMed", year=1999, headings=MAGNESIUM))
    assert Fetcher(workspace).missing().absent == [3]
    assert articles(workspace) == {1: "From PubMed", 2: "From PubMed", 3: "Gone", 4: "Whole", None: "Own"}
    assert "Completed 2 articles. For 1," in workspace.reporter.text


def test_the_baseline_then_each_update_once_and_never_another_year(workspace, publishers, tmp_path, monkeypatch):
    fetcher = Fetcher(workspace)
    for number in (1, 2):
        publish(publishers, tmp_path, "baseline", f"pubmed26n000{number}", [pubmed_article(number, "First")])
    with pytest.raises(KgError, match=r"none of it is loaded. Get it with: kg .* fetch baseline"):
        fetcher.updates()
    assert len(fetcher.baseline().loads) == 1
    assert fetcher.updates().plan is fetcher.baseline().plan is None

    by_hand = publish(publishers, tmp_path, "updatefiles", "pubmed26n0003", [pubmed_article(3, "By hand")])
    publish(publishers, tmp_path, "updatefiles", "pubmed26n0004", [pubmed_article(1, "New", revised=2026)], [2])
    workspace.load([by_hand])
    stop_a_load(monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        fetcher.updates()
    workspace.load([], abandon=True)  # a file that was given up is not applied
    assert [path.name for path in fetcher.updates().files] == ["pubmed26n0004.xml.gz"]
    assert articles(workspace) == {1: "New", 3: "By hand"}
    assert fetcher.updates().files == []

    publish(publishers, tmp_path, "baseline", "pubmed27n0001", [pubmed_article(9, "Next year")])
    for fetch in (fetcher.updates, fetcher.baseline):
        with pytest.raises(KgError, match=r"files of 2026, and the server offers those of 2027.*new workspace"):
            fetch()
    assert len(publishers.asked(".xml.gz", "GET")) == 3


def test_pubtator_for_a_corpus_then_whole(workspace, publishers, tmp_path):
    def found(query):
        return sorted(row["found"] for row in workspace.cypher(query)[1])

    relations = "".join(f"{pmid}\ttreat\tChemical|MESH:D900006\tDisease|MESH:D900005\n" for pmid in (1, 2))
    publishers.files["/pubtator/relation2pubtator3.gz"] = gzip.compress(relations.encode())
    for kind, identifier in (("Gene", "700000"), ("Disease", "MESH:D900005"), ("Chemical", "MESH:D900006")):
        row = f"1\t{kind}\t{identifier}\tit\tPubTator3\n"
        publishers.files[f"/pubtator/{kind.lower()}2pubtator3.gz"] = gzip.compress(row.encode())
    fetcher = Fetcher(workspace)
    with pytest.raises(KgError, match="Load them first"):
        fetcher.pubtator(corpus_only=True)
    workspace.load([*write_vocabularies(tmp_path), write(tmp_path / "mine.csv", "pmid,title\n1,Nothing named\n")])

    fetcher.pubtator(corpus_only=True)
    assert found("MATCH ()-[claim:PREDICATION]->() RETURN claim.pmids AS found") == [[1]]
    assert len(publishers.asked("pubtator3.gz", "GET")) == 1
    fetcher.pubtator(annotations=True)
    assert found("MATCH ()-[claim:PREDICATION]->() RETURN claim.pmids AS found") == [[1, 2]]
    assert found("MATCH ()-[:MENTIONS]->(c) RETURN c.name AS found") == ["APOE", "Alzheimer Disease", "Magnesium"]
    assert len(publishers.asked("pubtator3.gz", "GET")) == 4


def test_with_no_terminal_a_big_fetch_needs_yes(workspace, publishers, monkeypatch):
    def run(*words):
        return CliRunner().invoke(app, ["--home", str(workspace.home), "fetch", *words])

    assert run("mesh").exit_code == 0
    monkeypatch.setattr("kg.fetch.plan.BIG_BYTES", 10)
    assert "Add --yes" in str(run("hgnc").exception)
    assert run("hgnc", "--yes", "--dry-run").exit_code == 0
    assert publishers.asked(".txt", "GET") == []
    assert run("hgnc", "--yes").exit_code == 0
    assert [workspace.find(term)[0].id for term in ("Magnesium", "APOE")] == ["MESH:D900006", "HGNC:800000"]
