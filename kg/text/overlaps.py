"""Choosing among names that overlap."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping

from kg.text.mentions import Match
from kg.text.readings import Found, Need, Reading
from loaders.records import Kind

_IDIOM = re.compile(
    r"(?<=one )hand|(?<=other )hand|(?<!muscle )strain|gold[ -]standard|leads|lead (?:\w+ )?to\b|"
    r"rose(?! (?:oil|hip|petal|extract))|"
    + "|".join(f"(?<={verb} )lead" for verb in ("can", "may", "might", "could", "would", r"\bto"))
)
_IN_FORMULA = re.compile(r"(?<=[a-z][)\]])|(?<=[a-z][)\]]-)|(?<=yl-)")  # 2-(phenylethynyl)pyridine is not pyridine
_NOTHING, _NO_IDIOM, _GENE_CONTEXT, _DRUG, _ROOM = Need
_CHEMICAL, _GENE = Kind.CHEMICAL.value, Kind.GENE.value
# The kinds that count within a name of each kind: "thiamine deficiency", "glutamate receptor", "insulin resistance".
_PARTS: dict[str, tuple[str, ...]] = {
    Kind.DISEASE: (Kind.CHEMICAL, Kind.GENE),
    Kind.PROCESS: (Kind.CHEMICAL, Kind.GENE),
    Kind.PROTEIN: (Kind.CHEMICAL,),
    Kind.GENE: (Kind.CHEMICAL,),
}
_NEAR_DRUG = 80  # characters


def longest_first(
    text: str, spans: list[list[int]], defined: dict[str, Reading], in_text: Mapping[str, Reading | None]
) -> tuple[list[Match], list[Found]]:
    """The leftmost, longest names among the scanner's spans: those that are sure, and symbols that need evidence."""
    sure: list[Match] = []
    doubtful: list[Found] = []
    yielding: list[Match] = []
    of_drugs: list[Match] = []
    reached = inner_reached = 0
    outer_kind = ""
    for start, end in zip(*spans, strict=True):
        if start < reached and (outer_kind not in _PARTS or start < inner_reached or end > reached):
            continue
        surface = text[start:end]
        reading = defined[surface] if surface in defined else in_text[surface]
        if reading is None:
            continue
        target, need = reading.target, reading.need
        if start < reached:
            if need is _NOTHING and (_GENE if target.gene else target.kind) in _PARTS[outer_kind]:
                sure.append((start, end, target))
                inner_reached = end
        elif need is _NOTHING or (need is _NO_IDIOM and not _IDIOM.match(text, start)):
            reached, outer_kind = end, target.kind
            if outer_kind != _CHEMICAL or text[start - 1] == " " or not _IN_FORMULA.match(text, start):
                sure.append((start, end, target))
        elif need is _GENE_CONTEXT:
            doubtful.append((start, end, reading))
            reached, outer_kind = end, ""
        elif need is not _NO_IDIOM:
            (yielding if need is _ROOM else of_drugs).append((start, end, target))
    if of_drugs:
        drugs = [start for start, _, target in sure if target.kind == _CHEMICAL]
        sure += [m for m in of_drugs if bisect_left(drugs, m[0] - _NEAR_DRUG) < bisect_left(drugs, m[0] + _NEAR_DRUG)]
    if yielding:
        sure += _wrapping(yielding, {match[:2] for match in (*sure, *doubtful)})
    return sure, doubtful


def _wrapping(matches: list[Match], firm: set[tuple[int, int]]) -> Iterator[Match]:
    """The leftmost, longest matches that neither cut nor equal a firm span."""
    inside = {position for start, end in firm for position in range(start + 1, end)}
    reached = 0
    for start, end, target in matches:
        if start >= reached and start not in inside and end not in inside and (start, end) not in firm:
            yield start, end, target
            reached = end
