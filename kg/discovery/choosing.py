"""Choosing among the senses of a typed term."""

from collections import Counter
from typing import NamedTuple

from kg.discovery.subjects import Candidate, Meaning, Subject
from kg.text.lexicon import Sense, best_of_each
from kg.text.normalise import fold
from loaders.records import SYMBOL_ROLES, Kind, Role

DOMINANT_SHARE = 0.75  # of an abbreviation's definitions, for one meaning to be taken unasked
LONGEST_ABBREVIATION = 5  # up to this length, capitals mean an abbreviation: HAND is not "hand"


class Use(NamedTuple):
    """How many articles define one abbreviation as one concept."""

    abbreviation: str
    subject: Subject
    articles: int


def _candidate(sense: Sense) -> Candidate:
    reasons = {
        Role.SYMBOL: "approved symbol",
        Role.NAME: "name",
        Role.IDENTIFIER: "id",
        Role.PREVIOUS_SYMBOL: "previous symbol",
        Role.ALIAS: "alias",
        Role.CORRECTION: "your correction",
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


def _is_from_umls(sense: Sense) -> bool:
    return sense.role == Role.FROM_UMLS or sense.id.startswith("UMLS:")


def gene_candidates(text: str, senses: list[Sense]) -> list[Candidate]:
    for role in (Role.IDENTIFIER, *SYMBOL_ROLES):
        fitting = [
            sense
            for sense in senses
            if sense.kind == Kind.GENE
            and sense.role == role
            and (role == Role.IDENTIFIER or not _is_from_umls(sense))
            and (role == Role.IDENTIFIER or fold(sense.spelling) == fold(text))
        ]
        if fitting:
            # HGNC's own spelling of an old symbol or alias beats a mere likeness to an approved one.
            symbols = [sense for sense in senses if sense.role in SYMBOL_ROLES and not _is_from_umls(sense)]
            exact = [sense for sense in symbols if sense.spelling.lower() == text.lower()]
            if role == Role.IDENTIFIER or not exact or any(sense in exact for sense in fitting):
                return _closest(text, fitting)
    return []


def choose(text: str, senses: list[Sense], uses: list[Use], own_terms: list[Subject]) -> Meaning:
    named = [sense for sense in senses if sense.role != Role.IDENTIFIER]
    words = [sense for sense in named if sense.role not in SYMBOL_ROLES or _is_from_umls(sense)]
    if text.isupper() and text.isalpha() and len(text) <= LONGEST_ABBREVIATION:
        words = [sense for sense in words if sense.spelling == text or not sense.is_english_word]
    from_umls = [sense for sense in words if _is_from_umls(sense)]
    words = [sense for sense in words if not _is_from_umls(sense)]
    as_typed = _definitions([use for use in uses if use.abbreviation in (text, text.removesuffix("s"))])
    approved = _closest(
        text, [s for s in senses if s.role == Role.SYMBOL and s.spelling == text and not _is_from_umls(s)]
    )
    if approved and len(as_typed) == 1:
        # The articles may use an approved symbol for something else, as they use PML for a disease.
        approved += [rival for rival in as_typed if rival.subject.id != approved[0].subject.id]

    in_order = (
        _closest(text, [sense for sense in senses if sense.role == Role.IDENTIFIER]),
        _closest(text, [sense for sense in senses if sense.is_correction]),
        approved,
        _closest(
            text,
            [sense for sense in words if sense.is_descriptor and sense.spelling == text and sense.role == Role.NAME],
        ),
        as_typed if not text.istitle() or not words else [],
        _closest(text, [sense for sense in words if sense.is_descriptor and sense.role == Role.NAME]),
        _closest(text, [sense for sense in words if sense.is_descriptor]),
        gene_candidates(text, senses),
        _closest(text, [sense for sense in words if sense.role == Role.NAME]),
        _closest(text, words),
        _closest(text, [sense for sense in from_umls if sense.role in (Role.NAME, Role.SYMBOL)]),
        _closest(text, from_umls),
        [Candidate(term, "named in the articles") for term in own_terms],
        _definitions(uses),
    )
    chosen = next(filter(None, in_order), [])
    seen = {candidate.subject.id for candidate in chosen}
    everything = [*_definitions(uses, every=True), *map(_candidate, senses)]
    others = {c.subject.id: c for c in reversed(everything) if c.subject.id not in seen}
    return Meaning(text, chosen, list(others.values())[::-1])


def _definitions(uses: list[Use], *, every: bool = False) -> list[Candidate]:
    """An abbreviation's meanings, commonest first; only that one if it dominates."""
    articles: Counter[Subject] = Counter()
    for use in uses:
        articles[next((known for known in articles if same_term(known.id, use.subject.id)), use.subject)] += (
            use.articles
        )
    ranked = articles.most_common()
    if ranked and not every and ranked[0][1] >= DOMINANT_SHARE * articles.total():
        ranked = ranked[:1]
    return [
        Candidate(subject, f"abbreviation, defined so in {count:,} of {articles.total():,}")
        for subject, count in ranked
    ]


def same_term(first_id: str, second_id: str) -> bool:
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
