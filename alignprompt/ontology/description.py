"""An ontology and its entities as plain values."""

from collections import Counter
from typing import Any

import numpy as np

from alignprompt.ontology.entities import SCOPES, EntityKind, Tie
from alignprompt.ontology.hierarchy import row_of
from alignprompt.ontology.identifiers import name_from_iri
from alignprompt.ontology.ontology import Ontology


def summarise(whole: Ontology) -> dict[str, int]:
    """Count the entities of each kind, what a matcher can use of the classes, and the names in each language."""
    ontology = whole.classes
    kinds = Counter(whole.kinds.tolist())
    return {
        "classes": len(ontology),
        "deprecated": int(ontology.deprecated.sum()),
        "context only": int((~ontology.use_in_alignment).sum()),
        "without a label": ontology.labels.count(None),
        **{f"{scope} synonyms": sum(map(len, ontology.synonyms[scope])) for scope in SCOPES},
        "definitions": len(ontology) - ontology.definitions.count(None),
        "cross-references": sum(map(len, ontology.cross_references.values())),
        "is_a edges": ontology.is_a.parents.nnz,
        **{f"{name} edges": ontology.relation(name).parents.nnz for name in ontology.links},
        "roots": int(((np.diff(ontology.is_a.parents.indptr) == 0) & ~ontology.deprecated).sum()),
        "depth": int(ontology.is_a.depth.max(initial=0)),
        "object properties": kinds[EntityKind.OBJECT_PROPERTY],
        "data properties": kinds[EntityKind.DATA_PROPERTY],
        "other properties": kinds[EntityKind.PROPERTY],
        "individuals": kinds[EntityKind.INDIVIDUAL],
        **{f"named in {language}": count for language, count in _language_counts(whole).most_common()},
    }


def _language_counts(ontology: Ontology) -> Counter[str]:
    """Count the entities that have a name with each language tag."""
    counts: Counter[str] = Counter()
    for number, language in enumerate(ontology.label_languages):
        languages = {language, *(name.language for name in ontology.translations.get(number, ()))}
        counts.update(sorted(filter(None, languages)))
    return counts


def describe_entity(ontology: Ontology, number: int) -> dict[str, Any]:
    """Return all that is known of an entity."""
    return _in_common(ontology, number) | _of_its_kind(ontology, number)


def _in_common(ontology: Ontology, number: int) -> dict[str, Any]:
    label = ontology.labels[number]
    return {
        "iri": ontology.iris[number],
        "kind": ontology.kind_of(number).noun,
        "label": label,
        **({} if label else {"fallback_name": ontology.names[number]}),
        "language": ontology.label_languages[number],
        "synonyms": ontology.synonyms["exact"][number],
        "other_synonyms": sorted({text for scope in SCOPES[1:] for text in ontology.synonyms[scope][number]}),
        "translations": [name._asdict() for name in ontology.translations.get(number, ())],
        "definition": ontology.definitions[number],
        "parents": ontology.parent_iris(number),
        "part_of": [ontology.iris[whole] for whole in row_of(ontology.part_of.parents, number)],
        "deprecated": bool(ontology.deprecated[number]),
        "other_ids": [other.id for other in ontology.other_ids.get(number, ())],
        "replaced_by": [other.iri for other in ontology.replaced_by.get(number, ())],
        "cross_references": list(ontology.cross_references.get(number, ())),
        "use_in_alignment": bool(ontology.use_in_alignment[number]),
    }


def _of_its_kind(ontology: Ontology, number: int) -> dict[str, Any]:
    def tied(tie: Tie) -> list[str]:
        return [ontology.iris[other] for other in ontology.tied_to(number, tie)]

    kind = ontology.kind_of(number)
    if kind == EntityKind.CLASS:
        return {"disjoint_with": tied("disjoint")}
    if kind == EntityKind.INDIVIDUAL:
        return {"types": tied("type")}
    datatype = ontology.datatypes.get(number)
    return {"domain": tied("domain"), "range": tied("range"), "datatype": datatype, "inverses": tied("inverse")}


def tied_names(ontology: Ontology, number: int, tie: Tie) -> list[str]:
    """Return in words an entity's domain, range or types. A range may be a datatype."""
    names = [ontology.names[other] for other in ontology.tied_to(number, tie)]
    if tie == "range" and number in ontology.datatypes:
        names.append(name_from_iri(ontology.datatypes[number]))
    return sorted(names, key=lambda name: (name.casefold(), name))
