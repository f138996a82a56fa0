"""Where A, C and the topics go in a picture. A and C are the first two points, and lie left and right."""

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]

ROUNDS = 150


def plane_places(vectors: NDArray[np.floating]) -> Points:
    """How far along the line from A to C each vector lies, and how far off it. Distances to both ends stay true."""
    offsets = vectors.astype(np.float64) - vectors[0]
    along = offsets @ offsets[1] / max(float(np.linalg.norm(offsets[1])), 1e-12)
    return np.column_stack([along, np.sqrt(np.maximum(np.square(offsets).sum(axis=1) - along**2, 0))])


def network_places(weights: NDArray[np.float64]) -> Points:
    """Stress majorisation (Gansner et al. 2004) of the number of steps between nodes."""
    size = len(weights)
    steps = np.where(weights > 0, 1.0, np.inf)
    np.fill_diagonal(steps, 0)
    for node in range(size):
        steps = np.minimum(steps, steps[:, node, None] + steps[node])
    steps[np.isinf(steps)] = steps[np.isfinite(steps)].max() + 1

    pull = np.divide(1, steps**2, out=np.zeros_like(steps), where=steps > 0)
    solver = np.linalg.pinv(np.diag(pull.sum(axis=1)) - pull, hermitian=True)
    # Start with A and C apart, and break ties.
    places = np.column_stack([steps[0] - steps[1], steps[-1]]) + np.random.default_rng(0).normal(0, 0.1, (size, 2))
    for _ in range(ROUNDS):
        push = pull * steps / np.maximum(np.hypot(*(axis[:, None] - axis for axis in places.T)), 1e-9)
        places = solver @ (push.sum(axis=1)[:, None] * places - push @ places)
    # The long side lies flat.
    places = places @ np.linalg.svd(places, full_matrices=False)[2].T
    return np.asarray(places * [1 if places[0, 0] <= places[1, 0] else -1, 1])
