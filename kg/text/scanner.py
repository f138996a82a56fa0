"""Finding the stretches of a text that may be names, by hashing them in a compiled loop."""

import zlib

import numpy as np
from numba import njit
from numpy.typing import NDArray

from kg.text.normalise import LAST_FOLDED_CODE_POINT, fold

MAX_WORDS = 12
_FILTER_BITS = 26
# The table behind zlib.crc32, so that the loop below and `key_hash` agree.
_CRC_TABLE = np.array([zlib.crc32(bytes([byte]), 0xFFFFFFFF) ^ 0xFFFFFFFF for byte in range(256)], np.int64)
_CLAUSE_ENDS = np.isin(np.arange(128), [ord(mark) for mark in ".,;:?!"])


class Scanner:
    def __init__(self, hashes: NDArray[np.uint32]) -> None:
        self._hashes = hashes
        seen = np.zeros(2**_FILTER_BITS, np.bool_)
        seen[hashes >> (32 - _FILTER_BITS)] = True
        self._filter = np.packbits(seen, bitorder="little")
        folded = [fold(chr(code)).encode() for code in range(LAST_FOLDED_CODE_POINT + 2)]
        self._offsets = np.cumsum([0, *map(len, folded)])
        self._bytes = np.frombuffer(b"".join(folded), np.uint8)

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Runs of whole words within a clause whose folded form has a known hash, by start and then end."""
        codes = np.frombuffer(text.encode("utf-32-le"), np.uint32)
        return _scan(codes, self._offsets, self._bytes, self._filter, self._hashes)  # type: ignore[no-any-return]


@njit(cache=True, nogil=True)
def _scan(
    codes: NDArray[np.uint32],
    offsets: NDArray[np.int64],
    folded: NDArray[np.uint8],
    hash_filter: NDArray[np.uint8],
    hashes: NDArray[np.uint32],
) -> list[tuple[int, int]]:
    size = len(codes)
    clamped = np.minimum(codes, LAST_FOLDED_CODE_POINT + 1)
    in_word = np.zeros(size + 1, np.bool_)
    for position in range(size):
        in_word[position] = offsets[clamped[position] + 1] > offsets[clamped[position]]

    found = [(0, 0) for _ in range(0)]
    for start in range(size):
        if not in_word[start] or (start and in_word[start - 1]):
            continue
        state, word_count = 0xFFFFFFFF, 0
        for position in range(start, size):
            code = clamped[position]
            if not in_word[position]:
                before_space = position + 1 < size and clamped[position + 1] == 32
                if code == 10 or (code < 128 and _CLAUSE_ENDS[code] and before_space):
                    break
                continue
            for index in range(offsets[code], offsets[code + 1]):
                state = _CRC_TABLE[(state ^ folded[index]) & 0xFF] ^ (state >> 8)
            if in_word[position + 1]:
                continue
            value = state ^ 0xFFFFFFFF
            bit = value >> (32 - _FILTER_BITS)
            if hash_filter[bit >> 3] >> (bit & 7) & 1:
                row = np.searchsorted(hashes, np.uint32(value))
                if row < len(hashes) and hashes[row] == value:
                    found.append((start, position + 1))
            word_count += 1
            if word_count == MAX_WORDS:
                break
    return found
