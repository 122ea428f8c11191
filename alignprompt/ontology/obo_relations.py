"""The IRIs of an OBO file's relations, as OBO's mapping to OWL gives them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from alignprompt.ontology.entities import EntityRecord

_CURIE = re.compile(r"[A-Za-z]\w*:\w+")
_STANDARD_PREFIXES = ("BFO:", "RO:")


def relations_by_iri(typedefs: Sequence[EntityRecord], expand: Callable[[str], str]) -> list[tuple[str, EntityRecord]]:
    """Return each `[Typedef]` under its IRI, and naming other relations by theirs."""
    iris = [expand(_standard_id(typedef)) for typedef in typedefs]
    moved = {expand(typedef.id or ""): iri for typedef, iri in zip(typedefs, iris, strict=True)}
    return [(iri, _with_moves(typedef, moved)) for iri, typedef in zip(iris, typedefs, strict=True)]


def _standard_id(typedef: EntityRecord) -> str:
    """An id without a prefix is shorthand for the relation's xref, and for that of BFO or RO if it has several.

    >>> _standard_id(EntityRecord(id="part_of", cross_references=("OBO_REL:part_of", "BFO:0000050")))
    'BFO:0000050'
    """
    own = typedef.id or ""
    if ":" in own:
        return own
    curies = filter(_CURIE.fullmatch, typedef.cross_references)
    return min(curies, key=lambda curie: not curie.startswith(_STANDARD_PREFIXES), default=own)


def _with_moves(typedef: EntityRecord, moved: dict[str, str]) -> EntityRecord:
    return replace(
        typedef,
        parents=[moved.get(parent, parent) for parent in typedef.parents],
        ties=tuple((tie, moved.get(other, other)) for tie, other in typedef.ties),
        replaced_by=tuple(own._replace(iri=moved.get(own.iri, own.iri)) for own in typedef.replaced_by),
    )
