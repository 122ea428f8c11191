"""From RDF statements to entities."""

from collections.abc import Iterator
from itertools import chain

from alignprompt.ontology import properties, texts
from alignprompt.ontology.entities import EntityRecord
from alignprompt.ontology.identifiers import Identifier, identifier_beside, relation_name, short_id
from alignprompt.ontology.logical_definitions import logical_definition
from alignprompt.ontology.options import Naming
from alignprompt.ontology.rdf import Statements, Text, is_own, members_of, resources
from alignprompt.ontology.vocabulary import (
    ALTERNATIVE_ID,
    CLASS_TYPES,
    CROSS_REFERENCES,
    LABEL,
    OBO_IN_OWL,
    OBSOLETE_CLASS,
    OWL,
    RDF,
    RDFS,
    REPLACED_BY,
    REPLACES,
    SKOS,
    USE_IN_ALIGNMENT,
)

PREDICATES = {
    USE_IN_ALIGNMENT,
    RDFS + "subClassOf",
    ALTERNATIVE_ID,
    REPLACES,
    *REPLACED_BY,
    *CROSS_REFERENCES,
    *texts.PREDICATES,
    *properties.PREDICATES,
    *(RDF + name for name in ("type", "first", "rest")),
    *(SKOS + name for name in ("broader", "narrower")),
    *(OWL + name for name in ("imports", "versionIRI", "deprecated", "equivalentClass", "intersectionOf")),
    *(OWL + name for name in ("onProperty", "someValuesFrom", "disjointWith", "disjointUnionOf", "members")),
}

_SUBCLASS, _EQUIVALENT, _INTERSECTION = RDFS + "subClassOf", OWL + "equivalentClass", OWL + "intersectionOf"
_CONCEPT, _DEPRECATED_CLASS = SKOS + "Concept", OWL + "DeprecatedClass"
_MOST_DISJOINT = 1_000
"""A longer list of disjoint classes would give too many pairs, and is passed over."""


def extract_entities(statements: Statements, naming: Naming) -> dict[str, EntityRecord]:
    """Return a record for each named class and property. What is both counts as a class."""
    classes = _classes(statements)
    _add_hierarchy(classes, statements)
    _add_disjointness(classes, statements)
    records = properties.extract_properties(statements) | classes
    add_annotations(records, statements, naming)
    return records


def add_annotations(records: dict[str, EntityRecord], statements: Statements, naming: Naming) -> None:
    """Give entities what all kinds have: names, a definition, a status, other ids and cross-references."""
    texts.add_names(records, statements, naming)
    texts.add_definitions(records, statements, naming)
    _add_status(records, statements)
    _add_moves(records, statements)
    _add_cross_references(records, statements)


def _classes(statements: Statements) -> dict[str, EntityRecord]:
    types = statements[RDF + "type"]
    declared = {iri for iri, own in types.items() if not CLASS_TYPES.isdisjoint(own)}
    declared.update(statements[RDFS + "subClassOf"])
    declared.update(statements[LABEL].keys() & chain.from_iterable(statements[_SUBCLASS].values()))
    for predicate in (SKOS + "broader", SKOS + "narrower"):
        declared.update(statements[predicate])
    records = {iri: EntityRecord() for iri in declared if is_own(iri)}
    for iri in records.keys() & types.keys():
        records[iri].is_skos_concept = _CONCEPT in types[iri]
        records[iri].deprecated = _DEPRECATED_CLASS in types[iri]
    return records


def _add_disjointness(classes: dict[str, EntityRecord], statements: Statements) -> None:
    for iri in statements[OWL + "disjointWith"].keys() & classes.keys():
        classes[iri].ties += tuple(("disjoint", other) for other in resources(statements, OWL + "disjointWith", iri))
    for predicate in (OWL + "members", OWL + "disjointUnionOf"):
        for subject in statements[predicate]:
            members = sorted(classes.keys() & members_of(statements, predicate, subject))
            # `owl:members` also lists individuals that differ, and some of those are classes too.
            lists_individuals = OWL + "AllDifferent" in resources(statements, RDF + "type", subject)
            if len(members) <= _MOST_DISJOINT and not lists_individuals:
                for place, iri in enumerate(members):
                    classes[iri].ties += tuple(("disjoint", other) for other in members[:place])


def _add_cross_references(records: dict[str, EntityRecord], statements: Statements) -> None:
    for predicate in CROSS_REFERENCES:
        for iri in statements[predicate].keys() & records.keys():
            written = [_reference(statements, value) for value in statements[predicate][iri]]
            records[iri].cross_references += tuple([text for text in written if text and is_own(text)])
    # An equivalence holds both ways, and may be stated of the foreign entity.
    for predicate in (_EQUIVALENT, OWL + "equivalentProperty"):
        for foreign in filter(is_own, statements[predicate].keys() - records.keys()):
            for iri in records.keys() & resources(statements, predicate, foreign):
                records[iri].cross_references += (foreign,)


def _reference(statements: Statements, value: str | Text) -> str:
    """Old conversions from OBO make a resource of each xref, which has the id as its label."""
    if not isinstance(value, str):
        return value[0].strip()
    is_wrapped = OBO_IN_OWL + "DbXref" in statements[RDF + "type"].get(value, ())
    return texts.english_label(statements, value) if is_wrapped else value


def _add_hierarchy(records: dict[str, EntityRecord], statements: Statements) -> None:
    relations = _relation_names(statements)
    defined = statements[_EQUIVALENT].keys() | statements[_INTERSECTION].keys()
    for iri, record in records.items():
        stated = statements[_SUBCLASS].get(iri, ())
        if iri not in defined and all(map(records.__contains__, stated)):  # By far the commonest case.
            record.parents = list(stated)  # type: ignore[arg-type]
            continue
        if iri in defined:
            record.logical_definition = logical_definition(statements, iri, relations)
        for node in _superclass_expressions(statements, iri):
            if node == OBSOLETE_CLASS or is_own(node):
                record.parents.append(node)
            else:
                for relation in resources(statements, OWL + "onProperty", node):
                    fillers = resources(statements, OWL + "someValuesFrom", node)
                    record.links += [(relations[relation], filler) for filler in fillers]
    for iri in statements[SKOS + "broader"].keys() & records.keys():
        records[iri].parents += filter(is_own, resources(statements, SKOS + "broader", iri))
    for parent in filter(is_own, statements[SKOS + "narrower"]):
        for child in resources(statements, SKOS + "narrower", parent):
            if child in records:
                records[child].parents.append(parent)


def _relation_names(statements: Statements) -> dict[str, str]:
    used = {value for values in statements[OWL + "onProperty"].values() for value in values if isinstance(value, str)}
    return {iri: relation_name(iri, texts.english_label(statements, iri)) for iri in used}


def _superclass_expressions(statements: Statements, iri: str) -> Iterator[str]:
    """Yield what a class is stated to fall under, with intersections taken apart."""
    waiting = resources(statements, _SUBCLASS, iri)
    waiting += [node for node in resources(statements, _EQUIVALENT, iri) if node.startswith("_:")]
    waiting += resources(statements, _INTERSECTION, iri)
    seen = {iri}
    while waiting:
        if (node := waiting.pop()) in seen:
            continue
        seen.add(node)
        yield node
        if node.startswith("_:"):
            for predicate in (_INTERSECTION, RDF + "first", RDF + "rest"):
                waiting += resources(statements, predicate, node)


def _add_status(records: dict[str, EntityRecord], statements: Statements) -> None:
    for iri in _stated(statements, OWL + "deprecated", {"true", "1"}) & records.keys():
        records[iri].deprecated = True
    for iri in _stated(statements, USE_IN_ALIGNMENT, {"false", "0"}) & records.keys():
        records[iri].use_in_alignment = False


def _add_moves(records: dict[str, EntityRecord], statements: Statements) -> None:
    for predicate in (ALTERNATIVE_ID, REPLACES):
        for iri in statements[predicate].keys() & records.keys():
            records[iri].other_ids += _identifiers(statements, predicate, iri)
    for predicate in REPLACED_BY:
        for iri in statements[predicate]:
            replacements = _identifiers(statements, predicate, iri)
            if iri in records:
                records[iri].replaced_by += replacements
            elif len(replacements) == 1 and replacements[0].iri in records:
                # Of a merged class, a file may keep no more than this one statement.
                records[replacements[0].iri].other_ids += (Identifier(short_id(iri), iri),)


def _identifiers(statements: Statements, predicate: str, subject: str) -> tuple[Identifier, ...]:
    """Files give these as resources or as text."""
    written = [value if isinstance(value, str) else value[0] for value in statements[predicate][subject]]
    return tuple(identifier_beside(text, subject) for text in written if text.strip() and not text.startswith("_:"))


def _stated(statements: Statements, predicate: str, values: set[str]) -> set[str]:
    return {
        subject
        for subject, stated in statements[predicate].items()
        for value in stated
        if isinstance(value, tuple) and value[0].strip().lower() in values
    }
