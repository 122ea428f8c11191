"""The kinds of a mapping's two entities, as the mapping table and SSSOM name them."""

from collections.abc import Iterable, Mapping, Sequence

from alignprompt.ontology import Ontology
from alignprompt.ontology.entities import EntityKind

_SSSOM_TYPES = {
    EntityKind.CLASS: "owl class",
    EntityKind.OBJECT_PROPERTY: "owl object property",
    EntityKind.DATA_PROPERTY: "owl data property",
    EntityKind.PROPERTY: "rdf property",
    EntityKind.INDIVIDUAL: "owl named individual",
}
_CONCEPT = "skos concept"
_NOUNS = {name: kind.noun for kind, name in _SSSOM_TYPES.items()} | dict.fromkeys((_CONCEPT, "rdfs class"), "class")


def kind_columns(
    source: Ontology, target: Ontology, sources: Sequence[int], targets: Sequence[int]
) -> dict[str, list[str]]:
    """Return `kind`, which is the source's, and SSSOM's `subject_type` and `object_type`."""
    subject_types = [sssom_type(source, number) for number in sources]
    object_types = [sssom_type(target, number) for number in targets]
    return {"kind": kinds_of_types(subject_types), "subject_type": subject_types, "object_type": object_types}


def sssom_type(ontology: Ontology, number: int) -> str:
    """Return SSSOM's name for an entity's kind."""
    return _CONCEPT if ontology.skos_concepts[number] else _SSSOM_TYPES[ontology.kind_of(number)]


def kinds_of_types(sssom_types: Iterable[str]) -> list[str]:
    """Return our word for each of SSSOM's types, or a blank.

    >>> kinds_of_types(["owl data property", "skos concept", "rdfs literal"])
    ['data property', 'class', '']
    """
    return [_NOUNS.get(name.lower(), "") for name in sssom_types]


def counts_in_words(counts: Mapping[str, int]) -> str:
    """Word some counts by kind.

    >>> counts_in_words({"data property": 2, "class": 1})
    '1 class, 2 data properties'
    """
    present = [(kind, counts[kind.noun]) for kind in EntityKind if counts.get(kind.noun)]
    return ", ".join(f"{count:,} {kind.noun if count == 1 else kind.plural}" for kind, count in present)
