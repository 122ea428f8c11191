"""OBO Graphs JSON."""

from collections.abc import Collection
from typing import Any

from alignprompt.errors import InputError
from alignprompt.ontology.entities import EntityRecord
from alignprompt.ontology.identifiers import Identifier, identifier_beside, relation_name, split_iri
from alignprompt.ontology.obo import holds_in_general
from alignprompt.ontology.options import Naming
from alignprompt.ontology.vocabulary import ALTERNATIVE_ID, BUILT_IN, OBO_IN_OWL, OBSOLETE_CLASS, REPLACED_BY, SYNONYMS
from alignprompt.storage.files import PathLike


def read_obo_graphs(document: dict[str, Any], path: PathLike, naming: Naming) -> dict[str, EntityRecord]:
    """Return the classes of all the document's graphs."""
    try:
        nodes, edges, definitions = (
            [item for graph in document["graphs"] for item in graph.get(part, [])]
            for part in ("nodes", "edges", "logicalDefinitionAxioms")
        )
        labels = {node["id"]: node["lbl"] for node in nodes if node.get("lbl")}
        records = {node["id"]: _record(node, naming) for node in nodes if _is_class(node)}
        stated = [(edge["sub"], edge["pred"], edge["obj"]) for edge in edges if _holds_in_general(edge)]
        for axiom in definitions:
            stated += [(axiom["definedClassId"], "is_a", genus) for genus in axiom.get("genusIds", [])]
            for restriction in filter(None, axiom.get("restrictions", [])):
                stated.append((axiom["definedClassId"], restriction["propertyId"], restriction["fillerId"]))
        relations = {name: relation_name(name, labels.get(name, "")) for name in {name for _, name, _ in stated}}
        for child, relation, parent in stated:
            if child in records and (parent == OBSOLETE_CLASS or not parent.startswith(BUILT_IN)):
                if relation == "is_a":
                    records[child].parents.append(parent)
                else:
                    records[child].links.append((relations[relation], parent))
    except (KeyError, TypeError, AttributeError, ValueError) as error:
        raise InputError(f"{path}: not valid OBO Graphs JSON ({type(error).__name__}: {error})") from error
    return records


def declared_graphs(document: dict[str, Any]) -> list[str]:
    """Return the ontology and version IRIs of a document that has been read."""
    named = ((graph.get("id"), graph.get("meta")) for graph in document["graphs"])
    iris = [iri for own, meta in named for iri in (own, isinstance(meta, dict) and meta.get("version"))]
    return [iri for iri in iris if isinstance(iri, str)]


def _is_class(node: dict[str, Any]) -> bool:
    """A node without a type is a class if it has a label or a replacement, and else a mere mention."""
    kind = (node.get("type") or "").strip().upper()
    if kind not in {"CLASS", "PROPERTY", "INDIVIDUAL", ""}:
        raise ValueError(f"{node['id']} has the unknown type {node['type']}")
    is_described = "lbl" in node or bool(_identifiers(node, REPLACED_BY))
    return (kind == "CLASS" or (not kind and is_described)) and not node["id"].startswith(BUILT_IN)


def _record(node: dict[str, Any], naming: Naming) -> EntityRecord:
    meta = node.get("meta") or {}
    names = [
        (SYNONYMS.get(OBO_IN_OWL + own.get("pred", ""), "related"), own["val"]) for own in meta.get("synonyms", [])
    ]
    names += [("exact", own["val"]) for own in meta.get("basicPropertyValues", []) if own["pred"] in naming.iris]
    return EntityRecord(
        label=(node.get("lbl") or "").strip() or None,
        definition=(meta.get("definition") or {}).get("val", "").strip() or None,
        synonyms=[(scope, text.strip()) for scope, text in names if text.strip()],
        deprecated=bool(meta.get("deprecated")),
        other_ids=_identifiers(node, [ALTERNATIVE_ID]),
        replaced_by=_identifiers(node, REPLACED_BY),
    )


def _property_values(element: dict[str, Any]) -> list[dict[str, Any]]:
    return (element.get("meta") or {}).get("basicPropertyValues") or []


def _identifiers(node: dict[str, Any], predicates: Collection[str]) -> tuple[Identifier, ...]:
    written = [own.get("val") for own in _property_values(node) if own.get("pred") in predicates]
    return tuple(identifier_beside(text, node["id"]) for text in written if text)


def _holds_in_general(edge: dict[str, Any]) -> bool:
    values = _property_values(edge)
    return not values or holds_in_general({split_iri(own["pred"])[1]: str(own.get("val")) for own in values})
