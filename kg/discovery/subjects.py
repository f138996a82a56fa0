"""What a typed term means: a vocabulary's concept, or one that the visible articles define."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from kg.store.graph import Graph
from kg.text.lexicon import Lexicon, Sense, best_of_each
from kg.text.normalise import fold, term_id
from loaders.records import Kind, Role

DOMINANT_SHARE = 0.75  # of an abbreviation's definitions, for one meaning to be taken unasked
LONGEST_ABBREVIATION = 5  # up to this length, capitals mean an abbreviation: HAND is not "hand"

_OTHER_SYMBOLS = (Role.PREVIOUS_SYMBOL, Role.ALIAS)
_SPREADSHEET_DATE = re.compile(
    r"\d\d?[-. /](mar|sep|dec|oct|apr|nov|feb)\w?|(mar|sep|dec|oct)-\d\d|\d{4}-\d\d-\d\d.*", re.I
)


class Subject(NamedTuple):
    """One end of a pair."""

    id: str
    name: str
    kind: str
    variants: tuple[tuple[str, str], ...] = ()  # the id and name of other wordings that count as this one

    @property
    def ids(self) -> list[str]:
        return [self.id, *(variant for variant, _ in self.variants)]


class Candidate(NamedTuple):
    subject: Subject
    reason: str  # such as "previous symbol"


@dataclass
class Meaning:
    """One candidate resolves a term. Several make it ambiguous."""

    text: str
    candidates: list[Candidate] = field(default_factory=list)
    others: list[Candidate] = field(default_factory=list)  # senses that were passed over

    @property
    def subject(self) -> Subject | None:
        return self.candidates[0].subject if len(self.candidates) == 1 else None

    @property
    def problem(self) -> str:
        if self.candidates:
            return "is ambiguous: " + " or ".join(f"{c.subject.name} ({c.subject.id})" for c in self.candidates[:6])
        if _SPREADSHEET_DATE.fullmatch(self.text):
            return "looks like a symbol that a spreadsheet turned into a date; type the symbol again"
        if self.others:
            other = self.others[0].subject
            return f"is read as an abbreviation, which no visible article defines; for the word, type {other.name}"
        return "is not in the loaded vocabularies or articles"


class _Use(NamedTuple):
    """How many articles define one abbreviation as one concept."""

    abbreviation: str
    subject: Subject
    articles: int


class Resolver:
    def __init__(self, graph: Graph, lexicon: Lexicon, until: int | None) -> None:
        self._graph, self._lexicon, self._until = graph, lexicon, until

    def resolve(self, texts: Iterable[str], *, as_list: bool = False) -> dict[str, Meaning]:
        """In a list that is mostly genes, a gene's symbol beats every other sense."""
        senses = {text: self._senses(text) for text in texts}
        genes = {text: _gene_candidates(text, found) for text, found in senses.items()} if as_list else {}
        prefer_genes = 2 * sum(map(bool, genes.values())) > len(senses)
        meanings = {text: Meaning(text, found) for text, found in genes.items() if found and prefer_genes}

        rest = [text for text in senses if text not in meanings]
        uses = self._uses(_abbreviation_key(text) for text in rest)
        own_terms = self._own_terms(rest)
        for text in rest:
            meanings[text] = _choose(text, senses[text], uses[_abbreviation_key(text)], own_terms[text])
        self._pool_wordings([meanings[text] for text in rest])
        return meanings

    def subject_of(self, sense: Sense) -> Subject:
        if sense.gene:
            sense = next(found for found in self._lexicon.senses(sense.gene) if found.id == sense.gene)
        return Subject(sense.id, sense.name, sense.kind)

    def _senses(self, text: str) -> list[Sense]:
        found = self._lexicon.senses(_as_identifier(text)) or self._lexicon.senses(text)
        if not any(sense.gene for sense in found):
            return found
        # A gene stands for the records of its product.
        genes = {sense.gene: self.subject_of(sense) for sense in found if sense.gene}
        return [sense._replace(name=genes[sense.gene].name) if sense.gene else sense for sense in found]

    def _uses(self, abbreviations: Iterable[str]) -> defaultdict[str, list[_Use]]:
        uses: defaultdict[str, list[_Use]] = defaultdict(list)
        for row in self._graph.read("terms/abbreviations", abbreviations=list(set(abbreviations)), until=self._until):
            subject = Subject(row["id"], row["name"], row["kind"])
            uses[row["lower"]].append(_Use(row["abbreviation"], subject, row["articles"]))
        return uses

    def _own_terms(self, texts: Sequence[str]) -> defaultdict[str, list[Subject]]:
        rows = [{"text": text, "ids": [_as_identifier(text), term_id(text)], "lower": text.lower()} for text in texts]
        terms: defaultdict[str, list[Subject]] = defaultdict(list)
        for row in self._graph.read("terms/own_terms", rows=rows, until=self._until):
            terms[row["text"]].append(Subject(row["id"], row["name"], row["kind"]))
        return terms

    def _pool_wordings(self, meanings: list[Meaning]) -> None:
        """Authors word one term in several ways. Those that share an abbreviation and nearly all words are one."""
        ids = {c.subject.id for meaning in meanings for c in meaning.candidates if c.subject.id.startswith("TERM:")}
        if not ids:
            return
        rows = [{"text": term, "ids": [term], "lower": ""} for term in ids]
        terms = self._graph.read("terms/own_terms", rows=rows, until=self._until)
        uses = self._uses(abbreviation for term in terms for abbreviation in term["abbreviations"])
        variants = {}
        for term in terms:
            rivals = {use.subject for abbreviation in term["abbreviations"] for use in uses[abbreviation]}
            alike = (rival for rival in rivals if rival.id != term["id"] and _same_term(rival.id, term["id"]))
            variants[term["id"]] = tuple(sorted((rival.id, rival.name) for rival in alike))
        for meaning in meanings:
            meaning.candidates = [
                Candidate(subject._replace(variants=variants.get(subject.id, ())), reason)
                for subject, reason in meaning.candidates
            ]


def _as_identifier(text: str) -> str:
    if re.fullmatch(r"[CD]\d{6}(\d{3})?", text, re.IGNORECASE):
        return f"MESH:{text.upper()}"
    if found := re.fullmatch(r"(ENSG\d{11})(\.\d+)?", text, re.IGNORECASE):
        return f"ENSEMBL:{found[1]}"
    return f"NCBIGene:{text}" if text.isdecimal() else text


def _abbreviation_key(text: str) -> str:
    return re.sub(r"(?<=[A-Z0-9]{2})s$", "", text).lower()


def _candidate(sense: Sense) -> Candidate:
    reasons = {
        Role.SYMBOL: "approved symbol",
        Role.NAME: "name",
        Role.IDENTIFIER: "id",
        Role.PREVIOUS_SYMBOL: "previous symbol",
        Role.ALIAS: "alias",
    }
    reason = reasons.get(Role(sense.role), f'synonym "{sense.spelling}"')
    if sense.gene:
        return Candidate(Subject(sense.gene, sense.name, Kind.GENE.value), f"gene of {sense.id}")
    return Candidate(Subject(sense.id, sense.name, sense.kind), reason)


def _closest(text: str, senses: list[Sense]) -> list[Candidate]:
    """The senses whose spelling is nearest to the text."""

    def distance(sense: Sense) -> tuple[bool, bool]:
        return fold(sense.spelling) != fold(text), sense.spelling.lower() != text.lower()

    least = min(map(distance, senses), default=None)
    return [_candidate(sense) for sense in best_of_each(s for s in senses if distance(s) == least)]


def _gene_candidates(text: str, senses: list[Sense]) -> list[Candidate]:
    for role in (Role.IDENTIFIER, Role.SYMBOL, Role.PREVIOUS_SYMBOL, Role.ALIAS):
        fitting = [
            sense
            for sense in senses
            if sense.kind == Kind.GENE
            and sense.role == role
            and (role == Role.IDENTIFIER or fold(sense.spelling) == fold(text))
        ]
        if fitting:
            # HGNC's own spelling of an old symbol or alias beats a mere likeness to an approved one.
            exact = [
                s for s in senses if s.role in (Role.SYMBOL, *_OTHER_SYMBOLS) and s.spelling.lower() == text.lower()
            ]
            if role == Role.IDENTIFIER or not exact or any(sense in exact for sense in fitting):
                return _closest(text, fitting)
    return []


def _choose(text: str, senses: list[Sense], uses: list[_Use], own_terms: list[Subject]) -> Meaning:
    words = [s for s in senses if s.role not in (Role.SYMBOL, Role.IDENTIFIER, *_OTHER_SYMBOLS)]
    if text.isupper() and text.isalpha() and len(text) <= LONGEST_ABBREVIATION:
        words = [sense for sense in words if sense.spelling == text or not sense.is_english_word]
    as_typed = _definitions([use for use in uses if use.abbreviation in (text, text.removesuffix("s"))])
    approved = _closest(text, [sense for sense in senses if sense.role == Role.SYMBOL and sense.spelling == text])
    if approved and as_typed:
        # The articles may use an approved symbol for something else, as they use PML for a disease.
        approved += [rival for rival in as_typed if rival.subject.id != approved[0].subject.id and len(as_typed) == 1]

    in_order = (
        _closest(text, [sense for sense in senses if sense.role == Role.IDENTIFIER]),
        approved,
        _closest(
            text,
            [sense for sense in words if sense.is_descriptor and sense.spelling == text and sense.role == Role.NAME],
        ),
        as_typed if not text.istitle() or not words else [],
        _closest(text, [sense for sense in words if sense.is_descriptor and sense.role == Role.NAME]),
        _closest(text, [sense for sense in words if sense.is_descriptor]),
        _gene_candidates(text, senses),
        _closest(text, [sense for sense in words if sense.role == Role.NAME]),
        _closest(text, words),
        [Candidate(term, "named in the articles") for term in own_terms],
        _definitions(uses),
    )
    chosen = next(filter(None, in_order), [])
    seen = {candidate.subject.id for candidate in chosen}
    everything = [*_definitions(uses, every=True), *map(_candidate, senses)]
    others = {c.subject.id: c for c in reversed(everything) if c.subject.id not in seen}
    return Meaning(text, chosen, list(others.values())[::-1])


def _definitions(uses: list[_Use], *, every: bool = False) -> list[Candidate]:
    """An abbreviation's meanings, commonest first; only that one if it dominates."""
    articles: Counter[Subject] = Counter()
    for use in uses:
        articles[next((known for known in articles if _same_term(known.id, use.subject.id)), use.subject)] += (
            use.articles
        )
    ranked = articles.most_common()
    if ranked and not every and ranked[0][1] >= DOMINANT_SHARE * articles.total():
        ranked = ranked[:1]
    return [
        Candidate(subject, f"abbreviation, defined so in {count:,} of {articles.total():,}")
        for subject, count in ranked
    ]


def _same_term(first_id: str, second_id: str) -> bool:
    if not first_id.startswith("TERM:") or not second_id.startswith("TERM:"):
        return first_id == second_id
    first, second = (term.removeprefix("TERM:").split("-") for term in (first_id, second_id))
    first_numbers, second_numbers = ([word for word in term if word.isdigit()] for term in (first, second))
    if first_numbers and second_numbers and first_numbers != second_numbers:
        return False
    first, second = ([word[:7] for word in term if not word.isdigit()] for term in (first, second))
    if len(first) != len(second):
        return False
    return sum(one != other for one, other in zip(first, second, strict=True)) <= (len(first) >= 4)
