"""Bootstrap samples."""

from collections.abc import Callable

import numpy as np

from alignprompt.ontology.hierarchy import Floats

# With so many, the ends of a 95% interval each rest on 50 draws.
_DRAWS = 2_000
# Bounds the memory that the weights take.
_DRAWS_A_BLOCK = 100


def resampled(units: Floats, measure: Callable[[Floats, Floats], Floats], rng: np.random.Generator) -> Floats:
    """Return a measure on each bootstrap sample of a table's rows.

    Equal rows are drawn as one kind, which is far quicker. `measure` gets how often each sample (row) has each kind
    (column), and the kinds.

    >>> set(resampled(np.ones((3, 1)), np.matmul, np.random.default_rng(0)).ravel().tolist())
    {3.0}
    """
    kinds, counts = np.unique(units, axis=0, return_counts=True)
    blocks = (
        rng.multinomial(counts.sum(), counts / counts.sum(), _DRAWS_A_BLOCK).astype(float)
        for _ in range(_DRAWS // _DRAWS_A_BLOCK)
    )
    return np.concatenate([measure(weights, kinds) for weights in blocks])
