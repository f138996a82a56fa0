"""Counting several concepts as one: a term with its narrower terms, or near-synonyms."""

from collections.abc import Sequence

from kg.discovery.literature import Literature
from kg.discovery.subjects import Subject


def narrower_terms(subject: Subject, literature: Literature) -> list[tuple[str, str]]:
    rows = literature.graph.read("paths/narrower", ids=subject.ids, until=literature.until)
    return [(concept, name) for concept, name in rows if concept not in subject.ids]


def with_narrower(subject: Subject, literature: Literature) -> Subject:
    return subject._replace(variants=(*subject.variants, *narrower_terms(subject, literature)))


def pooled(subjects: Sequence[Subject]) -> Subject:
    """One subject for all of them, the same in whichever order they come."""
    distinct = sorted(set(subjects))
    if len(distinct) == 1:
        return distinct[0]
    members = {concept: name for subject in distinct for concept, name in subject.members.items()}
    name = " + ".join(subject.name for subject in distinct)
    return Subject(distinct[0].id, name, distinct[0].kind, tuple(sorted(members.items())))
