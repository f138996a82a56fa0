"""The PubMed query that finds a concept's literature."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from wordfreq import zipf_frequency

from kg.discovery.subjects import Subject
from kg.store.graph import Graph
from kg.text.lexicon import Lexicon, Trust
from kg.text.normalise import fold, looks_like_symbol, singular
from loaders.records import Kind, Role, is_descriptor

MOST_SPELLINGS = 10
EVERYDAY_ZIPF = 4.5  # about 30 in a million words
FEWEST_LETTERS = 4  # a shorter symbol is also some other field's abbreviation


def concept_queries(subjects: Sequence[Subject], graph: Graph, lexicon: Lexicon, typed: str = "") -> list[str]:
    """`typed` is the user's own wording, which goes before the synonyms."""
    synonyms = _synonyms(subjects, graph)
    products = defaultdict(list)
    if any(subject.kind == Kind.GENE for subject in subjects):
        for gene, record, name in graph.read("fetch/gene_products"):
            products[gene].append((record, name))
    return [
        _query(subject, [typed, *synonyms.get(subject.id, [])], products[subject.id], lexicon) for subject in subjects
    ]


def without_everyday_terms(subjects: Sequence[Subject], graph: Graph, lexicon: Lexicon) -> list[Subject]:
    """Less those that an everyday word can name in text, as "will" names Volition."""
    synonyms = _synonyms(subjects, graph)
    return [
        subject
        for subject in subjects
        if not any(
            sense.stands_for == subject.id and sense.trust == Trust.ALWAYS
            for text in filter(_is_everyday_word, (subject.name, *synonyms.get(subject.id, [])))
            for sense in lexicon.senses(text)
        )
    ]


def wording_query(wordings: Iterable[str]) -> str:
    """For a term that no vocabulary has. PubMed does not join a phrase's singular and plural."""
    forms = []
    for wording in wordings:
        start, _, last = wording.lower().rpartition(" ")
        one = singular(last)
        many = re.sub(r"(?<=[^aeiou])y$", "ie", one) + "s" if re.search(r"[a-z]{2}[a-rt-z]$", one) else one
        forms += [f"{start} {word}" for word in (last, one, many)]
    return _any(phrase(form, "tiab") for form in forms)


def phrase(text: str, field: str) -> str:
    """Text as one quoted phrase, with nothing left that PubMed takes for a quote, field, wildcard or operator."""
    words = re.sub(r"[^\w,'-]+", " ", text.lower().replace("’", "'")).split()
    return f'"{" ".join(words)}"[{field}]' if fold(text) else ""


def _synonyms(subjects: Sequence[Subject], graph: Graph) -> dict[str, list[str]]:
    return {row["id"]: row["synonyms"] for row in graph.read("fetch/spellings", ids=[s.id for s in subjects])}


def _is_everyday_word(text: str) -> bool:
    """Such as lead, hand or role."""
    return text.isalpha() and zipf_frequency(singular(text.lower()), "en") >= EVERYDAY_ZIPF


def _query(subject: Subject, synonyms: list[str], products: list[tuple[str, str]], lexicon: Lexicon) -> str:
    if subject.is_own_term:
        return wording_query([subject.name, *(name for _, name in subject.variants)][:MOST_SPELLINGS])
    indexed = [
        phrase(name, "mh:noexp" if is_descriptor(record) else "nm")
        for record, name in ((subject.id, subject.name), *products)
        if record.startswith("MESH:")
    ]
    # Authors do not write MeSH's "Dementia, Vascular".
    spellings = [text for text in (subject.name, *synonyms) if ", " not in text and _is_telling(text, subject, lexicon)]
    # In text, a hyphen is a space to PubMed.
    written = list({text.lower().replace("-", " "): phrase(text, "tiab") for text in spellings}.values())[
        :MOST_SPELLINGS
    ]
    if subject.kind == Kind.GENE and subject.name not in spellings:
        is_word = any(sense.is_english_word for sense in lexicon.senses(subject.name))  # "was protein", "cAMP protein"
        written += [phrase(f"{subject.name} {word}", "tiab") for word in ("gene", "mRNA", "protein")[: 3 - is_word]]
    return _any([*indexed, *written]) or phrase(subject.name, "tiab")


def _is_telling(spelling: str, subject: Subject, lexicon: Lexicon) -> bool:
    """Whether the spelling means this concept even to PubMed, which cannot tell CAT from cat."""
    senses = lexicon.senses(spelling)
    own = [sense for sense in senses if sense.stands_for == subject.id and sense.trust == Trust.ALWAYS]
    if not own or _is_everyday_word(spelling):
        return False
    is_symbol = looks_like_symbol(spelling) or (subject.kind == Kind.GENE and spelling != own[0].full_name)
    if is_symbol and (own[0].is_english_word or (spelling.isalpha() and len(spelling) < FEWEST_LETTERS)):
        return False
    others = [sense for sense in senses if sense.stands_for != subject.id]
    return not is_symbol or not any(s.is_descriptor or s.role == Role.SYMBOL for s in others)


def _any(phrases: Iterable[str]) -> str:
    return " OR ".join(dict.fromkeys(filter(None, phrases)))
