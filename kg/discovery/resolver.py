"""Resolving typed terms through the vocabularies and the definitions in visible articles."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from kg.discovery.choosing import Use, choose, gene_candidates, same_term
from kg.discovery.date_symbols import looks_like_date, symbols_before
from kg.discovery.subjects import Candidate, Meaning, Subject
from kg.store.graph import Graph
from kg.text.lexicon import Lexicon, Sense
from kg.text.normalise import term_id
from loaders.citation import whole_number
from loaders.tables import is_missing


class Resolver:
    def __init__(self, graph: Graph, lexicon: Lexicon, until: int | None) -> None:
        self._graph, self._lexicon, self._until = graph, lexicon, until

    def resolve(self, texts: Iterable[str], *, as_list: bool = False) -> dict[str, Meaning]:
        """In a list that is mostly genes, a gene's symbol beats every other sense."""
        texts = list(dict.fromkeys(texts))
        # NA is an old gene symbol, but in a list it is a gap.
        meanings = {text: Meaning(text) for text in texts if as_list and is_missing(text)}
        meanings |= {text: self._before_date(text) for text in texts if looks_like_date(text)}
        senses = {text: self._senses(text) for text in texts if text not in meanings}
        genes = {text: gene_candidates(text, found) for text, found in senses.items()} if as_list else {}
        # Old symbols and aliases do not count: a list of diseases (ALS, HD, CJD) is made of those.
        approved = sum(found[0].reason in ("approved symbol", "id") for found in genes.values() if found)
        if 2 * approved > len(senses):
            corrected = {text for text, found in senses.items() if any(sense.is_correction for sense in found)}
            meanings |= {text: Meaning(text, found) for text, found in genes.items() if found and text not in corrected}

        rest = [text for text in senses if text not in meanings]
        uses = self._uses(_abbreviation_key(text) for text in rest)
        own_terms = self._own_terms(rest)
        for text in rest:
            meanings[text] = choose(text, senses[text], uses[_abbreviation_key(text)], own_terms[text])
        pooled = iter(self.with_variants([candidate for text in rest for candidate in meanings[text].candidates]))
        for text in rest:
            meanings[text].candidates = [next(pooled) for _ in meanings[text].candidates]
        return meanings

    def subject_of(self, sense: Sense) -> Subject:
        if sense.gene:
            sense = next(found for found in self._lexicon.senses(sense.gene) if found.id == sense.gene)
        return Subject(sense.id, sense.name, sense.kind)

    def _before_date(self, text: str) -> Meaning:
        genes = {
            gene.subject: Candidate(gene.subject, f"a spreadsheet's date for {symbol}")
            for symbol in symbols_before(text)
            for gene in gene_candidates(symbol, self._senses(symbol))
        }
        return Meaning(text, list(genes.values()))

    def _senses(self, text: str) -> list[Sense]:
        identifier = _as_identifier(text)
        found = self._lexicon.senses(identifier) or self._lexicon.senses(text)
        # The lexicon ignores case and punctuation, which may be all that tells two ids apart.
        found = [sense for sense in found if sense.id == identifier] or found
        # A gene stands for the records of its product.
        return [sense._replace(name=self.subject_of(sense).name) if sense.gene else sense for sense in found]

    def _uses(self, abbreviations: Iterable[str]) -> defaultdict[str, list[Use]]:
        uses: defaultdict[str, list[Use]] = defaultdict(list)
        for row in self._graph.read("terms/abbreviations", abbreviations=list(set(abbreviations)), until=self._until):
            subject = Subject(row["id"], row["name"], row["kind"])
            uses[row["lower"]].append(Use(row["abbreviation"], subject, row["articles"]))
        return uses

    def _own_terms(self, texts: Sequence[str]) -> defaultdict[str, list[Subject]]:
        rows = [{"text": text, "ids": [_as_identifier(text), term_id(text)], "lower": text.lower()} for text in texts]
        terms: defaultdict[str, list[Subject]] = defaultdict(list)
        for row in self._graph.read("terms/own_terms", rows=rows, until=self._until):
            terms[row["text"]].append(Subject(row["id"], row["name"], row["kind"]))
        return terms

    def with_variants(self, candidates: list[Candidate]) -> list[Candidate]:
        """Authors word one term in several ways. Those that share an abbreviation and nearly all words are one."""
        ids = {subject.id for subject, _ in candidates if subject.is_own_term}
        if not ids:
            return candidates
        rows = [{"text": term, "ids": [term], "lower": ""} for term in ids]
        terms = self._graph.read("terms/own_terms", rows=rows, until=self._until)
        uses = self._uses(abbreviation for term in terms for abbreviation in term["abbreviations"])
        variants = {}
        for term in terms:
            rivals = {use.subject for abbreviation in term["abbreviations"] for use in uses[abbreviation]}
            alike = (rival for rival in rivals if rival.id != term["id"] and same_term(rival.id, term["id"]))
            variants[term["id"]] = tuple(sorted((rival.id, rival.name) for rival in alike))
        return [Candidate(s._replace(variants=variants.get(s.id, ())), reason) for s, reason in candidates]


def _as_identifier(text: str) -> str:
    if re.fullmatch(r"[CD]\d{6}(\d{3})?", text, re.IGNORECASE):
        return f"MESH:{text.upper()}"
    if re.fullmatch(r"C\d{7}", text, re.IGNORECASE):
        return f"UMLS:{text.upper()}"
    if found := re.fullmatch(r"(?:ENSEMBL:)?(ENSG\d{11})(\.\d+)?", text, re.IGNORECASE):
        return f"ENSEMBL:{found[1].upper()}"
    number = whole_number(re.sub(r"(?i)^(entrez|gene ?id|ncbi ?gene)\W*", "", text))
    return f"NCBIGene:{number}" if number else text


def _abbreviation_key(text: str) -> str:
    return re.sub(r"(?<=[A-Z0-9]{2})s$", "", text).lower()
