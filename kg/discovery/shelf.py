"""Articles fetched from the graph and encoded for scoring, each one once."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from kg.discovery.literature import Keys, Literature, shared
from kg.machine import chunks
from kg.models.corpus_model import CorpusModel
from kg.models.sparse_rows import count_matrix
from kg.models.tokens import TaggedText, concept_token
from kg.models.topics import infer_mixtures
from kg.scoring.batch import Articles
from kg.text.mentions import article_text
from loaders.records import is_descriptor

ARTICLES_A_QUERY = 2_000
KEPT_ARTICLES = 300_000  # about 400 MB


class Fetcher:
    def __init__(self, literature: Literature) -> None:
        self._literature = literature
        self.tokens: dict[str, str] = {}  # by concept id

    def articles(self, keys: Sequence[int]) -> Iterator[tuple[TaggedText, list[str]]]:
        """Each article's text, and its MeSH terms: its indexing or, if it has none, those in its text."""
        facts = self._literature.facts
        for some in chunks(keys, ARTICLES_A_QUERY):
            rows = {row[0]: tuple(row) for row in self._literature.graph.stream("rank/articles", keys=some)}
            unseen = {mention[0] for row in rows.values() for mention in row[3]} - self.tokens.keys()
            self._literature.fetch_facts(unseen)
            for concept in unseen:
                self.tokens[concept] = "" if facts[concept].gene else concept_token(concept, facts[concept].name)
            for key in some:
                _, title, abstract, mentions = rows[key]
                concepts = [(token, spans or ()) for concept, _, spans in mentions if (token := self.tokens[concept])]
                descriptors = [(concept, indexed) for concept, indexed, _ in mentions if is_descriptor(concept)]
                terms = [concept for concept, indexed in descriptors if indexed] or [
                    concept for concept, _ in descriptors
                ]
                yield TaggedText(key, article_text(title, abstract), concepts), terms


class Shelf:
    def __init__(self, literature: Literature, model: CorpusModel) -> None:
        self._fetcher = Fetcher(literature)
        self._model = model
        self._articles = self._encode([])

    def holding(self, wanted: Sequence[Keys]) -> Articles:
        """Encoded articles that include all the wanted ones. The result never changes afterwards."""
        keys = np.unique(np.concatenate(wanted))
        held = self._articles
        missing = np.setdiff1d(keys, held.keys, assume_unique=True)
        if len(missing):
            if len(held.keys) + len(missing) > KEPT_ARTICLES:
                held = _take(held, held.rows(shared(keys, held.keys)))
            parts = [held, *(self._encode(some) for some in chunks(missing.tolist(), ARTICLES_A_QUERY))]
            joined = Articles(
                np.concatenate([part.keys for part in parts]),
                sparse.vstack([part.tokens for part in parts], format="csr"),
                np.vstack([part.mixtures for part in parts]),
                sparse.vstack([part.descriptors for part in parts], format="csr"),
            )
            self._articles = _take(joined, np.argsort(joined.keys, kind="stable"))
        return self._articles

    def _encode(self, keys: Sequence[int]) -> Articles:
        fetched = list(self._fetcher.articles(keys))
        tokens = self._model.count_tokens(text for text, _ in fetched)
        rows = self._model.descriptor_rows
        descriptors = count_matrix(([rows[t] for t in terms if t in rows] for _, terms in fetched), len(rows))
        return Articles(np.array(keys, np.int64), tokens, infer_mixtures(tokens, self._model.topics), descriptors)


def _take(articles: Articles, rows: Keys) -> Articles:
    return Articles._make(part[rows] for part in articles)
