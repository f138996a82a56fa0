"""The awkward files in ../shared/cases, read back from Neo4j."""

import json

import pytest

from kg.progress import Reporter
from tests.support import shared, write

HEADINGS = {
    "D000818": "Animals",
    "D008274": "Magnesium",
    "D016194": "Receptors, N-Methyl-D-Aspartate",
    "D019161": "Hydroxymethylglutaryl-CoA Reductase Inhibitors",
}


class Recorder(Reporter):
    said = ""

    def say(self, message):
        self.said += message + "\n"


@pytest.fixture(scope="module")
def expected():
    return json.loads(shared("cases/expected.json").read_text(encoding="utf-8"))


def articles_in(workspace):
    rows = workspace.cypher("MATCH (article:Article) RETURN properties(article) AS facts")[1]
    return {str(row["facts"]["pmid"]): row["facts"] for row in rows}


def mentioned(workspace, pmid):
    query = "MATCH (:Article {pmid: $pmid})-[m:MENTIONS]->(c) RETURN c.id AS id, c.name AS name, m ORDER BY id"
    return workspace.cypher(query, {"pmid": pmid})[1]


def check(name, case, found):
    assert len(found) == case["documents"], name
    for pmid, fields in case["fields"].items():
        assert fields.get("abstract_contains", "") in found[pmid]["abstract"], name
        assert {(field, value) for field, value in fields.items() if field != "abstract_contains"} <= {
            (field, found[pmid].get(field)) for field in ("title", "year")
        }, name


def test_each_file_of_articles_gives_its_documents(new_external, expected, tmp_path):
    cases = {name: case for name, case in expected.items() if "documents" in case and name != "update-1-baseline.xml"}
    records = "".join(
        f"<DescriptorRecord><DescriptorUI>{ui}</DescriptorUI><DescriptorName><String>{name}</String></DescriptorName>"
        "</DescriptorRecord>"
        for ui, name in HEADINGS.items()
    )
    mesh = write(tmp_path / "mesh.xml", f"<DescriptorRecordSet>{records}</DescriptorRecordSet>")
    workspace = new_external()
    workspace.load([mesh, *(shared(f"cases/{name}") for name in cases)])

    # Each file has its own run of ten PMIDs, so one graph shows what each gives alone.
    found = articles_in(workspace)
    assert len(found) == sum(case["documents"] for case in cases.values())
    for name, case in cases.items():
        check(name, case, {pmid: facts for pmid, facts in found.items() if pmid[:-1] == min(case["fields"])[:-1]})
    assert found["90000011"]["abstract"].endswith(
        cases["structured-abstract.xml"]["fields"]["90000011"]["abstract_contains"]
    )
    assert found["90000022"]["abstract"] == cases["other-abstract.xml"]["fields"]["90000022"]["abstract_contains"]
    assert found["90000063"]["title"] == ""
    assert found["90000091"]["abstract"].endswith(" \\")
    assert [(row["id"], row["m"]["major"]) for row in mentioned(workspace, 90000121) if row["m"]["indexed"]] == [
        (f"MESH:{ui}", name != "Animals") for ui, name in HEADINGS.items()
    ]


def test_an_update_revises_and_deletes_and_can_be_repeated(new_external, expected, snapshot):
    workspace, update = new_external(), shared("cases/update-2-deletions.xml")
    workspace.load([shared("cases/update-1-baseline.xml")])
    check("baseline", expected["update-1-baseline.xml"], articles_in(workspace))
    workspace.load([update])
    check("update", expected[update.name] | {"documents": 3}, articles_in(workspace))
    assert sorted(articles_in(workspace)) == ["90000071", "90000072", "90000074"]
    before = snapshot(workspace)
    workspace.load([update])
    assert snapshot(workspace) == before


def test_genes_are_told_from_words_old_symbols_and_dates(new_external, expected, tmp_path):
    workspace = new_external()
    workspace.load([shared("data/hgnc/hgnc_complete_set.txt.gz"), shared("cases/words-like-genes.xml")])
    genes = [
        sorted(row["name"] for row in mentioned(workspace, pmid) if row["id"].startswith("HGNC:"))
        for pmid in (90000101, 90000102)
    ]
    assert genes == [[], ["REST", "SET"]]

    def rank(path):
        workspace.reporter = workspace.database.reporter = Recorder()
        return [row["c_name"] for row in workspace.rank("REST", targets=path).rows if row["c"]], workspace.reporter.said

    said = {}
    for name in [name for name, case in expected.items() if "genes" in case]:
        found, said[name] = rank(shared(f"cases/{name}"))
        assert found == expected[name]["genes"], name
    assert "Renamed (3):" in said["genes-alias-clash.txt"]
    assert all(f" is {gene} (" in said["genes-alias-clash.txt"] for gene in ("DDX3X", "PRKN", "TARDBP"))
    dates = [line for line in said["genes-spreadsheet-dates.txt"].splitlines() if "turned into a date" in line]
    assert [line.split()[1] for line in dates] == ["2:", "4:"]

    typed = ["hgnc:613", "351", "ENSG00000095970.17", "NCBIGene:4137", "9-Sep", "15-Sep", "4-Oct", "NA"]
    found, _ = rank(write(tmp_path / "ids.txt", "\n".join(typed)))
    assert found == ["APOE", "APP", "TREM2", "MAPT", "SEPTIN9", "SELENOF", "POU5F1"]
