"""What only the text around a substance shows: that it is an ion, or that it caused a disease."""

import re

from kg.text.meanings import Meanings
from kg.text.mentions import Match
from loaders.records import Kind

_ELEMENTS = {
    "Li": "lithium", "Na": "sodium", "K": "potassium", "Mg": "magnesium", "Ca": "calcium", "Ba": "barium",
    "Mn": "manganese", "Fe": "iron", "Co": "cobalt", "Ni": "nickel", "Cu": "copper", "Zn": "zinc",
    "Cd": "cadmium", "Hg": "mercury", "Al": "aluminum", "Pb": "lead",
}  # fmt: skip
_ION = re.compile(rf"\b({'|'.join(_ELEMENTS)})(?:[23+]?\+|\([23+]?\+\))$")
_CHEMICAL, _DISEASE = Kind.CHEMICAL.value, Kind.DISEASE.value


def ions(text: str, meanings: Meanings) -> list[Match]:
    """Such as K+, Mg2+ and Ca(2+)."""
    charges = re.finditer(r"\++\)?", text) if "+" in text else ()
    ends = (charge.end() - closed for charge in charges for closed in range(charge[0].count(")") + 1))
    return [
        (*ion.span(), reading.target)
        for end in ends
        if (ion := _ION.search(text, max(0, end - 6), end)) and (reading := meanings.in_text[_ELEMENTS[ion[1]].title()])
    ]


def blame_drugs(text: str, matches: list[Match], meanings: Meanings) -> list[Match]:
    """After "levodopa-induced dyskinesia", that disease is the vocabulary's "drug-induced dyskinesia"."""
    if "induced" not in text:
        return matches
    effects = {
        end + 9 for _, end, target in matches if target.kind == _CHEMICAL and text.startswith("induced ", end + 1)
    }
    induced = {
        target: reading.target
        for start, end, target in matches
        if start in effects
        and target.kind == _DISEASE
        and (reading := meanings.in_text[f"drug-induced {text[start:end].lower()}"])
    }
    return [(start, end, induced.get(target, target)) for start, end, target in matches] if induced else matches
