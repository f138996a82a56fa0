"""Whether the words around an ambiguous symbol, such as APP, REST or SDS, show that it is a gene."""

import re

from kg.text.abbreviations import initials
from kg.text.lexicon import Sense, Trust
from kg.text.mentions import Match, Target, target_of
from kg.text.normalise import fold
from kg.text.readings import Found
from loaders.records import Kind, Role

GENES_AS_EVIDENCE = 2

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
_LIST_SEPARATORS = (", ", "/", " and ", " or ", ", and ", ", or ")
_GENE, _PROTEIN = Kind.GENE.value, Kind.PROTEIN.value


def supported_symbols(
    text: str, doubtful: list[Found], sure: list[Match], indexing: list[tuple[Target, bool]]
) -> list[Match]:
    """The ambiguous symbols that this article shows to be genes. A symbol has one meaning in an article."""
    sure_genes = [match for match in sure if match[2].gene or match[2].kind == _GENE]
    named = {target.gene or target.id for _, _, target in sure_genes}
    is_about_genes = len(named) >= GENES_AS_EVIDENCE
    named.update([target.stands_for for target, _ in indexing])
    genes: dict[str, Sense] = {}
    cued: dict[str, Sense] = {}
    for start, end, reading in doubtful:
        symbol = text[start:end]
        if symbol in genes or symbol in cued:
            continue
        if corroborated := [sense for sense in reading.senses if sense.stands_for in named]:
            genes[symbol] = corroborated[0]
        elif len(reading.senses) == 1 and (
            (is_about_genes and reading.trust == Trust.AMONG_GENES) or _has_gene_cue(text, start, end)
        ):
            cued[symbol] = reading.senses[0]
    genes |= _unless_spelled_out(cued, text, sure)

    if genes or sure_genes:
        others = [match[:2] for match in sure_genes] + [
            found[:2] for found in doubtful if text[found[0] : found[1]] in genes
        ]
        starts, ends = ({span[side] for span in others} for side in (0, 1))
        listed = {
            text[start:end]: reading.senses[0]
            for start, end, reading in doubtful
            if text[start:end] not in genes
            and len(reading.senses) == 1
            and reading.senses[0].role == Role.SYMBOL
            and _is_listed_with(text, start, end, starts, ends)
        }
        genes |= _unless_spelled_out(listed, text, sure)
    return [(start, end, target_of(sense)) for start, end, _ in doubtful if (sense := genes.get(text[start:end]))]


def _unless_spelled_out(symbols: dict[str, Sense], text: str, sure: list[Match]) -> dict[str, Sense]:
    """In an article that has "sodium dodecyl sulfate", SDS is no gene."""
    if not symbols:
        return symbols
    letters = {symbol[0].lower() for symbol in symbols}
    spelled_out = {
        initials(text[start:end])
        for start, end, target in sure
        if text[start].lower() in letters and target.kind not in (_GENE, _PROTEIN)
    }
    return {symbol: sense for symbol, sense in symbols.items() if fold(symbol) not in spelled_out}


def _has_gene_cue(text: str, start: int, end: int) -> bool:
    return bool(_AFTER.match(text, end) or _BEFORE.search(text, max(0, start - 24), start))


def _is_listed_with(text: str, start: int, end: int, starts: set[int], ends: set[int]) -> bool:
    return any(
        (end + len(mark) in starts and text.startswith(mark, end))
        or (start - len(mark) in ends and text.endswith(mark, 0, start))
        for mark in _LIST_SEPARATORS
    )
