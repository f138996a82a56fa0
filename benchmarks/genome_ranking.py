"""Time the genome-wide ranking through the command line, beside the usual tools on the same regions.

Usage: python -m benchmarks.genome_ranking DATA

DATA holds mesh/, hgnc/hgnc_complete_set.txt.gz, hgnc/genes.txt, medline/dementia/ and medline/alzheimer/.
"""

import os
import re
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import tomotopy

from benchmarks.measuring import measured
from kg.discovery.shelf import Shelf
from kg.discovery.training import TRAINING_ARTICLES, trained_scorer
from kg.machine import cores
from kg.models import topics
from kg.progress import Reporter
from kg.server.jars import ensure_jars, jar_folder, locked_jars
from kg.workspace import Workspace
from tests.reference import network_metrics

PEER_TARGETS = ("CCR5", "APOE", "SIRT1")
HELD_OUT_SHARE = 0.1


def timed(label, home, *words):
    """Run kg, print its time and peak memory, and return its messages."""
    # An empty cache of compiled kernels, as after installing.
    environment = os.environ | {"NUMBA_CACHE_DIR": str(home / "numba")}
    seconds, gigabytes, said = measured([sys.executable, "-m", "kg", "--home", home, *words], environment)
    print(f"{label:<16}{seconds:7.1f} s {gigabytes:6.2f} GB", flush=True)
    return said


def perplexity(held_out, mixtures, probabilities):
    articles, tokens = held_out.nonzero()
    likelihoods = np.einsum("ik,ik->i", mixtures[articles], probabilities[tokens])
    return float(np.exp(-np.average(np.log(likelihoods), weights=held_out[articles, tokens])))


def fit_with_tomotopy(counts):
    """Mixtures and token probabilities, laid out as kg's are."""
    peer = tomotopy.LDAModel(k=topics.TOPICS, alpha=1, eta=0.01, seed=1)
    for row in counts.toarray().astype(int):
        peer.add_doc([str(token) for token in np.repeat(np.arange(len(row)), row)])
    peer.train(500, workers=1)
    probabilities = np.zeros((counts.shape[1], peer.k))
    probabilities[list(map(int, peer.used_vocabs))] = np.transpose([peer.get_topic_word_dist(k) for k in range(peer.k)])
    return np.array([document.get_topic_dist() for document in peer.docs]), probabilities


def compare_with_peers(workspace):
    """The peers' seconds for a pair on one core, and kg's perplexity as a share of tomotopy's."""
    state, literature, search = workspace.open_literature(None)
    scorer = trained_scorer(workspace.database, state.revision, literature)
    model = scorer.model
    a, *targets = (search.require(text).subject for text in ("HAND", *PEER_TARGETS))
    literature.fetch_subjects([a, *targets])
    plans = [planned.plan for planned in scorer.plan([(a, c) for c in targets])]
    sample = [row["key"] for row in literature.graph.read("train/sample", until=None, limit=TRAINING_ARTICLES)]
    articles = Shelf(literature, model).holding([np.array(sample), *(plan.region for plan in plans)])

    # The corpus's topics are fitted again, so that neither side has seen the held-out tokens.
    held_out = articles.tokens.copy()
    held_out.data = np.random.default_rng(1).binomial(held_out.data.astype(int), HELD_OUT_SHARE).astype(np.float32)
    seen = articles.tokens - held_out
    corpus = topics.fit_corpus(seen)
    seconds, ratios = [], []
    for plan in plans:
        rows = articles.rows(plan.region)
        rows = rows[seen[rows].sum(axis=1) > 0]
        ours = topics.fit_region(seen[rows], topics.infer_mixtures(seen[rows], corpus), corpus)
        started = time.perf_counter()
        mixtures, probabilities = fit_with_tomotopy(seen[rows][:, ours.tokens])
        network_metrics([*plan.ends, *(probabilities.T @ model.vectors[ours.tokens])])
        seconds.append(time.perf_counter() - started)
        test = held_out[rows][:, ours.tokens]
        ratios.append(perplexity(test, ours.mixtures, ours.probabilities) / perplexity(test, mixtures, probabilities))
    return np.mean(seconds), np.mean(ratios)


def main(data):
    os.environ.pop("NEO4J_URI", None)
    ensure_jars(locked_jars(), jar_folder(), Reporter())
    sources = ("mesh", "hgnc/hgnc_complete_set.txt.gz", "medline/dementia", "medline/alzheimer")
    ranking = ("rank", "--a", "HAND", "--targets", data / "hgnc/genes.txt", "--format", "csv")
    with TemporaryDirectory() as folder, Workspace(folder, managed=True) as workspace:
        try:
            timed("load", workspace.home, "load", *(data / source for source in sources))
            timed("first ranking", workspace.home, *ranking)
            said = timed("second ranking", workspace.home, *ranking)
            timed("find", workspace.home, "find", "HAND")
            timed("status", workspace.home, "status")
            timed("help", workspace.home, "--help")
            scored = re.search(r"Scored .* at ([\d,]+) a second.*", said)
            print(scored[0])
            seconds, perplexity_ratio = compare_with_peers(workspace)
            speed_ratio = int(scored[1].replace(",", "")) * seconds / cores()
            print(f"tomotopy and networkx: {seconds:.1f} s a pair a core. kg is {speed_ratio:.0f} times as fast.")
            print(f"kg's held-out perplexity is {perplexity_ratio:.2f} of tomotopy's (lower is better).")
        finally:
            workspace.database.close()
            workspace.database.server.stop()


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
