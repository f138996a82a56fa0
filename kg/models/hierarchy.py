"""The MeSH hierarchy as arrays, with the information content of Seco et al. (2004)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Hierarchy(NamedTuple):
    """Descriptor d's ancestors, itself included, are `ancestors[starts[d]:starts[d + 1]]`, most telling first."""

    starts: NDArray[np.int64]
    ancestors: NDArray[np.int64]
    information: NDArray[np.float64]


def build_hierarchy(tree_numbers: Sequence[Sequence[str]]) -> Hierarchy:
    """Ancestors come from tree numbers. A chain of parents would stray from one tree into another."""
    owners = {number: descriptor for descriptor, numbers in enumerate(tree_numbers) for number in numbers}
    above = []
    for descriptor, numbers in enumerate(tree_numbers):
        prefixes = {number.rsplit(".", cut)[0] for number in numbers for cut in range(1, number.count(".") + 1)}
        above.append({descriptor, *(owners[prefix] for prefix in prefixes if prefix in owners)})
    flat = np.array([ancestor for ancestors in above for ancestor in ancestors], np.int64)
    hyponyms_and_self = np.bincount(flat, minlength=len(above))
    information = 1 - np.log(hyponyms_and_self) / np.log(max(len(above), 2))
    ordered = [ancestor for ancestors in above for ancestor in sorted(ancestors, key=lambda a: (-information[a], a))]
    return Hierarchy(np.cumsum([0, *map(len, above)]), np.array(ordered, np.int64), information)
