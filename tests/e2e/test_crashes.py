"""Kills, a full disk and rival commands. The tests share one workspace, and each goes on from the last.

KG_KILL_SEED chooses other moments.
"""

import os
import random
import resource
import subprocess
import sys

import pytest

from kg.errors import KgError
from kg.store.state import Source, read_state
from kg.store.writer import Claim
from kg.workspace import Workspace
from tests.e2e import killer
from tests.layouts import write_semmeddb, write_umls
from tests.support import DESCRIPTORS, GENES, ROOT, pubmed_article, write, write_pubmed, write_vocabularies

SEED = int(os.environ.get("KG_KILL_SEED", 1))
PHRASES = [name for _, name, _, _ in DESCRIPTORS] + [f"the {gene[0]} gene" for gene in GENES]
PHRASES += ["Frostlag disorder", "Alzheimer dementia", "rapid glow test (RGT)", "dimlight palsy"]


def write_articles(path, pmids, revised, deleted=()):
    chance = random.Random(revised)
    records = [
        pubmed_article(pmid, *("; ".join(chance.sample(PHRASES, size)) for size in (2, 5)), revised=revised)
        for pmid in pmids
    ]
    return write_pubmed(path, records, deleted)


@pytest.fixture(scope="module")
def victim(new_managed):
    return new_managed()


@pytest.fixture(scope="module")
def undisturbed(spare_server, tmp_path_factory):
    spare_server.run_text("MATCH (n) DETACH DELETE n", {}, write=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NEO4J_URI", spare_server.address.uri)
        patch.setenv("NEO4J_PASSWORD", spare_server.address.password)
        workspace = Workspace(tmp_path_factory.mktemp("undisturbed"))
    with workspace:
        yield workspace


def queries_of(work):
    names = []
    with pytest.MonkeyPatch.context() as patch:
        killer.before_each_query(names.append, patch.setattr)
        work()
    return len(names)


def kill(workspace, who, moment, delay, *words):
    workspace.database.close()
    command = [sys.executable, "-m", "tests.e2e.killer", who, moment, delay, workspace.home, *words]
    ended = subprocess.run(list(map(str, command)), capture_output=True, text=True, cwd=ROOT)
    assert f"Killing {who}" in ended.stderr, ended.stderr
    assert "Traceback" not in ended.stderr, ended.stderr
    # Neo4j may die before the command needs it, and is then started again.
    assert ended.returncode == -9 if who == "kg" else ended.returncode == 0 or "Error: Neo4j" in ended.stderr


def assert_refuses_or_is_whole(workspace, snapshot, *whole_states):
    if workspace.state().unfinished:
        with pytest.raises(KgError, match="interrupted"):
            workspace.find("Magnesium")
    elif workspace.state().loaded:
        assert snapshot(workspace) in whole_states


def test_four_kills_during_a_first_load(victim, undisturbed, snapshot, tmp_path):
    files = [*write_vocabularies(tmp_path), write_articles(tmp_path / "baseline.xml", range(1, 100), 2020)]
    undisturbed.load(files)
    chance = random.Random(SEED)
    for who, step, longest in (("kg", "Merging", 1), ("kg", "Importing", 4), ("neo4j", "Importing", 4)):
        kill(victim, who, step, chance.uniform(0, longest), "load", *files)
        assert_refuses_or_is_whole(victim, snapshot)
    kill(victim, "kg", chance.randint(2, 8), 0, "load", *files)
    assert_refuses_or_is_whole(victim, snapshot)
    victim.load(files)
    assert snapshot(victim) == snapshot(undisturbed)


@pytest.mark.parametrize("number", [1, 2, 3])
def test_four_kills_during_a_later_load(victim, undisturbed, snapshot, tmp_path, number):
    corrections = write(tmp_path / "corrections.csv", "action,term,kind\nadd,dimlight palsy,disease\nblock,HIV,\n")
    # Predications come before UMLS, which then merges the concepts that they made.
    files = [write_semmeddb(tmp_path), write_umls(tmp_path), [corrections]][number - 1]
    pmids = range(80 + 10 * number, 130 + 10 * number)
    files.append(write_articles(tmp_path / "update.xml", pmids, 2020 + number, deleted=[number]))
    before, queries = snapshot(undisturbed), queries_of(lambda: undisturbed.load(files))
    chance = random.Random(SEED * 10 + number)
    moments = sorted(chance.sample(range(2, queries), 4))
    for who, moment in zip(chance.sample(["kg", "kg", "kg", "neo4j"], 4), moments, strict=True):
        kill(victim, who, moment, chance.uniform(0, 0.02), "load", *files)
        assert_refuses_or_is_whole(victim, snapshot, before)
    victim.load(files)
    assert snapshot(victim) == snapshot(undisturbed)
    assert victim.state().revision == undisturbed.state().revision


def test_four_kills_during_a_ranking(victim, undisturbed, snapshot):
    before, expected = snapshot(victim), []
    queries = queries_of(lambda: expected.extend(undisturbed.rank("Magnesium", kind="gene").scored))
    chance = random.Random(SEED)
    moments = [("kg", "Learning", 0.3), ("neo4j", chance.randrange(2, queries), 0.02), ("kg", "Scoring", 0.2)]
    for who, moment, longest in (*moments, ("kg", "last", 0)):
        kill(victim, who, moment, chance.uniform(0, longest), "rank", "--a", "Magnesium", "--kind", "gene")
        assert snapshot(victim) == before
    assert victim.rank("Magnesium", kind="gene").scored == expected
    assert victim.status()["hypotheses"] == len(expected) > 10
    for workspace in (victim, undisturbed):
        workspace.cypher("MATCH (run:KgRun) REMOVE run.created", write=True)


def test_a_load_that_cannot_write_its_files_ends_cleanly(victim, snapshot, tmp_path):
    before, file = snapshot(victim), write_articles(tmp_path / "more.xml", range(300, 900), 2025)
    ended = subprocess.run(
        [sys.executable, "-m", "kg", "--home", victim.home, "load", file],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
    )
    assert (ended.returncode, "Traceback" in ended.stderr, "disk space" in ended.stderr) == (1, False, True)
    assert snapshot(victim) == before


def test_a_load_ends_cleanly_when_neo4j_cannot_write_and_the_next_one_finishes(victim, undisturbed, snapshot, tmp_path):
    file = write_articles(tmp_path / "more.xml", range(100, 120), 2025)
    victim.database.server._process().rlimit(resource.RLIMIT_FSIZE, (4096, 4096))
    with pytest.raises(KgError, match="disk space"):
        victim.load([file])
    for workspace in (victim, undisturbed):
        workspace.load([file])
    assert snapshot(victim) == snapshot(undisturbed)


def test_two_loads_at_once_both_finish(victim, undisturbed, snapshot, tmp_path):
    files = [write_articles(tmp_path / f"{n}.xml", range(140 + 20 * n, 200 + 20 * n), 2026 + n) for n in (0, 1)]
    loads = [subprocess.Popen([sys.executable, "-m", "kg", "--home", victim.home, "load", file]) for file in files]
    undisturbed.load(files)
    assert [load.wait() for load in loads] == [0, 0]
    assert snapshot(victim) == snapshot(undisturbed)


def test_a_load_that_another_overtook_writes_nothing(undisturbed):
    graph = undisturbed.database.graph
    seen = read_state(graph)
    first = Claim(graph, seen, [])
    with pytest.raises(KgError, match="took over"):
        Claim(graph, seen, [])
    Claim(graph, read_state(graph), [])
    with pytest.raises(KgError, match="took over"):
        first.release([])
    with pytest.raises(KgError, match="interrupted"):
        undisturbed.find("Magnesium")


def test_a_load_whose_files_are_gone_can_be_abandoned(victim, snapshot, kg):
    before, graph = snapshot(victim), victim.database.graph
    Claim(graph, read_state(graph), [Source("gone", "gone.xml", "pubmed", "gone")])
    assert "--abandon" in kg(victim, "find", "Magnesium", succeeds=False).stderr
    kg(victim, "load", "--abandon")
    assert snapshot(victim) == before
