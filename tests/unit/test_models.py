import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg.cache import cached_folder
from kg.discovery.literature import shared
from kg.discovery.regions import REGION_ARTICLES, region, widened
from kg.models import topics
from kg.models.sparse_rows import count_matrix
from kg.models.tokens import TaggedText, learn_phrases, plain_tokens, with_phrases
from tests.reference import em_pass


def two_themes(seed):
    """Even articles use tokens 0 to 9, and odd ones 10 to 19."""
    random = np.random.default_rng(seed)
    return count_matrix([list(random.integers(0, 10, 12) + 10 * (n % 2)) for n in range(40)], 20)


@pytest.mark.parametrize("seed", range(3))
def test_the_topic_kernel_agrees_with_plain_em(seed):
    counts = two_themes(seed)
    corpus = topics.fit_corpus(counts)
    used = slice(topics.topic_count(40))
    mixtures = np.ones((40, used.stop))
    for _ in range(topics.MIXTURE_PASSES):
        mixtures, _ = em_pass(counts.toarray(), mixtures, corpus[:, used], topics.ARTICLE_PRIOR, corpus[:, used])
    inferred = topics.infer_mixtures(counts, corpus)
    assert inferred[:, used] == pytest.approx(mixtures, abs=1e-4)

    probabilities, prior = corpus[:, used], topics.CORPUS_PRIOR * corpus[:, used]
    for _ in range(topics.REGION_PASSES):
        mixtures, probabilities = em_pass(counts.toarray(), mixtures, probabilities, topics.ARTICLE_PRIOR, prior)
    assert topics.fit_region(counts, inferred, corpus).probabilities == pytest.approx(probabilities, abs=1e-4)


def test_topics_separate_themes_and_a_small_region_gets_fewer():
    counts = two_themes(0)
    corpus = topics.fit_corpus(counts)
    first_theme = corpus[:10, : topics.topic_count(40)].sum(axis=0)
    assert np.all((first_theme < 0.05) | (first_theme > 0.95))
    even = counts[np.arange(0, 30, 2)]
    fitted = topics.fit_region(even, topics.infer_mixtures(even, corpus), corpus)
    assert fitted.tokens.tolist() == list(range(10))
    assert fitted.probabilities.sum(axis=0) == pytest.approx([1, 1, 1])


def test_an_articles_mixture_does_not_depend_on_its_batch():
    counts = two_themes(1)
    corpus = topics.fit_corpus(counts)
    assert np.array_equal(topics.infer_mixtures(counts, corpus)[[7]], topics.infer_mixtures(counts[[7]], corpus))


def test_a_concept_is_one_token_and_phrases_join_words():
    concepts = [("@fish_oil", [0, 8]), ("@diet", [])]
    tokens = plain_tokens(TaggedText(1, "Fish oil eased the cold spells, 12 times.", concepts))
    phrases = learn_phrases([["cold", "spells", "", "eased"]] * 20 + [["@fish_oil", "eased"]] * 20)
    assert with_phrases(tokens, phrases) == ["@fish_oil", "eased", "cold_spells", "times", "@diet"]


keys = st.sets(st.integers(0, 40)).map(lambda values: np.array(sorted(values), np.int64))


@given(keys, keys)
def test_shared_keys_are_the_intersection(first, second):
    assert shared(first, second).tolist() == sorted(set(first) & set(second))


def test_a_hub_does_not_crowd_a_region():
    hub, rare, linking = np.arange(10_000), np.arange(20_000, 20_005), np.arange(30_000, 30_100)
    chosen = region([hub, rare], [linking])
    assert len(chosen) == REGION_ARTICLES
    assert {*rare, *linking} <= set(chosen)
    assert set(linking) <= set(widened(linking, [hub] * 30))


def test_a_damaged_cache_is_built_again(tmp_path):
    built = []

    def build(folder):
        built.append(folder.name)
        (folder / "file").write_text("whole")

    cached_folder(tmp_path, "a", build, keep=1)
    (cached_folder(tmp_path, "a", build, keep=1) / "file").write_text("cut")
    assert (cached_folder(tmp_path, "a", build, keep=1) / "file").read_text() == "whole"
    assert built == ["a", "a"]
