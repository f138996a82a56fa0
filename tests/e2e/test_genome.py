"""The main job on real data, run by the wheel from outside the checkout."""

import csv
import os
import shutil
import subprocess
import sys

import pytest

from kg.scoring.measures import MEASURES
from tests.support import ROOT, shared


@pytest.fixture(scope="module")
def wheel_kg(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    shutil.copytree(ROOT, folder / "source", ignore=shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__"))
    install = ["pip", "install", "--quiet", "--no-deps", "--target", folder / "site", folder / "source"]
    subprocess.run([sys.executable, "-m", *install], check=True)
    shutil.rmtree(folder / "source")
    # -S keeps the checkout's editable install out of reach.
    libraries = [path for path in sys.path if path.endswith("site-packages")]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(folder / "site"), *libraries])}

    def run(workspace, *words):
        command = [sys.executable, "-S", folder / "site/bin/kg", "--home", workspace.home, *words]
        finished = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        assert finished.returncode == 0, finished.stderr
        return finished

    return run


@pytest.fixture(scope="module")
def genome(new_managed, wheel_kg):
    data, workspace = shared("data"), new_managed()
    sources = ("mesh", "hgnc/hgnc_complete_set.txt.gz", "medline/dementia", "medline/alzheimer")
    wheel_kg(workspace, "load", *(data / source for source in sources))
    result = wheel_kg(workspace, "rank", "--a", "HAND", "--targets", data / "hgnc/genes.txt", "--format", "csv")
    return workspace, list(csv.DictReader(result.stdout.splitlines())), result.stderr


def test_every_gene_has_a_row_and_resolves_to_itself(genome):
    _, rows, said = genome
    assert "HAND means HIV-associated neurocognitive disorder" in said
    assert "The score uses kg's own weights" in said
    assert sorted(row["c_name"] for row in rows) == sorted(shared("data/hgnc/genes.txt").read_text().split())
    assert all(row["c_name"] == row["target"] for row in rows)


def test_known_biology_is_near_the_top_and_lookalike_words_are_not_genes(genome):
    _, rows, _ = genome
    assert {"CCR5", "CXCR4", "CCL2", "TNF"} <= {row["c_name"] for row in rows[:20]}
    assert min(int(row["c_articles"]) for row in rows[:30]) > 1
    articles = {row["c_name"]: int(row["c_articles"]) for row in rows}
    for word in ("TAT", "CA1", "CA3", "SDS", "PDC", "GSS", "PML", "WAS", "IMPACT", "PROS1", "HAND1"):
        assert articles[word] <= 3, word


def test_the_graph_holds_the_same_numbers(genome):
    workspace, rows, _ = genome
    _, edges = workspace.cypher("MATCH ()-[h:HYPOTHESIS]->(c) RETURN c.id AS c, h ORDER BY h.rank")
    assert [[edge["c"], *(edge["h"][name] for name in MEASURES)] for edge in edges] == [
        [row["c"], *(float(row[name]) for name in MEASURES)] for row in rows if row["rank"]
    ]


@pytest.mark.parametrize(
    ("disease", "gene"), [("Parkinson's disease", "SNCA"), ("HD", "HTT"), ("Creutzfeldt-Jakob disease", "PRNP")]
)
def test_other_diseases_get_their_own_gene(genome, disease, gene):
    ranking = genome[0].rank(disease, targets=["APP", "APOE", "MAPT", "TNF", "SNCA", "HTT", "PRNP", "GFAP"])
    assert ranking.rows[0]["c_name"] == gene
