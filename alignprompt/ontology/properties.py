"""Properties from RDF statements, with their hierarchy, domains, ranges and inverses."""

from alignprompt.ontology.entities import EntityKind, EntityRecord, Tie
from alignprompt.ontology.rdf import Statements, is_own, members_of, resources
from alignprompt.ontology.vocabulary import (
    DOMAINS,
    LITERAL_TYPES,
    OBJECT_PROPERTY_TYPES,
    OBSOLETE_PROPERTY,
    OWL,
    RANGES,
    RDF,
    RDFS,
)

_TYPE, _SUBPROPERTY, _INVERSE = RDF + "type", RDFS + "subPropertyOf", OWL + "inverseOf"
_COMBINATIONS = (OWL + "unionOf", OWL + "intersectionOf")
PREDICATES = {*DOMAINS, *RANGES, _SUBPROPERTY, _INVERSE, *_COMBINATIONS}

_DATA_PROPERTY, _DEPRECATED = OWL + "DatatypeProperty", OWL + "DeprecatedProperty"
_PROPERTY_TYPES = {*OBJECT_PROPERTY_TYPES, _DATA_PROPERTY, _DEPRECATED, RDF + "Property", OWL + "FunctionalProperty"}


def extract_properties(statements: Statements) -> dict[str, EntityRecord]:
    """Return a record, as yet without names, for each property that is not for annotations."""
    types = statements[_TYPE]
    declared = {iri for iri, own in types.items() if not _PROPERTY_TYPES.isdisjoint(own)}
    # RDFS needs no declaration: whatever has a domain or a range is a property.
    declared.update(*(statements[predicate] for predicate in DOMAINS + RANGES))
    return {
        iri: _record(statements, iri)
        for iri in declared
        if is_own(iri) and OWL + "AnnotationProperty" not in types.get(iri, ())
    }


def _record(statements: Statements, iri: str) -> EntityRecord:
    types, parents = resources(statements, _TYPE, iri), resources(statements, _SUBPROPERTY, iri)
    ranges = _named_in(statements, RANGES, iri)
    datatypes = [own for own in ranges if _is_datatype(statements, own)]
    tied: dict[Tie, list[str]] = {
        "domain": _named_in(statements, DOMAINS, iri),
        "range": [own for own in ranges if own not in datatypes],
        "inverse": resources(statements, _INVERSE, iri),
    }
    return EntityRecord(
        kind=_kind(types, holds_only_literals=bool(datatypes) and not tied["range"]),
        parents=list(filter(is_own, parents)),
        ties=tuple((tie, other) for tie, others in tied.items() for other in others),
        datatype=min(datatypes, default=None),
        deprecated=_DEPRECATED in types or OBSOLETE_PROPERTY in parents,
    )


def _is_datatype(statements: Statements, iri: str) -> bool:
    return iri.startswith(LITERAL_TYPES) or RDFS + "Datatype" in resources(statements, _TYPE, iri)


def _kind(types: list[str], *, holds_only_literals: bool) -> EntityKind:
    if _DATA_PROPERTY in types:
        return EntityKind.DATA_PROPERTY
    if not OBJECT_PROPERTY_TYPES.isdisjoint(types):
        return EntityKind.OBJECT_PROPERTY
    return EntityKind.DATA_PROPERTY if holds_only_literals else EntityKind.PROPERTY


def _named_in(statements: Statements, predicates: tuple[str, ...], iri: str) -> list[str]:
    """Return what the predicates lead to, with unions and intersections taken apart at any depth."""
    waiting = [node for predicate in predicates for node in resources(statements, predicate, iri)]
    seen = set()
    while waiting:
        node = waiting.pop()
        if node.startswith("_:") and node not in seen:
            waiting += [member for predicate in _COMBINATIONS for member in members_of(statements, predicate, node)]
        seen.add(node)
    return sorted(node for node in seen if not node.startswith("_:"))
