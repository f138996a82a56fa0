"""How right and how fast the tagger is, beside a plain dictionary of the same names.

Usage: python -m benchmarks.tagging DATA

DATA holds mesh/, hgnc/hgnc_complete_set.txt.gz, medline/dementia/, and BC5CDR and BioRED in gold/.
"""

import gc
import gzip
import re
import sys
import time
from collections import Counter
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from kg.text import abbreviations, meanings, scanner
from kg.text.gene_products import genes_of_products
from kg.text.lexicon import Lexicon
from kg.text.lexicon_builder import build_lexicon
from kg.text.mentions import Mention, Tagged, Target, article_text
from kg.text.tagger import Tagger
from loaders.records import Kind
from loaders.sources import find_sources, read_batches

PASSES = 5
SELDOM_GENES = ("CA1", "CA3", "SDS", "PDC", "GSS", "PML", "Tat", "Env")


class Label(NamedTuple):
    start: int
    end: int
    type: str
    ids: list[str]


class Document(NamedTuple):
    pmid: int
    title: str
    abstract: str
    labels: list[Label]


class Dictionary:
    """The longest run of words that is a name: in any letter case, or as listed for a gene."""

    def __init__(self, concepts):
        self._names, self._beginnings = {}, set()
        for concept in sorted(concepts, key=lambda concept: not concept.tree_numbers):
            for name in (concept.name, *concept.synonyms):
                parts = tuple(re.findall(r"\w+", name.lower()))
                if len(name) > 3 or (concept.kind == Kind.GENE and len(name) > 2):
                    self._names.setdefault(parts, (Target(concept.id, concept.kind), name))
                    self._beginnings.update(parts[:length] for length in range(1, len(parts) + 1))

    def tag(self, title, abstract, headings):
        text = article_text(title, abstract)
        found = list(re.finditer(r"\w+", text))
        parts = tuple(word[0].lower() for word in found)
        mentions, first = {}, 0
        while first < len(parts):
            last, best = first + 1, None
            while last <= len(parts) and parts[first:last] in self._beginnings:
                best = last if parts[first:last] in self._names else best
                last += 1
            if best:
                target, name = self._names[parts[first:best]]
                start, end = found[first].start(), found[best - 1].end()
                if target.kind != Kind.GENE or text[start:end] == name:
                    mentions.setdefault(target.id, Mention(target)).spans += (start, end)
            first = best or first + 1
        return Tagged(list(mentions.values()), [])


def records(*paths):
    return (batch for source in find_sources(paths).formats.items() for batch in read_batches(*source))


def documents(path):
    with gzip.open(path, "rt", encoding="utf-8") as file:
        for block in file.read().strip().split("\n\n"):
            title, abstract, *lines = block.split("\n")
            rows = [row for line in lines if (row := line.split("\t"))[1].isdigit()]
            labels = [Label(int(row[1]), int(row[2]), row[4], re.split("[|,]", row[5])) for row in rows]
            pmid, _, title = title.split("|", 2)
            yield Document(int(pmid), title, abstract.split("|", 2)[2], labels)


def spans(mention):
    return zip(mention.spans[::2], mention.spans[1::2], strict=True)


def concept_scores(tagger, gold, kind):
    """Precision and recall of each document's concepts of one kind. One that has no MeSH id counts as wrong."""
    right = found = wanted = 0
    for _, title, abstract, labels in gold:
        expected = {f"MESH:{ui}" for label in labels if label.type == kind for ui in label.ids if ui != "-1"}
        tagged = {m.target.id for m in tagger.tag(title, abstract, []).mentions if m.target.kind == kind}
        right, found, wanted = right + len(expected & tagged), found + len(tagged), wanted + len(expected)
    return right / found, right / wanted


def gene_scores(tagger, gold):
    """The share of gene mentions that overlap a labelled one, and the share of labelled ones that are overlapped."""
    hits, recalled = [], []
    for _, title, abstract, labels in gold:
        expected = [label[:2] for label in labels if label.type == "GeneOrGeneProduct"]
        mentions = tagger.tag(title, abstract, []).mentions
        tagged = [span for mention in mentions if mention.target.kind == Kind.GENE for span in spans(mention)]
        hits += [overlaps(span, expected) for span in tagged]
        recalled += [overlaps(span, tagged) for span in expected]
    return sum(hits) / len(hits), sum(recalled) / len(recalled)


def overlaps(span, others):
    return any(start < span[1] and span[0] < end for start, end in others)


def report(label, scores):
    cells = (f"P {p:.3f}  R {r:.3f}  F1 {2 * p * r / (p + r):.3f}" for p, r in scores)
    print(f"{label:<28}", *cells, sep="    ")


def cold_tagger(folder):
    """One that remembers no spelling."""
    for module in (abbreviations, meanings, scanner):
        for value in vars(module).values():
            if hasattr(value, "cache_clear") and value.cache_info().maxsize:
                value.cache_clear()
    return Tagger(Lexicon(folder))


def rate(tagger, articles):
    """Articles a second of CPU time."""
    started = time.process_time()
    for article in articles:
        tagger.tag(article.title, article.abstract, article.headings)
    return len(articles) / (time.process_time() - started)


def gene_articles(tagger, articles):
    """For each spelling, the number of articles in which it is taken for a gene."""
    counts = Counter()
    for article in articles:
        text = article_text(article.title, article.abstract)
        mentions = tagger.tag(article.title, article.abstract, []).mentions
        counts.update({text[start:end] for m in mentions if m.target.kind == Kind.GENE for start, end in spans(m)})
    return counts


def main(data, folder):
    concepts = sorted(c for b in records(data / "mesh", data / "hgnc/hgnc_complete_set.txt.gz") for c in b.concepts)
    build_lexicon(folder, concepts, genes_of_products(concepts))
    taggers = Tagger(Lexicon(folder)), Dictionary(concepts)
    print(f"{'':<32}{'kg':<30}plain dictionary")
    for name in ("train", "dev"):
        gold = list(documents(data / f"gold/bc5cdr-{name}.pubtator.gz"))
        for kind in (Kind.CHEMICAL, Kind.DISEASE):
            report(f"BC5CDR {name}, {kind}", [concept_scores(tagger, gold, kind) for tagger in taggers])
    gold = list(documents(data / "gold/biored-train.pubtator.gz"))
    for name, parity in (("tuning", 0), ("held out", 1)):
        half = [document for document in gold if document.pmid % 2 == parity]
        report(f"BioRED {name}, Gene", [gene_scores(tagger, half) for tagger in taggers])

    articles = [article for batch in records(data / "medline/dementia") for article in batch.articles]
    # As in a load's workers, which hold no vocabularies and seldom collect garbage.
    gc.freeze()
    gc.set_threshold(200_000, 100, 100)
    passes = [(rate(cold_tagger(folder), articles), rate(taggers[1], articles)) for _ in range(PASSES)]
    for label, pick in (("median", median), ("best", max)):
        ours, plain = map(pick, zip(*passes, strict=True))
        print(f"{f'abstracts a second, {label}':<32}{ours:<30,.0f}{plain:,.0f}")
    as_gene = gene_articles(taggers[0], articles)
    for symbol in SELDOM_GENES:
        written = sum(bool(re.search(rf"\b{symbol}\b", f"{a.title} {a.abstract}")) for a in articles)
        print(f"{symbol} is a gene in {as_gene[symbol]} of {written} articles")


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        main(Path(sys.argv[1]), Path(temporary))
