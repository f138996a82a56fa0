"""Finding the stretches of a text that may be names, by hashing them in a compiled loop.

The names are a Bloom filter. It also holds how each name begins, so that most stretches are given up early.
"""

from array import array
from collections.abc import Iterable
from functools import cache

import numpy as np
from numba import njit
from numpy.typing import NDArray

from kg.text.normalise import LAST_FOLDED_CODE_POINT, blank_possessives, fold, folded_forms, key_hash, term_key

MAX_WORDS = 24
_BEGINNING_STEP = 8  # bytes
_CLAUSE_ENDS = np.isin(np.arange(128), [ord(mark) for mark in ".,;:?!"])
# FNV-1a, with a salt that tells a beginning from a whole name.
_SEED, _PRIME, _BEGINNING, _MIX = map(np.uint64, (0xCBF29CE484222325, 0x100000001B3, 0x5BD1E995, 0x9E3779B97F4A7C15))
_JOINED, _AFTER_INITIAL, _NEW_CLAUSE = range(3)

Filter = NDArray[np.uint64]


def empty_filter(names: int) -> Filter:
    return np.zeros(1 << max(16, names.bit_length()), np.uint64)


def add_keys(names: Filter, keys: Iterable[str]) -> None:
    forms = "".join([f"{form}\n" for key in keys for form in folded_forms(key)])
    _add(names, np.frombuffer(forms.encode(), np.uint8))


class Scanner:
    def __init__(self, names: Filter) -> None:
        self._tables = *_folding(), names

    def spans(self, text: str) -> Iterable[tuple[int, int]]:
        """Runs of whole words within a clause that may be names: by start, the longest first."""
        bounds = iter(_scan(text.encode("utf-32-le", "replace"), *self._tables).tolist())
        return zip(bounds, bounds, strict=False)


def occurring(names: Iterable[list[str]], texts: Iterable[str]) -> NDArray[np.bool_]:
    """For each name of each batch, whether it could match in one of the texts. A few that could not are flagged too."""
    known, hashes = empty_filter(10_000_000), array("I")
    for batch in names:
        keys = list(map(term_key, batch))
        add_keys(known, keys)
        hashes.extend(map(key_hash, keys))
    scanner = Scanner(known)
    surfaces = {text[start:end] for text in map(blank_possessives, texts) for start, end in scanner.spans(text)}
    seen = np.array([key_hash(term_key(surface)) for surface in surfaces], np.uint32)
    seen.sort()
    wanted = np.frombuffer(hashes, np.uint32)
    return np.append(seen, -1)[seen.searchsorted(wanted)] == wanted  # type: ignore[no-any-return]


@cache
def _folding() -> tuple[NDArray[np.int32], NDArray[np.uint8]]:
    """Where the folded bytes of each code point begin, and those bytes."""
    folded = [fold(chr(code)).encode() for code in range(LAST_FOLDED_CODE_POINT + 2)]
    return np.cumsum([0, *map(len, folded)], dtype=np.int32), np.frombuffer(b"".join(folded), np.uint8)


@njit(cache=True, inline="always")
def _slot(state: np.uint64, size: int) -> tuple[np.uint64, np.uint64]:
    """A hash's word in the filter, and its four bits there."""
    mixed = (state ^ (state >> np.uint64(32))) * _MIX
    bits = np.uint64(0)
    for shift in (12, 18, 24, 30):
        bits |= np.uint64(1) << ((mixed >> np.uint64(shift)) & np.uint64(63))
    return (mixed >> np.uint64(36)) & np.uint64(size - 1), bits


@njit(cache=True, inline="always")
def _has(names: Filter, state: np.uint64) -> bool:
    word, bits = _slot(state, len(names))
    return names[word] & bits == bits  # type: ignore[no-any-return]


@njit(cache=True, nogil=True)
def _add(names: Filter, lines: NDArray[np.uint8]) -> None:
    state, length = _SEED, 0
    for byte in lines:
        if byte == 10 or (length and length % _BEGINNING_STEP == 0):
            word, bits = _slot(state if byte == 10 else state ^ _BEGINNING, len(names))
            names[word] |= bits
        state, length = (_SEED, 0) if byte == 10 else ((state ^ np.uint64(byte)) * _PRIME, length + 1)


@njit(cache=True, nogil=True)
def _scan(text: bytes, offsets: NDArray[np.int32], table: NDArray[np.uint8], names: Filter) -> NDArray[np.int32]:
    words, folded = _words(np.frombuffer(text, np.uint32), offsets, table)
    found = np.empty(2 * MAX_WORDS * len(words), np.int32)
    size = 0
    for first in range(len(words)):
        state, length, first_found = _SEED, 0, size
        place = words[first - 1, 2] if first else 0
        for last in range(first, min(first + MAX_WORDS, len(words))):
            if last > first and words[last, 3] > (_AFTER_INITIAL if last == first + 1 else _JOINED):
                break
            while place < words[last, 2]:
                if length and length % _BEGINNING_STEP == 0 and not _has(names, state ^ _BEGINNING):
                    break
                state = (state ^ np.uint64(folded[place])) * _PRIME
                place, length = place + 1, length + 1
            if place < words[last, 2]:
                break
            if _has(names, state):
                for shorter in range(size, first_found, -2):
                    found[shorter + 1] = found[shorter - 1]
                found[size], found[first_found + 1] = words[first, 0], words[last, 1]
                size += 2
    return found[:size]


@njit(cache=True, nogil=True)
def _words(
    codes: NDArray[np.uint32], offsets: NDArray[np.int32], table: NDArray[np.uint8]
) -> tuple[NDArray[np.int32], NDArray[np.uint8]]:
    """Each word's start, end, end among the folded bytes and tie to the word before; and the folded bytes."""
    size = 0
    for code in codes:
        code = min(code, LAST_FOLDED_CODE_POINT + 1)
        size += offsets[code + 1] - offsets[code]
    words, folded = np.empty((len(codes) // 2 + 1, 4), np.int32), np.empty(size, np.uint8)
    word, size, tie, in_word = -1, 0, _JOINED, False
    for position in range(len(codes)):
        code = min(codes[position], LAST_FOLDED_CODE_POINT + 1)
        if offsets[code + 1] > offsets[code]:
            if not in_word:
                word += 1
                words[word, 0], words[word, 3], tie, in_word = position, tie, _JOINED, True
            for index in range(offsets[code], offsets[code + 1]):
                folded[size] = table[index]
                size += 1
            words[word, 1], words[word, 2] = position + 1, size
            continue
        if code == 10 or (
            code < 128 and _CLAUSE_ENDS[code] and position + 1 < len(codes) and codes[position + 1] == 32
        ):
            is_initial = code == 46 and in_word and position - words[word, 0] <= 2  # E. coli, St. Louis
            tie = _AFTER_INITIAL if is_initial else _NEW_CLAUSE
        in_word = False
    return words[: word + 1], folded
