"""Each vector's nearest neighbours among others: exactly in small sets, and through k-means cells in large ones."""

from math import isqrt
from typing import NamedTuple

import numpy as np
from scipy import sparse

from alignprompt.models.vectors import Vectors, unit_rows
from alignprompt.ontology.hierarchy import Floats, Indices

EXACT_UP_TO = 100_000_000
"""This many pairs of sketches are compared in about a third of a second."""

# With no more vectors than this on one side, to compare them all costs little more than to find the cells.
_FEW_VECTORS = 1_000
# The queries share this many searches of a cell, which take about a second. So fewer queries get better recall.
_VISITS = 400_000
# With this many cells searched for a query, about three quarters of its nearest are still found.
_LEAST_PROBES = 6
# With more, a few queries would search so much of the index that cells would save little.
_MOST_PROBES = 24
# The centres need only be rough: half the rounds on half the sample cost two points of recall.
_KMEANS_ROUNDS = 8
_SAMPLE_A_CELL = 48
# A cell with this many times the mean number of members may be full of copies, which k-means cannot part.
_CROWDED = 8
# 2 MB of cosines stay in the processor's cache while the best are picked out.
_COSINES_A_BLOCK = 500_000
# With fewer rows, a matrix product spends its time reading the index.
_LEAST_ROWS_A_BLOCK = 32
# This bounds the memory for the results of all probes, and leaves each cell enough queries for a quick product.
_QUERIES_A_ROUND = 32_768
# Up to this many, one pass over a row for each of its best values is quicker than a sort.
_MOST_PASSES = 64


class Neighbours(NamedTuple):
    """Pairs of a query's row and an index's row, by query and then nearest first."""

    query: Indices
    found: Indices
    cosine: Floats


class _Best(NamedTuple):
    """By query and rank."""

    places: Indices
    cosines: Floats


class _Cells(NamedTuple):
    """An index, divided by which centre is nearest."""

    centres: Vectors
    members: list[Indices]


def nearest(queries: Vectors, index: Vectors, count: int) -> Neighbours:
    """Give each query `count` distinct rows of the index, or all if it has fewer. Vectors have length 1, or 0.

    Beyond `EXACT_UP_TO` pairs, some of the nearest may be missed. The same input always gives the same result.

    >>> index = np.array([[1, 0], [0.6, 0.8], [0, 1]], dtype=np.float32)
    >>> nearest(index[2:], index, 2).found.tolist()
    [2, 1]
    """
    count = min(count, len(index))
    if count <= 0 or len(queries) == 0:
        return Neighbours(np.zeros(0, dtype=np.intp), np.zeros(0, dtype=np.intp), np.zeros(0, dtype=np.float32))
    is_small = len(queries) * len(index) <= EXACT_UP_TO or min(len(queries), len(index)) <= _FEW_VECTORS
    best = _search_all(queries, index, count) if is_small else _search_by_cells(queries, index, count)
    return Neighbours(np.repeat(np.arange(len(queries)), count), best.places.ravel(), best.cosines.ravel())


def _search_all(queries: Vectors, index: Vectors, count: int) -> _Best:
    rows = max(_LEAST_ROWS_A_BLOCK, _COSINES_A_BLOCK // len(index))
    blocks = (queries[start : start + rows] @ index.T for start in range(0, len(queries), rows))
    return _joined([_take_best(cosines, count) for cosines in blocks])


def _take_best(cosines: Floats, count: int) -> _Best:
    """Return each row's largest values, the first of equals first. The table is overwritten."""
    if count > _MOST_PASSES:
        order = np.argsort(-cosines, axis=1, kind="stable")[:, :count].copy()
        return _Best(order, np.take_along_axis(cosines, order, axis=1))
    rows = np.arange(len(cosines))
    best = _Best(np.empty((len(rows), count), dtype=np.intp), np.empty((len(rows), count), dtype=np.float32))
    for rank in range(count):
        places = cosines.argmax(axis=1)
        best.places[:, rank] = places
        best.cosines[:, rank] = cosines[rows, places]
        cosines[rows, places] = -np.inf
    return best


def _joined(parts: list[_Best]) -> _Best:
    return _Best(np.concatenate([part.places for part in parts]), np.concatenate([part.cosines for part in parts]))


def _search_by_cells(queries: Vectors, index: Vectors, count: int) -> _Best:
    probes = min(max(_VISITS // len(queries), _LEAST_PROBES), _MOST_PROBES)
    cells = _divide(index, _cell_count(len(queries), len(index), probes), count)
    probes = min(probes, len(cells.centres))
    rounds = (queries[start : start + _QUERIES_A_ROUND] for start in range(0, len(queries), _QUERIES_A_ROUND))
    best = _joined([_probe(some, index, cells, probes, count) for some in rounds])
    lacking = np.flatnonzero(np.isneginf(best.cosines[:, -1]))
    if len(lacking):  # Their cells held too few vectors.
        best.places[lacking], best.cosines[lacking] = _search_all(queries[lacking], index, count)
    return best


def _cell_count(query_count: int, index_count: int, probes: int) -> int:
    """Balance the work of finding every vector's cells against that of searching in them."""
    return isqrt(probes * query_count * index_count // (query_count + index_count))


def _divide(index: Vectors, cell_count: int, copies_kept: int) -> _Cells:
    centres = _kmeans(index, cell_count)
    members = _places_by_value(_nearest_centre(index, centres), len(centres))
    for cell, rows in enumerate(members):
        if len(rows) > _CROWDED * len(index) / cell_count:
            members[cell] = _without_spare_copies(rows, index, copies_kept)
    occupied = [cell for cell, rows in enumerate(members) if len(rows)]
    return _Cells(centres[occupied], [members[cell] for cell in occupied])


def _kmeans(vectors: Vectors, cell_count: int) -> Vectors:
    """Return centres of length 1, fitted to a seeded sample."""
    shuffled = np.random.default_rng(0).permutation(len(vectors))
    sample = vectors[shuffled[: _SAMPLE_A_CELL * cell_count]]
    centres = sample[:cell_count]
    ones, rows = np.ones(len(sample), dtype=np.float32), np.arange(len(sample))
    for _ in range(_KMEANS_ROUNDS):
        cells = _nearest_centre(sample, centres)
        membership = sparse.csr_array((ones, (cells, rows)), shape=(len(centres), len(sample)))
        centres = unit_rows(membership @ sample)
    return centres


def _nearest_centre(vectors: Vectors, centres: Vectors) -> Indices:
    return _search_all(vectors, centres, 1).places[:, 0]


def _places_by_value(values: Indices, value_count: int) -> list[Indices]:
    """List where each value occurs.

    >>> [places.tolist() for places in _places_by_value(np.array([2, 0, 2]), 3)]
    [[1], [], [0, 2]]
    """
    narrow = values.astype(np.min_scalar_type(value_count))  # NumPy sorts narrow integers in linear time.
    ends = np.bincount(values, minlength=value_count).cumsum()
    return np.split(np.argsort(narrow, kind="stable"), ends[:-1])


def _without_spare_copies(rows: Indices, index: Vectors, copies_kept: int) -> Indices:
    """Keep the first few of equal vectors, since no query could be given the later ones."""
    copies_seen: dict[bytes, int] = {}
    kept = []
    for row in rows:
        content = index[row].tobytes()
        copies_seen[content] = copies_seen.get(content, 0) + 1
        if copies_seen[content] <= copies_kept:
            kept.append(row)
    return np.array(kept)


def _probe(queries: Vectors, index: Vectors, cells: _Cells, probes: int, count: int) -> _Best:
    """Search each query's nearest cells. Where they hold too few vectors, the last cosines are minus infinity."""
    cell_by_visit = _search_all(queries, cells.centres, probes).places.ravel()
    found = np.zeros((len(cell_by_visit), count), dtype=np.intp)
    cosines = np.full(found.shape, -np.inf, dtype=np.float32)
    for members, visits in zip(cells.members, _places_by_value(cell_by_visit, len(cells.centres)), strict=True):
        if len(visits):
            ranks = min(count, len(members))
            in_cell = _search_all(queries[visits // probes], index[members], ranks)
            found[visits, :ranks] = members[in_cell.places]
            cosines[visits, :ranks] = in_cell.cosines
    overall = _take_best(cosines.reshape(len(queries), -1), count)
    return _Best(np.take_along_axis(found.reshape(len(queries), -1), overall.places, axis=1), overall.cosines)
