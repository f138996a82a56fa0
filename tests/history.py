"""A made-up literature of twenty years, in which concepts of one field tend to meet."""

import random
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tests.support import pubmed_article, write, write_pubmed

FIELDS, CONCEPTS_A_FIELD, ARTICLES = 8, 40, 1_400
TREES = {"C": "Disease", "D": "Chemical", "A": "Anatomy", "E": "Other"}


class Concept(NamedTuple):
    ui: str
    name: str
    tree: str

    @property
    def id(self):
        return f"MESH:{self.ui}"


class Article(NamedTuple):
    pmid: int
    year: int
    indexed: list[Concept]
    passing: Concept  # only the text has it
    citations: int

    @property
    def ids(self):
        return {concept.id for concept in (*self.indexed, self.passing)}


class History(NamedTuple):
    sources: list[Path]
    articles: list[Article]


@cache
def concepts():
    def name(number):
        return "".join(("ba", "ko", "mu", "zi", "te", "ra", "fo")[number // 7**place % 7] for place in range(3)) + "xen"

    numbers = [(field, n, field * CONCEPTS_A_FIELD + n) for field in range(FIELDS) for n in range(CONCEPTS_A_FIELD)]
    return [
        Concept(f"D{910_000 + number}", name(number).title(), f"{'CDACDACDAE'[n % 10]}99.{field:03}.{n:03}")
        for field, n, number in numbers
    ]


def write_history(folder, until=2020):
    chance, articles = random.Random(1), []
    weights = [1 / (n + 3) for n in range(CONCEPTS_A_FIELD)]
    for pmid in range(1, ARTICLES + 1):
        home = chance.randrange(FIELDS)
        fields = [home if chance.random() < 0.8 else (home + chance.choice((1, -1))) % FIELDS for _ in range(5)]
        *indexed, passing = (
            concepts()[field * CONCEPTS_A_FIELD + chance.choices(range(CONCEPTS_A_FIELD), weights)[0]]
            for field in fields
        )
        articles.append(
            Article(pmid, chance.randint(2001, 2020), sorted(set(indexed)), passing, chance.randint(0, 160))
        )
    articles = [article for article in articles if article.year <= until]
    descriptors = "".join(
        f"<DescriptorRecord><DescriptorUI>{ui}</DescriptorUI><DescriptorName><String>{name}</String></DescriptorName>"
        f"<TreeNumberList><TreeNumber>{tree}</TreeNumber></TreeNumberList></DescriptorRecord>\n"
        for ui, name, tree in concepts()
    )
    cited = "".join(f"{each.pmid},{each.year},{each.citations}\n" for each in articles)
    sources = [
        write(folder / "descriptors.xml", f"<DescriptorRecordSet>\n{descriptors}</DescriptorRecordSet>"),
        write_pubmed(folder / "articles.xml", map(_record, articles)),
        write(folder / "icite.csv", f"pmid,year,citation_count\n{cited}"),
    ]
    return History(sources, articles)


def _record(article):
    # Later authors define the term that earlier ones only write out, which an early score must not know.
    term = "slow wave tide" + " (SWT)" * (article.year > 2016)
    abstract = f"We saw {article.passing.name.lower()} in the {term if article.pmid % 5 == 0 else 'sample'}."
    headings = [(concept.ui, concept.name) for concept in article.indexed]
    return pubmed_article(article.pmid, f"On {article.indexed[0].name}", abstract, article.year, headings=headings)
