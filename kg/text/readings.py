"""What a stretch of text means when nothing around it is known: letter case and rival senses."""

import re
from enum import Enum, auto
from operator import attrgetter
from typing import NamedTuple

from kg.text.lexicon import Sense, Trust, best_of_each
from kg.text.mentions import Target, target_of
from kg.text.normalise import STOP_WORDS, WORD, fold, looks_like_symbol, words
from loaders.records import SYMBOL_ROLES, Kind, Role

_GENE, _PROTEIN, _CHEMICAL = Kind.GENE.value, Kind.PROTEIN.value, Kind.CHEMICAL.value
_NAME, _FROM_UMLS = Role.NAME.value, Role.FROM_UMLS.value
_ALWAYS, _IS_CORRECTION = Trust.ALWAYS.value, attrgetter("is_correction")
_IDIOM_WORDS = ("hand", "lead", "leads", "gold", "rose", "strain", "strains")
_MARKS, _NUMBERS = re.compile(r"[\W_]"), re.compile(r"\d+")
_IN_UNIT = re.compile(r"\.|[a-z]/\d|\((?!\w\w|\d)|\([a-z]{2}\d")  # min(-1), mL/min/1.73, C(sp3)
_FORMULA = re.compile(r"[A-Z][a-z][A-Z][a-z]?\d")  # MoS2


class Need(Enum):
    """What a spelling still needs of the article around it."""

    NOTHING = auto()
    NO_IDIOM = auto()  # "on the other hand"
    GENE_CONTEXT = auto()
    DRUG = auto()  # "toxicity" is a drug's only if the article names one
    ROOM = auto()  # a concept that only UMLS has neither cuts nor hides other names


_NOTHING = Need.NOTHING  # an enum's members are slow to look up


class Reading(NamedTuple):
    senses: tuple[Sense, ...]  # several where genes share a symbol
    trust: int
    target: Target  # of the first sense
    need: Need


Found = tuple[int, int, Reading]  # start, end


def read(surface: str, senses: list[Sense], least_trust: Trust) -> Reading | None:
    """The best meanings of `surface` among the senses that have its key."""
    if not senses:
        return None
    if senses[0].id == senses[-1].id and senses[0].kind != _GENE and not any(map(_IS_CORRECTION, senses)):
        for sense in senses:  # the usual case: no rivals
            if sense.trust == _ALWAYS and _trust(surface, sense) == _ALWAYS:
                return Reading((sense,), _ALWAYS, target_of(sense), _need(surface, sense, _ALWAYS))
    rated = []
    for sense in senses:
        if sense.is_correction:
            if _fits_correction(surface, sense.spelling):
                rated.append((sense, Trust.ALWAYS.value))
        elif sense.trust >= least_trust and (trust := _trust(surface, sense)) >= least_trust:
            rated.append((sense, trust))
    if len(senses) > 1 and looks_like_symbol(surface) and any(_is_formula(surface, sense) for sense in senses):
        rated = [(s, trust) for s, trust in rated if s.kind != _GENE or s.spelling == surface or s.is_correction]
    if not rated:
        return None
    (first, trust), winners = rated[0], [rated[0][0]]
    if len(rated) > 1:
        folded = fold(surface)
        ranks = [_precedence(sense, surface, folded) for sense, _ in rated]
        best = min(ranks)
        winners = best_of_each(sense for (sense, _), rank in zip(rated, ranks, strict=True) if rank == best)
        first = winners[0]
        trust = max(trust for sense, trust in rated if sense.stands_for == first.stands_for)
        if first.kind != _GENE or first.is_correction:
            winners = [first]
        elif len(winners) > 1:
            trust = min(trust, Trust.WITH_EVIDENCE)
    return Reading(tuple(winners), trust, target_of(first), _need(surface, first, trust))


def _need(surface: str, sense: Sense, trust: int) -> Need:
    if trust < _ALWAYS:
        return Need.GENE_CONTEXT if sense.kind == _GENE else Need.DRUG
    if sense.id[:5] == "UMLS:" and not sense.is_correction:
        return Need.ROOM
    return Need.NO_IDIOM if surface in _IDIOM_WORDS and not sense.is_correction else _NOTHING


def _is_formula(surface: str, sense: Sense) -> bool:
    """MoS2 is not the gene MOS2."""
    return (
        sense.spelling == surface and sense.kind == _CHEMICAL and sense.id[:5] == "MESH:" and sense.role != _FROM_UMLS
    )


def is_symbol(sense: Sense) -> bool:
    return sense.kind == _GENE and (sense.role in SYMBOL_ROLES or looks_like_symbol(sense.spelling))


def _fits_correction(surface: str, spelling: str) -> bool:
    if looks_like_symbol(spelling) or (len(spelling) <= 4 and not spelling.islower()):
        written, listed = ("".join(c if c.isascii() else fold(c) for c in _bare(text)) for text in (surface, spelling))
        if written not in (listed, listed + "s"):
            return False
    return not _joins_unrelated_words(surface, spelling)


def _bare(text: str) -> str:
    return text if text.isalnum() else _MARKS.sub("", text)


def _precedence(sense: Sense, surface: str, folded: str) -> tuple[int, bool, bool]:
    if sense.is_correction:
        return -1, sense.spelling != surface, False
    if sense.role == Role.FROM_UMLS or not sense.id.startswith(("HGNC:", "MESH:")):
        tier = 6 if sense.id.startswith("UMLS:") else 5
    elif sense.is_descriptor:
        tier = 3 if sense.kind == Kind.PROTEIN and sense.role == Role.NEAR_SYNONYM and not sense.gene else 1
    elif sense.kind == Kind.GENE:
        tier = 0 if sense.role == Role.SYMBOL and fold(sense.spelling) == folded else 2
    else:
        tier = 4
    return tier, fold(sense.spelling) != folded, sense.role != Role.NAME


def _trust(surface: str, sense: Sense) -> int:
    if _joins_unrelated_words(surface, sense.spelling):
        return Trust.NEVER
    if is_symbol(sense):
        return _symbol_trust(surface, sense)
    stem = surface.removesuffix("s")
    written_in_capitals = stem.isupper() and stem.isalpha()
    if sense.kind == _GENE and sense.role != _NAME and fold(surface) != fold(sense.spelling):
        return Trust.NEVER  # a plural names a family
    if (sense.spelling.isalpha() or (sense.is_english_word and surface.isalpha())) and looks_like_symbol(
        sense.spelling
    ):
        # AIDS is not "aids".
        fits = surface == sense.spelling or stem == sense.spelling or (not sense.is_english_word and len(stem) > 4)
        return sense.trust if fits else Trust.NEVER
    if written_in_capitals and (sense.is_english_word or len(stem) < 4) and stem != sense.spelling[:-1]:
        # HAND is not "hand".
        return min(sense.trust, Trust.IF_DEFINED)
    return sense.trust


def _symbol_trust(surface: str, sense: Sense) -> int:
    written, listed = _bare(surface), _bare(sense.spelling)
    if fold(written) != fold(listed):
        return Trust.NEVER  # a plural, as in "MMPs", names a family
    if surface != sense.spelling:
        if _IN_UNIT.search(surface) and ("/" not in surface or "/" not in sense.spelling):
            return Trust.NEVER
        if sense.role != Role.SYMBOL and _FORMULA.fullmatch(surface):
            return min(sense.trust, Trust.WITH_EVIDENCE)
    if " " in surface and " " not in sense.spelling:
        # "IL 6" can be a gene; "at 1" and "NO 2" are not.
        return min(sense.trust, Trust.WITH_EVIDENCE) if len(written) > 3 and written[:2].isupper() else Trust.NEVER
    has_digit = not written.isalpha()
    if has_digit and "-" in surface and "-" not in sense.spelling:
        # PHF-1 is an antibody. Hyphens that are usual for a gene are listed among its spellings.
        return min(sense.trust, Trust.WITH_EVIDENCE)
    if len(written) < 4 and written.isupper() and sense.trust == Trust.AMONG_GENES:
        return Trust.WITH_EVIDENCE  # short capitals abbreviate anything
    if written == listed or written[:2].isupper():
        is_word = written.islower() and not has_digit and sense.is_english_word
        return sense.trust if not is_word or sense.trust == Trust.ALWAYS else min(sense.trust, Trust.IF_DEFINED)
    # Other species' genes and proteins are written Trem2, Bdnf or ApoE.
    if sense.is_english_word and (written[0].islower() or not looks_like_symbol(surface)):  # but not cAMP
        return sense.trust if listed.islower() and sense.trust == Trust.ALWAYS else min(sense.trust, Trust.IF_DEFINED)
    if len(written) == 3 and written.istitle():
        return min(sense.trust, Trust.AMONG_GENES)
    if len(written) < 4 or (written.islower() and not has_digit):
        return min(sense.trust, Trust.WITH_EVIDENCE if len(written) > 2 else Trust.IF_DEFINED)
    return sense.trust


def _joins_unrelated_words(surface: str, spelling: str) -> bool:
    """Keys ignore spaces, so that "beta amyloid" finds "beta-amyloid". But "a trial" is not "atrial"."""
    if surface.lower().removesuffix("s") == spelling.lower().removesuffix("s"):
        return False
    written, listed = words(surface), words(spelling)
    if written == listed and written[0] not in STOP_WORDS:
        return False
    if _NUMBERS.findall(surface) != _NUMBERS.findall(spelling):
        return True  # CA1-4 is not CA14
    lone_letters = {word for word in listed if len(word) == 1}.difference(written)
    if lone_letters and any(
        word[-1] in lone_letters and len(word) > 4 and word[1:].islower() and word.isalpha()
        for word in WORD.findall(surface)
    ):
        return True  # "proteins alpha" is not "protein S (alpha)"
    if " " not in surface:
        return False
    if surface.split()[0] in STOP_WORDS and spelling.split()[0] not in STOP_WORDS:
        return True
    extra = set(written) - set(listed)
    return bool(extra & STOP_WORDS) or (
        len(extra) > 1 and len(WORD.findall(spelling)) == 1 and len(spelling) < 8 and spelling.isalpha()
    )
