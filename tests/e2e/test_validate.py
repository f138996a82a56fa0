import csv
import json
from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from kg.errors import KgError
from kg.scoring.measures import MEASURES
from kg.scoring.ranker import FORMULA, Ranker, fit_weights
from kg.validation.curves import auc
from kg.validation.run import validate
from tests.history import TREES, concepts, write_history
from tests.support import write

CUT, SIZE = 2015, 150


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    return write_history(tmp_path_factory.mktemp("history"))


@pytest.fixture(scope="module")
def workspace(new_managed, history):
    workspace = new_managed()
    workspace.load(history.sources)
    return workspace


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("out") / "validation"


@pytest.fixture(scope="module")
def validation(workspace, folder):
    return validate(workspace, CUT, size=SIZE, out=folder)


def ids(validation, name):
    return [(a.id, c.id) for a, c in validation.plan.sets[name]]


def row(validation, measure):
    return next(row for row in validation.rows if row["measure"] == measure)


def test_the_sets_are_what_the_protocol_says(validation, history):
    def having(pair):
        return [article for article in history.articles if set(pair) <= article.ids]

    early = [article for article in history.articles if article.year <= CUT]
    counts = Counter(concept for article in early for concept in article.ids)
    kinds = {concept.id: TREES[concept.tree[0]] for concept in concepts()}
    eligible = {concept.id for article in early for concept in article.indexed if concept.tree[0] != "E"}
    for name in validation.plan.sets:
        pairs = ids(validation, name)
        assert len(set(map(frozenset, pairs))) == len(pairs) >= (30 if "cited" in name else SIZE)
        assert all(a != c and {a, c} <= eligible for a, c in pairs)
        if name in ("published", "highly_cited"):
            assert all(min(article.year for article in having(pair)) > CUT for pair in pairs)
            assert all(any(set(pair) <= {x.id for x in each.indexed} for each in having(pair)) for pair in pairs)
        else:
            assert not any(map(having, pairs))
    for pair in ids(validation, "highly_cited"):
        assert min(having(pair), key=lambda article: (article.year, -article.citations)).citations > 100
    for (a, c), (kept, like) in zip(ids(validation, "published"), ids(validation, "matched"), strict=True):
        assert (kept, kinds[like]) == (a, kinds[c])
        assert abs(counts[like] - counts[c]) <= 0.2 * counts[c] + 1e-9


def test_the_learned_score_beats_popularity_which_fails_on_matched_pairs(validation):
    assert validation.ranker.origin.startswith("weights learned from your articles")
    score, popularity = row(validation, "score"), row(validation, "degree_product")
    assert popularity["auc_matched"] == pytest.approx(0.5, abs=0.04)
    assert score["matched_low"] > 0.7
    assert score["random_low"] > popularity["random_high"]
    assert score["precision_10"] > 2 * row(validation, "chance")["precision_10"]
    assert {each["measure"] for each in validation.rows} == {*MEASURES, "poly_multiple_fitted", "chance"}


def test_a_query_counts_all_its_new_candidates(validation, history):
    query = validation.queries[0]
    own = [article for article in history.articles if query.a.id in article.ids]
    known = {concept for article in own if article.year <= CUT for concept in article.ids}
    later = {concept.id for article in own if article.year > CUT for concept in article.indexed}
    new = {subject.id for subject in validation.plan.drawer.pool} - known
    assert dict(zip((c.id for c in query.candidates), query.came_true, strict=True)) == {c: c in later for c in new}


def test_shuffled_labels_give_an_auc_of_one_half(validation):
    random = np.random.default_rng(1)
    signals = {name: np.concatenate([*validation.values[name].values()]) for name in FORMULA}
    count = len(signals["support"])
    areas = []
    for _ in range(20):
        labels, is_seen = random.permutation(count) < count / 3, random.random(count) < 0.5
        weights = fit_weights({name: values[is_seen] for name, values in signals.items()}, labels[is_seen])
        scores = Ranker(weights, "").scores(signals)
        areas.append(auc(scores[~is_seen & labels], scores[~is_seen & ~labels]))
    assert np.mean(areas) == pytest.approx(0.5, abs=0.025)


def test_its_scores_are_those_of_a_graph_that_ends_at_the_cut(validation, new_external, tmp_path):
    other = new_external()
    other.load(write_history(tmp_path, until=CUT).sources)
    rows = validation.measure_rows[::10]
    ranking = other.rank(pairs=write(tmp_path / "pairs.csv", "a,c\n" + "".join(f"{r['a']},{r['c']}\n" for r in rows)))
    assert ranking.ranker == validation.ranker.origin
    assert {each["status"] for each in ranking.rows} == {"new"}
    assert {(r["a"], r["c"]): [r[name] for name in MEASURES] for r in ranking.rows} == {
        (r["a"], r["c"]): [r[name] for name in MEASURES] for r in rows
    }


def test_another_system_is_scored_on_the_written_pairs(workspace, validation, folder, kg, tmp_path):
    assert "data:image/png" in (folder / "summary.html").read_text()
    rows = list(csv.DictReader((folder / "measures.csv").read_text().splitlines()))
    theirs = write(
        tmp_path / "theirs.csv", "C;A;Score\n" + "".join(f"{r['a_name']};{r['c']};{r['csim']}\n" for r in rows)
    )
    words = ("validate", "--cut", CUT, "--size", SIZE, "--quick", "--scores", theirs, "--format", "json")
    table = {each["measure"]: each for each in json.loads(kg(workspace, *words).stdout)}
    assert table["other_system"] | {"measure": "csim"} == pytest.approx(row(validation, "csim"), abs=2e-4)
    assert table["score"] == row(validation, "score")
    with pytest.raises(KgError, match=r"scores only \d+ of"):
        validate(workspace, CUT, size=SIZE, scores=theirs, seed=2)


def test_predications_give_the_pairs_where_they_are_loaded(new_external, history, tmp_path):
    claims = [(each, *each.indexed[:2]) for each in history.articles if len(each.indexed) > 1]
    lines = (f"{each.pmid}\tassociate\tChemical|{x.id}\tDisease|{y.id}\n" for each, x, y in claims)
    other = new_external()
    other.load([*history.sources, write(tmp_path / "relation2pubtator3", "".join(lines))])
    validation = validate(other, CUT, size=40, quick=True)
    early, later = ({frozenset((x.id, y.id)) for each, x, y in claims if (each.year > CUT) == side} for side in (0, 1))
    assert "Pairs, from the predications: 40 published" in validation.summary[1]
    assert set(map(frozenset, ids(validation, "published"))) <= later - early
    assert not set(map(frozenset, ids(validation, "matched"))) & (later | early)


def test_lenient_pairs_may_have_met_in_text(workspace, history):
    lenient = validate(workspace, CUT, size=SIZE, lenient=True, quick=True)
    early = [article for article in history.articles if article.year <= CUT]
    in_text = {frozenset(pair) for article in early for pair in combinations(article.ids, 2)}
    indexed = {frozenset((x.id, y.id)) for article in early for x, y in combinations(article.indexed, 2)}
    published = set(map(frozenset, ids(lenient, "published")))
    assert published & in_text
    assert not published & indexed


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cut": 2020}, "No loaded article is dated after 2020. Choose a --cut from 2001 to 2019"),
        ({"cut": 1990}, "No loaded article is dated up to 1990"),
        ({"cut": 15}, "--cut 15 is not a year"),
        ({"cut": CUT, "source": "predications"}, "The graph has no predications"),
        ({"cut": CUT, "size": 5}, "--size must be from 30"),
    ],
)
def test_what_is_missing_is_said(workspace, options, message):
    with pytest.raises(KgError, match=message):
        validate(workspace, **options)


def test_too_few_articles_and_a_users_own_file_are_refused(new_external, tmp_path):
    other = new_external()
    other.load([write(tmp_path / "a.csv", "id,title,year\n1,A blue moon (BM),\n")])
    with pytest.raises(KgError, match="1 article with no year"):
        validate(other, CUT)
    other.load([write(tmp_path / "b.csv", "id,title,year\n2,A red sun (RS),2001\n3,Rain,2019\n")])
    with pytest.raises(KgError, match=r"only 0 pairs .* 1 article up to 2015 and 1 later"):
        validate(other, CUT)
    with pytest.raises(KgError, match="would overwrite"):
        validate(other, CUT, out=write(tmp_path / "pairs.csv", "mine").parent)
