"""The figures of docs/examples.md and docs/discovery.md.

Usage: python -m benchmarks.discovery DATA FOLDER [examples] [later] [speed]

DATA holds mesh/, umls/, hgnc/ and medline/. The workspaces are kept in FOLDER, so a second run loads nothing.
"""

import random
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from sklearn.metrics import roc_auc_score

from kg.discovery.path_options import PATH_MEASURES
from kg.workspace import Workspace

MESH = "mesh/desc2024.xml.gz"
SOURCES = {
    "raynaud": [MESH, "medline/raynaud"],
    "vascular": [MESH, "medline/vascular"],
    "alzheimer": [MESH, "medline/alzheimer"],
    "all": ["mesh", "hgnc/hgnc_complete_set.txt.gz", "umls", "medline"],
}
EXAMPLES = [
    ("raynaud", 1985, "Fish Oils", "Raynaud Disease", "disease", ["Blood Viscosity", "Platelet Aggregation"]),
    ("vascular", 1987, "Migraine Disorders", "Magnesium", "chemical", ["Serotonin", "Cortical Spreading Depression"]),
]
CUTS = {"vascular": 1982, "alzheimer": 2012}
STARTS = 20
COMMANDS = [
    ("paths", "--a", "Fish Oils", "--c", "Raynaud Disease", "--until", "1985"),
    ("paths", "--a", "Alzheimer Disease", "--c", "Magnesium"),
    ("paths", "--a", "Alzheimer Disease", "--c", "APOE", "--format", "csv"),
    ("paths", "--a", "Alzheimer Disease"),
    ("paths", "--a", "Alzheimer Disease", "--per-c"),
    ("paths", "--a", "Alzheimer Disease", "--format", "csv"),
    ("explain", "--a", "HAND", "--c", "CCR5", "--format", "html"),
    ("explain", "--a", "Alzheimer Disease", "--c", "APOE", "--format", "html"),
]
REPEATS = 5


@contextmanager
def loaded(name):
    with Workspace(folder / name, managed=True) as workspace:
        try:
            if not workspace.state().loaded:
                workspace.load([data / source for source in SOURCES[name]])
            yield workspace
        finally:
            workspace.database.close()
            workspace.database.server.stop()


def place(table, column, name):
    """A tie counts as the mean of its best and worst rank."""
    value = next((row[table.by] for row in table.rows if row[column] == name), None)
    ranks = [row["rank"] for row in table.rows if row[table.by] == value]
    return f"{statistics.mean(ranks):g}" if ranks else "none"


def examples():
    for own, until, a, c, kind, terms in EXAMPLES:
        for name in (own, "all"):
            with loaded(name) as workspace:
                closed = [workspace.paths(a, c, by=by, until=until) for by in PATH_MEASURES]
                opened = [workspace.paths(a, by=by, until=until, c_kinds=[kind], per_c=True) for by in PATH_MEASURES]
            print(f"{name}: {' | '.join(PATH_MEASURES)} | of")
            for tables, column, term in [*((closed, "b_name", term) for term in terms), (opened, "c_name", c)]:
                print(f"| {term} | {' | '.join(place(table, column, term) for table in tables)} | {tables[0].total} |")


def later():
    """How well open discovery up to a cut foresees the Cs that articles join to A after it."""
    starts = """
        MATCH (c:Concept) WHERE c.kind IN ['Disease', 'Chemical'] AND 40 <= c.articles < 1000 AND c.years[4] <= $cut
        RETURN c.id AS id ORDER BY id"""
    joined = (
        "MATCH (:Concept {id: $a})<-[:MENTIONS]-(x)-[:MENTIONS]->(c) WHERE x.year > $cut RETURN DISTINCT c.id AS id"
    )
    for name, cut in CUTS.items():
        results = {measure: [] for measure in (*PATH_MEASURES, "c_articles", "chance")}
        with loaded(name) as workspace:
            ids = [row["id"] for row in workspace.cypher(starts, {"cut": cut})[1]]
            for a in random.Random(2).sample(ids, STARTS):
                rows = sorted(workspace.paths(a, until=cut, per_c=True).rows, key=lambda row: row["c"])
                found = {row["id"] for row in workspace.cypher(joined, {"a": a, "cut": cut})[1]}
                came_true = np.array([row["c"] in found for row in rows])
                for measure in (*PATH_MEASURES, "c_articles") if came_true.any() else ():
                    values = np.array([row[measure] for row in rows])
                    best = np.argsort(-values, kind="stable")[:20]
                    results[measure].append((roc_auc_score(came_true, values), came_true[best].mean()))
                results["chance"].append((0.5, came_true.mean()))
        print(f"{name}, cut {cut}: ROC area, and the share of the top 20 that came true")
        for measure, figures in results.items():
            print("| {} | {:.2f} | {:.0%} |".format(measure, *np.mean(figures, axis=0)))


def speed():
    with loaded("all") as workspace:
        for words in COMMANDS:
            command = [sys.executable, "-m", "kg", "--home", workspace.home, *words]
            seconds = []
            for _ in range(1 + REPEATS):
                started = time.perf_counter()
                subprocess.run(command, check=True, capture_output=True)
                seconds.append(time.perf_counter() - started)
            print(
                f"{statistics.median(seconds[1:]):5.1f} s (first {seconds[0]:5.1f})  kg {' '.join(words)}", flush=True
            )


if __name__ == "__main__":
    data, folder = map(Path, sys.argv[1:3])
    parts = {"examples": examples, "later": later, "speed": speed}
    for part in sys.argv[3:] or parts:
        parts[part]()
