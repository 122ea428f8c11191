"""OBO Graphs JSON."""

from collections.abc import Collection
from typing import Any

from alignprompt.errors import InputError
from alignprompt.ontology.entities import Condition, EntityKind, EntityRecord, Tie, add_record
from alignprompt.ontology.extraction import PREDICATES
from alignprompt.ontology.identifiers import Identifier, identifier_beside, relation_name, split_iri
from alignprompt.ontology.obo import holds_in_general
from alignprompt.ontology.options import Naming
from alignprompt.ontology.vocabulary import (
    ALTERNATIVE_ID,
    BUILT_IN,
    CROSS_REFERENCES,
    LITERAL_TYPES,
    OBO_IN_OWL,
    OBSOLETE_CLASS,
    REPLACED_BY,
    SYNONYMS,
)
from alignprompt.storage.files import PathLike

Element = dict[str, Any]
Edge = tuple[str, str, str]

_PARTS = ("nodes", "edges", "logicalDefinitionAxioms", "domainRangeAxioms", "equivalentNodesSets")
_PROPERTY_KINDS = {"OBJECT": EntityKind.OBJECT_PROPERTY, "DATA": EntityKind.DATA_PROPERTY}
_TIES: dict[str, Tie] = {"inverseOf": "inverse", "type": "type"}


def read_obo_graphs(document: dict[str, Any], path: PathLike, naming: Naming) -> dict[str, EntityRecord]:
    """Return the entities of all the document's graphs."""
    try:
        nodes, edges, definitions, signatures, equivalents = (
            [item for graph in document["graphs"] for item in graph.get(part, [])] for part in _PARTS
        )
        records = _records(nodes, naming)
        labels = {node["id"]: node["lbl"] for node in nodes if node.get("lbl")}
        _add_edges(records, _stated_edges(edges, definitions), labels)
        _add_logical_definitions(records, definitions, labels)
        _add_domains_and_ranges(records, signatures)
        for members in (equivalent.get("nodeIds", []) for equivalent in equivalents):
            for iri in records.keys() & members:
                records[iri].cross_references += tuple(other for other in members if other != iri)
    except (KeyError, TypeError, AttributeError, ValueError) as error:
        raise InputError(f"{path}: not valid OBO Graphs JSON ({type(error).__name__}: {error})") from error
    return records


def _records(nodes: list[Element], naming: Naming) -> dict[str, EntityRecord]:
    annotating = PREDICATES | {own.get("pred") for node in nodes for own in _property_values(node)}
    records: dict[str, EntityRecord] = {}
    for node in nodes:
        if (kind := _kind(node, annotating)) is not None and not node["id"].startswith(BUILT_IN):
            add_record(records, node["id"], _record(node, kind, naming))
    return records


def _stated_edges(edges: list[Element], definitions: list[Element]) -> list[Edge]:
    stated = [(edge["sub"], edge["pred"], edge["obj"]) for edge in edges if _holds_in_general(edge)]
    for axiom in definitions:
        stated += [(axiom["definedClassId"], "is_a", genus) for genus in axiom.get("genusIds", [])]
        for restriction in filter(None, axiom.get("restrictions", [])):
            stated.append((axiom["definedClassId"], restriction["propertyId"], restriction["fillerId"]))
    return stated


def _add_edges(records: dict[str, EntityRecord], edges: list[Edge], labels: dict[str, str]) -> None:
    relations = {name: relation_name(name, labels.get(name, "")) for name in {name for _, name, _ in edges}}
    for child, relation, parent in edges:
        if child not in records or (parent.startswith(BUILT_IN) and parent != OBSOLETE_CLASS):
            continue
        record = records[child]
        if relation in ("is_a", "subPropertyOf"):
            record.parents.append(parent)
        elif record.kind == EntityKind.CLASS:
            record.links.append((relations[relation], parent))
        elif relation in _TIES:
            record.ties += ((_TIES[relation], parent),)


def _add_logical_definitions(records: dict[str, EntityRecord], axioms: list[Element], labels: dict[str, str]) -> None:
    for axiom in axioms:
        record, restrictions = records.get(axiom["definedClassId"]), axiom.get("restrictions", [])
        # A null stands for a restriction that the format cannot hold.
        if record is None or not all(restrictions):
            continue
        conditions = [Condition("is_a", genus) for genus in axiom.get("genusIds", [])]
        for restriction in restrictions:
            relation = relation_name(restriction["propertyId"], labels.get(restriction["propertyId"], ""))
            conditions.append(Condition(relation, restriction["fillerId"]))
        record.logical_definition = min(
            filter(None, [record.logical_definition, tuple(sorted(conditions))]), default=()
        )


def _add_domains_and_ranges(records: dict[str, EntityRecord], axioms: list[Element]) -> None:
    for axiom in axioms:
        record = records.get(axiom["predicateId"])
        if record is None or record.kind == EntityKind.CLASS:
            continue
        ranges = axiom.get("rangeClassIds", [])
        record.ties += tuple(("domain", iri) for iri in axiom.get("domainClassIds", []))
        record.ties += tuple(("range", iri) for iri in ranges)
        record.datatype = min((iri for iri in ranges if iri.startswith(LITERAL_TYPES)), default=record.datatype)


def declared_graphs(document: dict[str, Any]) -> list[str]:
    """Return the ontology and version IRIs of a document that has been read."""
    named = ((graph.get("id"), graph.get("meta")) for graph in document["graphs"])
    iris = [iri for own, meta in named for iri in (own, isinstance(meta, dict) and meta.get("version"))]
    return [iri for iri in iris if isinstance(iri, str)]


def _kind(node: Element, annotating: Collection[str | None]) -> EntityKind | None:
    """A node without a type is a class if it has a label or a replacement, and else a mere mention."""
    stated = (node.get("type") or "").strip().upper()
    if stated in ("CLASS", "INDIVIDUAL"):
        return EntityKind[stated]
    if stated == "PROPERTY":
        return _property_kind(node, annotating)
    if stated:
        raise ValueError(f"{node['id']} has the unknown type {node['type']}")
    is_described = "lbl" in node or bool(_identifiers(node, REPLACED_BY))
    return EntityKind.CLASS if is_described else None


def _property_kind(node: Element, annotating: Collection[str | None]) -> EntityKind | None:
    """Older files do not state the sort. There, a labelled property that annotates nothing is a relation."""
    if sort := node.get("propertyType"):
        return _PROPERTY_KINDS.get(sort.upper())
    is_metadata = any(
        own.get("pred") == OBO_IN_OWL + "is_metadata_tag" and str(own.get("val")).lower() == "true"
        for own in _property_values(node)
    )
    is_relation = "lbl" in node and node["id"] not in annotating and not is_metadata
    return EntityKind.OBJECT_PROPERTY if is_relation else None


def _record(node: Element, kind: EntityKind, naming: Naming) -> EntityRecord:
    meta = node.get("meta") or {}
    names = [
        (SYNONYMS.get(OBO_IN_OWL + own.get("pred", ""), "related"), own["val"]) for own in meta.get("synonyms", [])
    ]
    names += [("exact", own["val"]) for own in meta.get("basicPropertyValues", []) if own["pred"] in naming.iris]
    references = [
        *(meta.get("xrefs") or []),
        *(own for own in _property_values(node) if own["pred"] in CROSS_REFERENCES),
    ]
    return EntityRecord(
        kind=kind,
        comment=min(meta.get("comments") or [""]).strip() or None,
        cross_references=tuple(own["val"].strip() for own in references if own.get("val")),
        label=(node.get("lbl") or "").strip() or None,
        definition=(meta.get("definition") or {}).get("val", "").strip() or None,
        synonyms=[(scope, text.strip()) for scope, text in names if text.strip()],
        deprecated=bool(meta.get("deprecated")),
        other_ids=_identifiers(node, [ALTERNATIVE_ID]),
        replaced_by=_identifiers(node, REPLACED_BY),
    )


def _property_values(element: Element) -> list[Element]:
    return (element.get("meta") or {}).get("basicPropertyValues") or []


def _identifiers(node: Element, predicates: Collection[str]) -> tuple[Identifier, ...]:
    written = [own.get("val") for own in _property_values(node) if own.get("pred") in predicates]
    return tuple(identifier_beside(text, node["id"]) for text in written if text)


def _holds_in_general(edge: Element) -> bool:
    values = _property_values(edge)
    return not values or holds_in_general({split_iri(own["pred"])[1]: str(own.get("val")) for own in values})
