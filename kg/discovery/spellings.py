"""How the articles spell a concept, and in which sentences."""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from kg.discovery.sentences import Sentence, sentence_at
from kg.discovery.subjects import Subject
from kg.store.graph import Graph
from kg.text.mentions import article_text

COUNTED_ARTICLES = 200_000
READ_ARTICLES = 5_000


class Example(NamedTuple):
    article: str
    pmid: int | None
    year: int | None
    sentence: Sentence


@dataclass
class Spellings:
    subject: Subject
    examples: dict[str, list[Example]]  # commonest spelling first; one example an article, newest first
    articles: int = 0  # counted up to COUNTED_ARTICLES
    read: int = 0  # of those, the sample that the examples come from
    outside_text: int = 0  # of that sample, those with no match in the text, such as by MeSH indexing


def spellings_of(graph: Graph, subject: Subject, until: int | None) -> Spellings:
    found = Spellings(subject, {})
    examples: defaultdict[str, list[Example]] = defaultdict(list)
    for row in graph.stream("terms/spans", ids=subject.ids, until=until, limit=COUNTED_ARTICLES, sample=READ_ARTICLES):
        text = article_text(row["title"], row["abstract"])
        places: dict[str, tuple[int, int]] = {}
        for start, end in sorted(pair for spans in row["spans"] for pair in zip(spans[::2], spans[1::2], strict=True)):
            places.setdefault(text[start:end], (start, end))
        for spelling, place in places.items():
            examples[spelling].append(Example(row["id"], row["pmid"], row["year"], sentence_at(text, *place)))
        found.articles = row["articles"]
        found.read += 1
        found.outside_text += not places
    for spelling in sorted(examples, key=lambda spelling: (-len(examples[spelling]), spelling)):
        found.examples[spelling] = sorted(examples[spelling], key=lambda example: -(example.year or 0))
    return found
