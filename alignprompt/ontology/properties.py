"""Properties from RDF statements, with their hierarchy, domains, ranges and inverses."""

from alignprompt.ontology.entities import EntityKind, EntityRecord, Tie
from alignprompt.ontology.rdf import Statements, is_own, members_of, resources
from alignprompt.ontology.vocabulary import DOMAINS, OBJECT_PROPERTY_TYPES, OWL, RANGES, RDF, RDFS, XSD

_SUBPROPERTY, _INVERSE, _UNION = RDFS + "subPropertyOf", OWL + "inverseOf", OWL + "unionOf"
PREDICATES = {*DOMAINS, *RANGES, _SUBPROPERTY, _INVERSE, _UNION}

_DATA_PROPERTY = OWL + "DatatypeProperty"
_PROPERTY_TYPES = {*OBJECT_PROPERTY_TYPES, _DATA_PROPERTY, RDF + "Property", OWL + "FunctionalProperty"}
_LITERALS = (XSD, RDFS + "Literal", RDF + "langString", RDF + "PlainLiteral")


def extract_properties(statements: Statements) -> dict[str, EntityRecord]:
    """Return a record, as yet without names, for each property that is not for annotations."""
    records = {}
    for iri, types in statements[RDF + "type"].items():
        if _PROPERTY_TYPES.isdisjoint(types) or OWL + "AnnotationProperty" in types or not is_own(iri):
            continue
        ranges = _named_in(statements, RANGES, iri)
        datatype = min((own for own in ranges if own.startswith(_LITERALS)), default=None)
        tied: dict[Tie, list[str]] = {
            "domain": _named_in(statements, DOMAINS, iri),
            "range": ranges,
            "inverse": resources(statements, _INVERSE, iri),
        }
        records[iri] = EntityRecord(
            kind=_kind(resources(statements, RDF + "type", iri), datatype),
            parents=list(filter(is_own, resources(statements, _SUBPROPERTY, iri))),
            ties=tuple((tie, other) for tie, others in tied.items() for other in others),
            datatype=datatype,
        )
    return records


def _kind(types: list[str], datatype: str | None) -> EntityKind:
    if _DATA_PROPERTY in types:
        return EntityKind.DATA_PROPERTY
    if not OBJECT_PROPERTY_TYPES.isdisjoint(types):
        return EntityKind.OBJECT_PROPERTY
    return EntityKind.DATA_PROPERTY if datatype else EntityKind.PROPERTY


def _named_in(statements: Statements, predicates: tuple[str, ...], iri: str) -> list[str]:
    """Return what the predicates lead to, with each union taken apart."""
    stated = [node for predicate in predicates for node in resources(statements, predicate, iri)]
    unions = [node for node in stated if node.startswith("_:")]
    return stated + [member for union in unions for member in members_of(statements, _UNION, union)]
