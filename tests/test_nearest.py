"""Nearest neighbours, exact and through cells."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from alignprompt.matching import nearest as search
from alignprompt.matching.nearest import nearest
from alignprompt.models.vectors import unit_rows


def through_cells(queries, index, count):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "EXACT_UP_TO", 0)
        patch.setattr(search, "_FEW_VECTORS", 0)
        patch.setattr(search, "_QUERIES_A_ROUND", 64)
        return nearest(queries, index, count)


def coarse_vectors(rng, count):
    """Many are equal, and some are zero."""
    return unit_rows(rng.integers(-1, 2, (count, 4)).astype(np.float32))


@pytest.mark.parametrize("find", [nearest, through_cells])
@given(seed=st.integers(0, 99), query_count=st.integers(0, 90), size=st.integers(0, 90), count=st.integers(0, 99))
def test_each_query_gets_distinct_rows_nearest_first(find, seed, query_count, size, count):
    rng = np.random.default_rng(seed)
    queries, index = coarse_vectors(rng, query_count), coarse_vectors(rng, size)
    query, found, cosine = find(queries, index, count)
    each = min(count, size)
    assert query.tolist() == np.repeat(np.arange(query_count), each).tolist()
    assert len(set(zip(query, found, strict=True))) == len(query)
    assert np.allclose(cosine, (queries[query] * index[found]).sum(axis=1), atol=1e-6)
    by_query = cosine.reshape(query_count, each)
    assert (np.diff(by_query, axis=1) <= 0).all()
    if find is nearest:
        assert np.allclose(by_query, -np.sort(-queries @ index.T, axis=1)[:, :each], atol=1e-6)


def test_cells_find_near_copies_and_repeat_their_result():
    rng = np.random.default_rng(0)
    index = unit_rows(rng.normal(size=(5_000, 32)))
    queries = unit_rows(index[:1_000] + rng.normal(scale=0.1, size=(1_000, 32)))
    found = through_cells(queries, index, 1).found
    assert (found == np.arange(1_000)).mean() > 0.95
    assert np.array_equal(through_cells(queries, index, 1).found, found)


def test_thousands_of_equal_vectors_hide_no_other():
    others = unit_rows(np.random.default_rng(0).normal(size=(200, 16)))
    vectors = np.vstack([others, np.tile(others[0], (12_000, 1))])
    assert len(vectors) ** 2 > search.EXACT_UP_TO
    neighbours = nearest(vectors, vectors, 3)
    assert neighbours.found[::3][1:200].tolist() == list(range(1, 200))
    assert neighbours.cosine[3 * 200 :] == pytest.approx(1, abs=1e-5)
    assert len(set(neighbours.found[3 * 200 :])) == 3
