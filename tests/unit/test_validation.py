from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from benchmarks.poly_multiple import authors_sets
from kg.discovery.learning import learning_cut
from kg.discovery.pair_sets import Source, Year, article_source
from kg.discovery.subjects import Subject
from kg.scoring.ranker import FORMULA, fit_weights, shipped
from kg.validation.curves import area, auc, precision, roc
from kg.validation.other_system import OtherSystem
from kg.validation.poly_fit import fit_polynomial, held_out
from loaders.files import InputError
from tests.support import shared, write

tied_scores = st.lists(st.integers(0, 5), min_size=1, max_size=12).map(lambda scores: np.array(scores, float))


@given(tied_scores, tied_scores)
def test_the_auc_and_its_curve_agree_with_scikit_learn(positives, negatives):
    expected = roc_auc_score([1] * len(positives) + [0] * len(negatives), [*positives, *negatives])
    false, true = roc(positives, negatives)
    assert auc(positives, negatives) == pytest.approx(expected) == np.trapezoid(true, false)


def test_the_interval_is_as_wide_as_the_auc_varies():
    random = np.random.default_rng(1)
    samples = [(random.normal(1, size=300), random.normal(size=300)) for _ in range(300)]
    found = area(*samples[0])
    assert found.low < found.auc < found.high
    assert found.high - found.low == pytest.approx(2 * 1.96 * np.std([auc(*sample) for sample in samples]), rel=0.15)


@given(st.lists(st.tuples(st.integers(0, 2), st.booleans()), min_size=1, max_size=5), st.integers(1, 6))
def test_precision_is_the_mean_over_all_orders_of_ties(rows, top):
    tops = [[true for _, true in sorted(order, key=lambda row: -row[0])[:top]] for order in permutations(rows)]
    assert precision(*map(np.array, zip(*rows, strict=True)), top) == pytest.approx(np.mean(tops))


def test_a_fit_to_noise_looks_good_only_on_its_own_rows():
    random = np.random.default_rng(1)
    cases = [random.random((2, 30, 6)) for _ in range(12)]
    own = [auc(*map(fit_polynomial(*case, samples=500), case)) for case in cases]
    assert np.mean(own) > 0.65
    assert np.mean([auc(*held_out(*case, samples=500)) for case in cases]) == pytest.approx(0.5, abs=0.07)


def test_the_fit_reaches_the_published_auc_on_the_authors_table():
    published, noise = authors_sets(shared("data/gold/moliere-metrics.csv.gz"))
    fitted = fit_polynomial(published, noise)
    assert auc(fitted(published), fitted(noise)) >= 0.834
    assert all(abs(fitted.coefficients) <= 1)
    assert all(abs(fitted.exponents - 2) <= 1)


def test_weights_are_never_negative_and_a_constant_signal_keeps_its_own():
    random = np.random.default_rng(1)
    signals = {name: random.normal(size=5_000) for name in FORMULA} | {"direct_link": np.zeros(5_000)}
    weights = fit_weights(signals, random.logistic(size=5_000) < signals["analogy"] - 0.5 * signals["trend"])
    assert (weights["analogy"], weights["trend"]) == (pytest.approx(1, abs=0.15), 0)
    assert weights["direct_link"] == FORMULA["direct_link"]


def test_the_shipped_weights_cover_the_signals():
    assert list(shipped().weights) == list(FORMULA)


def test_the_ranker_learns_at_a_cut_with_enough_on_both_sides():
    years = [Year(2000 + n, 100, 100 * (n < 9)) for n in range(12)]
    assert (learning_cut(years), learning_cut(years[:3]), learning_cut([Year(2000, 9_000, 0)])) == (2008, None, None)
    assert (article_source(years, 2004), article_source(years, 2008)) == (Source.INDEXING, Source.TEXT)


def test_another_systems_table(tmp_path):
    x, y, z = (Subject(f"MESH:D{n}", name, "Disease") for n, name in enumerate(("Gout", "Mumps", "Acne")))
    system = OtherSystem(write(tmp_path / "a.csv", "a;c;Rank\nMUMPS;mesh:d0;2,5\nGout;Acne;NA\n"))
    assert system.scores([(x, y), (x, z)]).tolist() == [-2.5, -np.inf]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,c\nx,y\n", "no column score"),
        ("a,c,score\nx,y,high\n", "line 2.*'high' is not a number"),
        ("a,c,score\nx,y,1\ny,x,2\n", "line 3.*line 2 gives this pair another score"),
    ],
)
def test_a_bad_table_of_scores_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        OtherSystem(write(tmp_path / "a.csv", text))
