"""An ontology and its classes as plain values."""

from typing import Any

import numpy as np

from alignprompt.ontology.entities import SCOPES
from alignprompt.ontology.hierarchy import row_of
from alignprompt.ontology.ontology import Ontology


def summarise(ontology: Ontology) -> dict[str, int]:
    """Count what a matcher can use."""
    return {
        "classes": len(ontology),
        "deprecated": int(ontology.deprecated.sum()),
        "context only": int((~ontology.use_in_alignment).sum()),
        "without a label": ontology.labels.count(None),
        **{f"{scope} synonyms": sum(map(len, ontology.synonyms[scope])) for scope in SCOPES},
        "definitions": len(ontology) - ontology.definitions.count(None),
        "is_a edges": ontology.is_a.parents.nnz,
        **{f"{name} edges": ontology.relation(name).parents.nnz for name in ontology.links},
        "roots": int(((np.diff(ontology.is_a.parents.indptr) == 0) & ~ontology.deprecated).sum()),
        "depth": int(ontology.is_a.depth.max()),
    }


def describe_class(ontology: Ontology, number: int) -> dict[str, Any]:
    """Return all that is known of a class."""
    label = ontology.labels[number]
    return {
        "iri": ontology.iris[number],
        "label": label,
        **({} if label else {"fallback_name": ontology.names[number]}),
        "synonyms": ontology.synonyms["exact"][number],
        "other_synonyms": sorted({text for scope in SCOPES[1:] for text in ontology.synonyms[scope][number]}),
        "definition": ontology.definitions[number],
        "parents": ontology.parent_iris(number),
        "part_of": [ontology.iris[whole] for whole in row_of(ontology.part_of.parents, number)],
        "deprecated": bool(ontology.deprecated[number]),
        "other_ids": [other.id for other in ontology.other_ids.get(number, ())],
        "replaced_by": [other.iri for other in ontology.replaced_by.get(number, ())],
        "use_in_alignment": bool(ontology.use_in_alignment[number]),
    }
