"""From a record an entity to a column a field, as `Ontology` keeps them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from operator import itemgetter
from types import MappingProxyType
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from alignprompt.ontology.entities import SCOPES, Condition, EntityRecord, Scope
from alignprompt.ontology.hierarchy import Hierarchy, Indices, incidence
from alignprompt.ontology.identifiers import Identifier, short_id

Columns = dict[str, Any]
"""Values for `Ontology`'s fields."""
Value = TypeVar("Value")
Scalar = TypeVar("Scalar", bound=np.generic)

_TUPLES = ("iris", "ids", "labels", "label_languages", "definitions", "undeclared_parents")
_ARRAYS = ("kinds", "skos_concepts", "deprecated", "use_in_alignment")
_BY_NUMBER = ("translations", "datatypes", "other_ids", "replaced_by", "cross_references", "logical_definitions")
_EDGES = ("links", "ties")


def columns_of(by_iri: Mapping[str, EntityRecord], origin: str, after: Sequence[str] = ()) -> Columns:
    """Lay records out in their order. Their numbers follow those of some earlier IRIs, which they may refer to."""
    index = {iri: number for number, iri in enumerate((*after, *by_iri))}
    records, first = list(by_iri.values()), len(after)
    is_a, links, ties = [], defaultdict(list), defaultdict(list)
    undeclared: list[tuple[str, ...]] = [()] * len(records)
    for number, record in enumerate(records, start=first):
        for parent in record.parents:
            # An IRI that is a class too is numbered as one, and cannot be a property's parent.
            if parent in by_iri:
                is_a.append((number, index[parent]))
            else:
                undeclared[number - first] = tuple(sorted({*undeclared[number - first], parent}))
        for relation, other in record.links:
            if other in index:
                links[relation].append((number, index[other]))
        for tie, other in record.ties:
            if other in index:
                ties[tie].append((number, index[other]))

    def by_number(values: Iterable[Value]) -> Mapping[int, Value]:
        return MappingProxyType({number: value for number, value in enumerate(values, start=first) if value})

    return {
        "iris": tuple(by_iri),
        "ids": tuple(record.id or short_id(iri) for iri, record in by_iri.items()),
        "kinds": frozen(np.array([record.kind for record in records], dtype=np.int8)),
        "skos_concepts": frozen(np.array([record.is_skos_concept for record in records], dtype=bool)),
        "labels": tuple(record.label for record in records),
        "label_languages": tuple(record.language for record in records),
        "synonyms": MappingProxyType(_synonyms_by_scope(records)),
        "translations": by_number(record.translations and _in_order(record.translations) for record in records),
        "definitions": tuple(record.definition for record in records),
        "is_a": hierarchy_of(edge_array(is_a), len(index), origin),
        "links": MappingProxyType({name: edge_array(links[name]) for name in sorted(links)}),
        "logical_definitions": by_number(_numbered(record.logical_definition, index) for record in records),
        "ties": MappingProxyType({name: edge_array(ties[name]) for name in sorted(ties)}),
        "datatypes": by_number(record.datatype for record in records),
        "undeclared_parents": tuple(undeclared),
        "deprecated": frozen(np.array([record.deprecated for record in records], dtype=bool)),
        "use_in_alignment": frozen(np.array([record.use_in_alignment for record in records], dtype=bool)),
        "other_ids": by_number(record.other_ids and _distinct(record.other_ids) for record in records),
        "replaced_by": by_number(record.replaced_by and _distinct(record.replaced_by) for record in records),
        "cross_references": by_number(_in_order(record.cross_references) for record in records),
    }


def appended(ontology: Any, later: Columns) -> Columns:
    """Return an ontology's columns with those of later entities added."""
    earlier = {name: getattr(ontology, name) for name in later}
    is_a = np.hstack([earlier["is_a"].parents.nonzero(), later["is_a"].parents.nonzero()])
    synonyms = {scope: earlier["synonyms"][scope] + later["synonyms"][scope] for scope in SCOPES}
    return {
        **{name: earlier[name] + later[name] for name in _TUPLES},
        **{name: frozen(np.concatenate([earlier[name], later[name]])) for name in _ARRAYS},
        **{name: MappingProxyType({**earlier[name], **later[name]}) for name in _BY_NUMBER},
        **{name: _joined_edges(earlier[name], later[name]) for name in _EDGES},
        "synonyms": MappingProxyType(synonyms),
        "is_a": hierarchy_of(is_a, len(later["is_a"]), ontology.origin),
    }


def edge_array(edges: list[tuple[int, int]]) -> Indices:
    """Return edges as a row of starts and a row of ends, without loops."""
    array = np.array(edges, dtype=np.int32).reshape(-1, 2)
    return frozen(array[array[:, 0] != array[:, 1]].T)


def hierarchy_of(edges: Indices, count: int, origin: str) -> Hierarchy:
    """Return the hierarchy that some edges make."""
    return Hierarchy(incidence(edges[0], edges[1], (count, count)), origin)


def frozen(array: NDArray[Scalar]) -> NDArray[Scalar]:
    """Return an array, which can then no longer be changed."""
    array.flags.writeable = False
    return array


def _joined_edges(earlier: Mapping[str, Indices], later: Mapping[str, Indices]) -> Mapping[str, Indices]:
    none = edge_array([])
    names = sorted({*earlier, *later})
    return MappingProxyType(
        {name: frozen(np.hstack([earlier.get(name, none), later.get(name, none)])) for name in names}
    )


def _numbered(conditions: tuple[Condition, ...], index: Mapping[str, int]) -> tuple[tuple[str, int], ...]:
    """Return a logical definition by numbers, or nothing if it names a class that the ontology lacks."""
    if not conditions or any(iri not in index for _, iri in conditions):
        return ()
    return tuple(sorted({(relation, index[iri]) for relation, iri in conditions}))


def _in_order(values: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(sorted(set(values))) if len(values) > 1 else values


def _distinct(identifiers: tuple[Identifier, ...]) -> tuple[Identifier, ...]:
    return tuple({identifier.iri: identifier for identifier in sorted(identifiers)}.values())


def _synonyms_by_scope(records: list[EntityRecord]) -> dict[Scope, tuple[tuple[str, ...], ...]]:
    by_scope: dict[Scope, list[tuple[str, ...]]] = {scope: [()] * len(records) for scope in SCOPES}
    for number, record in enumerate(records):
        if record.synonyms:
            for scope, synonyms in groupby(sorted(set(record.synonyms)), itemgetter(0)):
                by_scope[scope][number] = tuple([text for _, text in synonyms if text != record.label])
    return {scope: tuple(texts) for scope, texts in by_scope.items()}
