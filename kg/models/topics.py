"""Topic models, fitted by expectation-maximisation in a compiled loop.

A region's model starts from the model of the whole corpus and keeps it as a weak prior, so a few passes do.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy import sparse

TOPICS = 100
WIDTH = 112  # TOPICS padded with zeros to whole vector registers
ARTICLES_A_TOPIC = 5  # a small set of articles gets fewer topics
ARTICLE_PRIOR = 0.02  # pseudo-tokens of each topic in an article
TOKEN_PRIOR = 0.01  # pseudo-counts of each token in a topic of the corpus
CORPUS_PRIOR = 200.0  # pseudo-tokens of the corpus's topic in a region's topic
CORPUS_PASSES = 80
MIXTURE_PASSES = 15
REGION_PASSES = 3

Floats = NDArray[np.float32]
Ints = NDArray[np.int32]


class RegionTopics(NamedTuple):
    tokens: Ints  # the tokens that occur in the region
    probabilities: Floats  # tokens x topics; each column sums to 1
    mixtures: Floats  # articles x topics


def topic_count(articles: int) -> int:
    return int(np.clip(articles // ARTICLES_A_TOPIC, 2, TOPICS))


def fit_corpus(counts: sparse.csr_array) -> Floats:
    """Token probabilities (tokens x WIDTH) for a sample of the corpus."""
    articles, tokens = counts.shape
    used = (np.arange(WIDTH) < topic_count(articles)).astype(np.float32)
    mixtures = np.random.default_rng(1).gamma(0.3, size=(articles, WIDTH)).astype(np.float32) * used
    start = (counts.T @ mixtures + TOKEN_PRIOR) * used
    start = np.ascontiguousarray(start / np.maximum(start.sum(axis=0), 1e-30), np.float32)
    prior = np.full((tokens, WIDTH), TOKEN_PRIOR, np.float32)
    present, fitted = _fit(*_by_token(counts), mixtures, start, prior, 1.0, used, CORPUS_PASSES)
    start[present] = fitted
    return start


def infer_mixtures(counts: sparse.csr_array, corpus: Floats) -> Floats:
    """Each article's share of each corpus topic. An article's result does not depend on the others."""
    used = (corpus[0] > 0).astype(np.float32)
    mixtures = np.tile(used, (counts.shape[0], 1))
    _fit(*_by_token(counts), mixtures, corpus, corpus, np.inf, used, MIXTURE_PASSES)
    return mixtures


def fit_region(counts: sparse.csr_array, mixtures: Floats, corpus: Floats) -> RegionTopics:
    """Fit the region whose articles have these token counts and these mixtures of the corpus's topics."""
    mass = mixtures.sum(axis=0)
    wanted = min(topic_count(len(mixtures)), np.count_nonzero(mass))
    kept = np.sort(np.argsort(-mass, kind="stable")[:wanted])
    used = np.zeros(WIDTH, np.float32)
    used[kept] = 1
    mixtures = mixtures * used
    tokens, probabilities = _fit(*_by_token(counts), mixtures, corpus, corpus, CORPUS_PRIOR, used, REGION_PASSES)
    columns = slice(len(kept)) if kept[-1] == len(kept) - 1 else kept
    return RegionTopics(tokens, probabilities[:, columns], mixtures[:, columns])


def _by_token(counts: sparse.csr_array) -> tuple[Ints, Ints, Floats]:
    columns = counts.tocsc()
    return columns.indptr.astype(np.int32, copy=False), columns.indices.astype(np.int32, copy=False), columns.data


@njit(cache=True, nogil=True, fastmath={"reassoc", "contract", "arcp", "nsz"}, error_model="numpy")
def _fit(
    starts: Ints,
    articles: Ints,
    counts: Floats,
    mixtures: Floats,
    first_guess: Floats,
    prior: Floats,
    prior_weight: float,
    used: Floats,
    passes: int,
) -> tuple[Ints, Floats]:
    """Update `mixtures` in place, and return the tokens that occur with their probabilities.

    An infinite `prior_weight` holds the topics fixed. The loop goes token by token, so that the large table
    streams through once a pass while the articles' small one stays in the processor's cache.
    """
    present = np.flatnonzero(starts[1:] > starts[:-1]).astype(np.int32)
    learns = prior_weight < np.inf
    weight = np.float32(prior_weight)
    expected = np.empty((len(present) if learns else 0, WIDTH), np.float32)
    gained = np.empty((len(mixtures), WIDTH), np.float32)
    scales = np.ones(WIDTH, np.float32)
    totals = np.empty(WIDTH, np.float32)
    probability = np.empty(WIDTH, np.float32)
    demand = np.empty(WIDTH, np.float32)
    for number in range(passes):
        gained[:] = 0
        totals[:] = 1e-30
        for row in range(len(present)):
            token = np.uint32(present[row])
            known = expected[row] if learns and number else first_guess[token]
            for topic in range(WIDTH):
                probability[topic] = known[topic] * scales[topic]
                demand[topic] = 0
            for entry in range(starts[token], starts[token + 1]):
                holder = np.uint32(articles[entry])  # unsigned, which spares a check for negative indices
                likelihood = np.float32(1e-30)
                for topic in range(WIDTH):
                    likelihood += mixtures[holder, topic] * probability[topic]
                share = counts[entry] / likelihood
                for topic in range(WIDTH):
                    demand[topic] += share * mixtures[holder, topic]
                for topic in range(WIDTH):
                    gained[holder, topic] += share * probability[topic]
            if learns:
                for topic in range(WIDTH):
                    count = probability[topic] * demand[topic] + weight * prior[token, topic]
                    expected[row, topic] = count
                    totals[topic] += count
        if learns:
            for topic in range(WIDTH):
                scales[topic] = used[topic] / totals[topic]
        for article in range(len(mixtures)):
            total = np.float32(0)
            for topic in range(WIDTH):
                gained[article, topic] *= mixtures[article, topic]
                gained[article, topic] += np.float32(ARTICLE_PRIOR) * used[topic]
                total += gained[article, topic]
            for topic in range(WIDTH):
                mixtures[article, topic] = gained[article, topic] / total
    for row in range(len(expected)):
        for topic in range(WIDTH):
            expected[row, topic] *= scales[topic]
    return present, expected
