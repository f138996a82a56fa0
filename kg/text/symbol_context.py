"""Whether the words around an ambiguous symbol, such as APP, REST or SDS, show that it is a gene."""

import re
from itertools import pairwise, permutations

from kg.text.abbreviations import initials
from kg.text.lexicon import Sense
from kg.text.mentions import Match, Target, target_of
from kg.text.normalise import fold
from kg.text.readings import Reading
from loaders.records import Kind, Role

_AFTER = re.compile(
    r"\)?(?:-/-|\(-/-\)|\+/-|[ -](?:genes?|proteins?|mRNAs?|messenger|transcripts?|cDNA|promoter|locus|alleles?|"
    r"genotypes?|polymorphisms?|mutations?|mutants?|knock-?(?:out|down|in)|null|transgen\w+|(?:over-?)?expression|"
    r"isoforms?|kinase|phosphorylation|immunoreactiv\w+|siRNA|shRNA|signal+ing)\b)"
)
_BEFORE = re.compile(
    r"\b(?:genes?|oncogene|(?:mutations?|variants?|polymorphisms?) (?:in|of)(?: the)?|"
    r"(?:(?:over-?)?expression|knock-?(?:out|down)|phosphorylation|transcription) of|"
    r"encod(?:es|ing)|mutant|recombinant|cytokines?|chemokines?|transcription factors?|kinases?) \(?$"
)
_LIST_SEPARATOR = re.compile(r",? (?:and|or) |, |/")


def supported_symbols(
    text: str, doubtful: list[tuple[int, int, Reading]], sure: list[Match], indexed: list[Target]
) -> list[Match]:
    """The ambiguous symbols that this article shows to be genes. A symbol has one meaning in an article."""
    named = {target.gene or target.id for target in (*indexed, *(match.target for match in sure))}
    spelled_out = {
        initials(text[match.start : match.end]) for match in sure if match.target.kind not in (Kind.GENE, Kind.PROTEIN)
    }
    genes: dict[str, Sense] = {}
    open_to_context: dict[str, Sense] = {}
    for start, end, reading in doubtful:
        symbol = text[start:end]
        corroborated = [sense for sense in reading.senses if sense.stands_for in named]
        if corroborated:
            genes[symbol] = corroborated[0]
        elif len(reading.senses) == 1 and fold(symbol) not in spelled_out:
            open_to_context[symbol] = reading.senses[0]
            if _has_gene_cue(text, start, end):
                genes[symbol] = reading.senses[0]

    neighbours = sorted(
        [(m.start, m.end, True) for m in sure if m.target.kind == Kind.GENE or m.target.gene]
        + [(start, end, text[start:end] in genes) for start, end, _ in doubtful]
    )
    for pair in pairwise(neighbours):
        if _are_listed_together(text, pair[0][1], pair[1][0]):
            for (_, _, is_gene), (start, end, _) in permutations(pair):
                sense = open_to_context.get(text[start:end])
                if is_gene and sense and sense.role == Role.SYMBOL:
                    genes[text[start:end]] = sense
    return [
        Match(start, end, target_of(genes[text[start:end]])) for start, end, _ in doubtful if text[start:end] in genes
    ]


def _has_gene_cue(text: str, start: int, end: int) -> bool:
    return bool(_AFTER.match(text, end) or _BEFORE.search(text, max(0, start - 24), start))


def _are_listed_together(text: str, first_end: int, second_start: int) -> bool:
    return _LIST_SEPARATOR.fullmatch(text, first_end, second_start) is not None
