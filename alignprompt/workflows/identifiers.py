"""Find the entities that a file's pairs name, and say plainly when the file does not fit the ontologies."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from alignprompt.errors import InputError
from alignprompt.ontology import Ontology
from alignprompt.ontology.finding import Location, warn_of_moves
from alignprompt.ontology.hierarchy import Indices
from alignprompt.ontology.kinds_named import covering

ABSENT = -1


def describe(given: object, role: str) -> str:
    """Name an input in a message: a file by its path, anything else by its role."""
    return str(given) if isinstance(given, str) or hasattr(given, "__fspath__") else role


def covering_pairs(table: pd.DataFrame, source: Ontology, target: Ontology) -> tuple[Ontology, Ontology]:
    """Return the two ontologies with the kinds of entity that a table's pairs need."""
    return covering(source, table["source"].tolist()), covering(target, table["target"].tolist())


def number_pairs(
    sources: Sequence[str],
    targets: Sequence[str],
    source: Ontology,
    target: Ontology,
    origin: str,
    *,
    merge: bool = False,
) -> tuple[Indices, Indices]:
    """Return each pair's numbers, `ABSENT` where there is no such entity. Refuse pairs that hardly fit.

    Old ids move to their current entities. A file that lists a pair under both a retired entity and its replacement
    may say different things of the two, so the retired one stays, unless `merge` is set.
    """
    left, stated_left = _numbers(sources, source)
    right, stated_right = _numbers(targets, target)
    found = _count_found(left, right)
    if 2 * found < len(left):
        if _count_found(_numbers(sources, target)[0], _numbers(targets, source)[0]) > found:
            raise InputError(
                f"{origin}: its sides are swapped: its sources are entities of {target.origin}, "
                f"and its targets of {source.origin}"
            )
        if 10 * found < len(left):
            raise InputError(f"{origin}: {absent_entities(sources, targets, left, right, source, target)}")

    moved = (left != stated_left) | (right != stated_right)
    if not merge and moved.any():
        pairs = left * (len(target) + 1) + right
        staying = moved & np.isin(pairs, pairs[~moved]) & (np.minimum(stated_left, stated_right) != ABSENT)
        left, right = np.where(staying, stated_left, left), np.where(staying, stated_right, right)
        moved &= ~staying
    moves = _moves(sources, left, stated_left, source) | _moves(targets, right, stated_right, target)
    warn_of_moves(origin, moves, f", in {moved.sum():,} of {len(moved):,} pairs")
    return left, right


def current_iris(identifiers: Iterable[str], ontology: Ontology, origin: str) -> dict[str, str]:
    """Return the IRI that each known id stands for today, and say how many moved."""
    names = list(identifiers)
    ontology = covering(ontology, names)
    found = ontology.locate_all(names)
    warn_of_moves(origin, {name: ontology.ids[place.number] for name, place in found.items() if place.moved})
    return {name: ontology.iris[place.number] for name, place in found.items()}


def require_pairs(
    sources: Sequence[str], targets: Sequence[str], source: Ontology, target: Ontology, origin: str
) -> tuple[Indices, Indices]:
    """Return each pair's numbers, and refuse the file if any entity is absent."""
    left, right = number_pairs(sources, targets, source, target, origin)
    if cause := absent_entities(sources, targets, left, right, source, target):
        raise InputError(f"{origin}: {cause}")
    return left, right


def absent_entities(
    sources: Sequence[str],
    targets: Sequence[str],
    left: Indices,
    right: Indices,
    source: Ontology,
    target: Ontology,
) -> str:
    """Say how many pairs name an entity that is not there, with an example; or "" if none does."""
    rows = np.flatnonzero(np.minimum(left, right) == ABSENT)
    if not len(rows):
        return ""
    name, ontology = (sources[rows[0]], source) if left[rows[0]] == ABSENT else (targets[rows[0]], target)
    return (
        f"{len(rows):,} of {len(left):,} pairs name entities that are not in the ontologies; "
        f"for one, {ontology.origin} has no {ontology.noun} {name}"
    )


def _numbers(identifiers: Sequence[str], ontology: Ontology) -> tuple[Indices, Indices]:
    """Return the entity that each id stands for today, and the entity that has this very id."""
    found, nowhere = ontology.locate_all(identifiers), Location(ABSENT, None)
    places = [found.get(identifier, nowhere) for identifier in identifiers]
    current = [place.number for place in places]
    stated = [ABSENT if place.stated is None else place.stated for place in places]
    return np.array(current, dtype=np.int64), np.array(stated, dtype=np.int64)


def _count_found(left: Indices, right: Indices) -> int:
    return int((np.minimum(left, right) != ABSENT).sum())


def _moves(identifiers: Sequence[str], numbers: Indices, stated: Indices, ontology: Ontology) -> dict[str, str]:
    return {identifiers[row]: ontology.ids[numbers[row]] for row in np.flatnonzero(numbers != stated).tolist()}
