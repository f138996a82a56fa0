"""Whether the words around an ambiguous symbol, such as APP, REST or SDS, show that it is a gene."""

import re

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


def has_gene_cue(text: str, start: int, end: int) -> bool:
    return bool(_AFTER.match(text, end) or _BEFORE.search(text, max(0, start - 24), start))


def are_listed_together(text: str, first_end: int, second_start: int) -> bool:
    return _LIST_SEPARATOR.fullmatch(text, first_end, second_start) is not None
