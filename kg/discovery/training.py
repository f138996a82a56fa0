"""The models of the visible articles: from the cache, or fitted now."""

import json
from pathlib import Path

from threadpoolctl import threadpool_limits

from kg.cache import cached_folder, digest
from kg.database import Database
from kg.discovery.learning import choose_ranker
from kg.discovery.literature import Literature
from kg.discovery.profiler import SPACE_ARTICLES, Profiler, concept_space
from kg.discovery.scorer import Scorer
from kg.discovery.shelf import Fetcher
from kg.discovery.subjects import Subject
from kg.models.concept_space import ConceptSpace
from kg.models.corpus_model import MODEL_VERSION, CorpusModel, Descriptor, train
from kg.progress import counted
from kg.scoring.measures import POLY_TERMS
from kg.scoring.ranker import FORMULA, Ranker, shipped
from kg.store.state import read_state
from kg.store.tables import stable_key

TRAINING_ARTICLES = 20_000
SCALE_PAIRS = 100
KEPT_MODELS = 6


def trained_scorer(database: Database, revision: str, literature: Literature) -> Scorer:
    profiler, ranker = trained_ranker(database, revision, literature)
    return Scorer(literature, _corpus_model(database, revision, literature, profiler), profiler, ranker)


def trained_ranker(database: Database, revision: str, literature: Literature) -> tuple[Profiler, Ranker]:
    """All that `score` needs. It takes seconds, where the other measures' models take a minute."""

    def fit(folder: Path) -> None:
        with database.reporter.step("Learning which concepts meet (cached afterwards)"), threadpool_limits(1):
            ranker = choose_ranker(literature)
            concept_space(literature).save(folder)
        read_state(database.graph).require_revision(revision)
        (folder / "ranker.json").write_text(json.dumps(ranker))

    key = digest(revision, literature.until, SPACE_ARTICLES, MODEL_VERSION, FORMULA, shipped())
    folder = cached_folder(database.home / "cache" / "rankers", key, fit, KEPT_MODELS)
    return Profiler(literature, ConceptSpace.load(folder)), Ranker(*json.loads((folder / "ranker.json").read_text()))


def _corpus_model(database: Database, revision: str, literature: Literature, profiler: Profiler) -> CorpusModel:
    def fit(folder: Path) -> None:
        rows = database.graph.read("train/sample", until=literature.until, limit=TRAINING_ARTICLES)
        description = f"Learning phrases, vectors and topics from {counted(len(rows), 'article')} (cached afterwards)"
        with database.reporter.step(description), threadpool_limits(1):
            model = _train(literature, [row["key"] for row in rows])
            model.scales = _scales(literature, model, profiler)
        read_state(database.graph).require_revision(revision)
        model.save(folder)

    key = digest(revision, literature.until, TRAINING_ARTICLES, MODEL_VERSION)
    return CorpusModel.load(cached_folder(database.home / "cache" / "models", key, fit, KEPT_MODELS))


def _train(literature: Literature, keys: list[int]) -> CorpusModel:
    fetcher = Fetcher(literature)
    sample = [text for text, _ in fetcher.articles(keys)]
    trees = sorted(map(tuple, literature.graph.read("train/descriptors")))
    literature.fetch_facts(concept for concept, _ in trees)
    descriptors = [Descriptor(concept, numbers, literature.facts[concept].articles) for concept, numbers in trees]
    concept_ids = {token: concept for concept, token in sorted(fetcher.tokens.items(), reverse=True)}
    visible = literature.graph.read("train/visible", until=literature.until)[0]["visible"]
    return train(sample, concept_ids, descriptors, visible)


def _scales(literature: Literature, model: CorpusModel, profiler: Profiler) -> dict[str, float]:
    """The largest value of each term of poly_multiple over a fixed sample of pairs."""
    ids = sorted(model.token_concepts.values(), key=stable_key)[: SCALE_PAIRS + 10]
    literature.fetch_facts(ids)
    subjects = [Subject(concept, literature.facts[concept].name, literature.facts[concept].kind) for concept in ids]
    literature.fetch_subjects(subjects)
    starts, targets = subjects[: 1 + len(subjects) // 12], subjects[1 + len(subjects) // 12 :]
    pairs = [(starts[number % len(starts)], target) for number, target in enumerate(targets)]
    scored = [each.measures for each in Scorer(literature, model, profiler, Ranker(FORMULA, "")).score(pairs)]
    return {
        name: max([measures[name] for measures in scored if measures[name] > 0], default=1.0) for name in POLY_TERMS
    }
