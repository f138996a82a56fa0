"""How much more often two concepts share articles than chance would have it."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def association(both: ArrayLike, first: ArrayLike, second: ArrayLike, articles: int) -> NDArray[np.float64]:
    """A cautious phi coefficient of two concepts over the articles: 0 to 1, and damped where few have both."""
    n_both, n_first, n_second = (np.asarray(count, np.float64) for count in (both, first, second))
    # As if some unrelated articles were loaded too. Otherwise, in a corpus that is all about A, nothing
    # could be associated with A.
    total = 1.1 * articles + 10
    expected = n_first * n_second / total
    # Less one standard deviation, or words that are everywhere ("Role") would link by luck.
    excess = np.maximum(n_both - expected - np.sqrt(expected), 0)
    spread = np.sqrt(n_first * (1 - n_first / total) * n_second * (1 - n_second / total))
    strength: NDArray[np.float64] = np.minimum(excess / spread, 1) * n_both / (n_both + 1)
    return strength
