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
    random = np.random.default_rng(1)
    mixtures = random.gamma(0.3, size=(articles, WIDTH)).astype(np.float32) * used
    expected = np.ascontiguousarray(counts.T @ mixtures)
    for _ in range(CORPUS_PASSES):
        probabilities = _normalised(expected + TOKEN_PRIOR * used)
        expected = np.zeros((tokens, WIDTH), np.float32)
        _pass(*_arrays(counts), probabilities, mixtures, ARTICLE_PRIOR * used, expected)
    return _normalised(expected + TOKEN_PRIOR * used)


def infer_mixtures(counts: sparse.csr_array, probabilities: Floats) -> Floats:
    """Each article's share of each corpus topic. An article's result does not depend on the others."""
    used = (probabilities[0] > 0).astype(np.float32)
    mixtures = np.tile(used, (counts.shape[0], 1))
    for _ in range(MIXTURE_PASSES):
        _pass(
            *_arrays(counts), probabilities, mixtures, ARTICLE_PRIOR * used, np.zeros((0, WIDTH), np.float32)
        )
    return mixtures


def fit_region(counts: sparse.csr_array, mixtures: Floats, corpus: Floats) -> RegionTopics:
    """Fit the region whose articles have these token counts and these mixtures of the corpus's topics."""
    mass = mixtures.sum(axis=0)
    kept = np.sort(
        np.argsort(-mass, kind="stable")[: min(topic_count(len(mixtures)), np.count_nonzero(mass))]
    )
    used = np.zeros(WIDTH, np.float32)
    used[kept] = 1
    tokens, probabilities, mixtures = _fit_region(*_arrays(counts), mixtures * used, corpus, used)
    columns = slice(len(kept)) if kept[-1] == len(kept) - 1 else kept
    return RegionTopics(tokens, probabilities[:, columns], mixtures[:, columns])


def _arrays(counts: sparse.csr_array) -> tuple[NDArray[np.int64], Ints, Floats]:
    return counts.indptr.astype(np.int64), counts.indices.astype(np.int32, copy=False), counts.data


def _normalised(expected: Floats) -> Floats:
    return (expected / np.maximum(expected.sum(axis=0), 1e-30)).astype(np.float32)


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _pass(
    starts: NDArray[np.int64],
    tokens: Ints,
    counts: Floats,
    probabilities: Floats,
    mixtures: Floats,
    prior: Floats,
    expected: Floats,
) -> None:
    """Update `mixtures` in place, and add each token's expected topic counts to `expected` unless it is empty."""
    mixture = np.empty(WIDTH, np.float32)
    gained = np.empty(WIDTH, np.float32)
    for article in range(len(mixtures)):
        for topic in range(WIDTH):
            mixture[topic] = mixtures[article, topic]
            gained[topic] = prior[topic]
        for entry in range(starts[article], starts[article + 1]):
            token = np.uint32(tokens[entry])
            likelihood = np.float32(1e-30)
            for topic in range(WIDTH):
                likelihood += mixture[topic] * probabilities[token, topic]
            scale = counts[entry] / likelihood
            for topic in range(WIDTH):
                gained[topic] += scale * mixture[topic] * probabilities[token, topic]
            if len(expected):
                for topic in range(WIDTH):
                    expected[token, topic] += scale * mixture[topic] * probabilities[token, topic]
        total = gained.sum()
        for topic in range(WIDTH):
            mixtures[article, topic] = gained[topic] / total


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _fit_region(
    starts: NDArray[np.int64], tokens: Ints, counts: Floats, mixtures: Floats, corpus: Floats, used: Floats
) -> tuple[Ints, Floats, Floats]:
    position = np.zeros(len(corpus), np.int32)
    for token in tokens:
        position[token] = 1
    present = np.empty(position.sum(), np.int32)
    found = 0
    for token in range(len(corpus)):
        if position[token]:
            present[found], position[token] = token, found
            found += 1
    local_tokens = np.empty_like(tokens)
    for entry in range(len(tokens)):
        local_tokens[entry] = position[tokens[entry]]

    probabilities = np.empty((found, WIDTH), np.float32)
    expected = np.empty((found, WIDTH), np.float32)
    for row in range(found):
        for topic in range(WIDTH):
            probabilities[row, topic] = corpus[present[row], topic]
    prior = np.float32(ARTICLE_PRIOR) * used
    for _ in range(REGION_PASSES):
        for row in range(found):
            for topic in range(WIDTH):
                expected[row, topic] = np.float32(CORPUS_PRIOR) * corpus[present[row], topic]
        _pass(starts, local_tokens, counts, probabilities, mixtures, prior, expected)
        totals = np.full(WIDTH, 1e-30, np.float32)
        for row in range(found):
            for topic in range(WIDTH):
                totals[topic] += expected[row, topic]
        scales = used / totals
        for row in range(found):
            for topic in range(WIDTH):
                probabilities[row, topic] = expected[row, topic] * scales[topic]
    return present, probabilities, mixtures
