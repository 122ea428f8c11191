"""Which kinds of entity a list of ids is about, so that a command takes on no kind in vain."""

import re
from collections.abc import Iterable

from alignprompt.ontology.entities import EntityKind
from alignprompt.ontology.ontology import Ontology
from alignprompt.settings.reading import KINDS

_BEFORE_LOCAL_PART = re.compile(r"[:#/]")


def covering(ontology: Ontology, identifiers: Iterable[str]) -> Ontology:
    """Return the classes if they have all the ids, else with the properties if those do, else with all kinds."""
    unplaced = set(identifiers)
    for count in range(1, len(KINDS)):
        wider = ontology.with_kinds(KINDS[:count])
        unplaced -= _spelled_as_in(wider, unplaced)
        if not unplaced:
            return wider
    return ontology.with_kinds(KINDS)


def groups_named(ontology: Ontology, identifiers: Iterable[str]) -> set[str]:
    """Return those of "classes", "properties" and "individuals" that the ids name."""
    names = set(identifiers)
    wider = covering(ontology, names)
    kinds = {int(wider.kinds[place.number]) for place in wider.locate_all(names).values()}
    return {EntityKind(kind).group for kind in kinds}


def _spelled_as_in(ontology: Ontology, identifiers: set[str]) -> set[str]:
    """Ids are found in any letter case, but `ex:author` is the property, not the class `ex:Author`, if both exist."""
    return {
        name
        for name, place in ontology.locate_all(identifiers).items()
        if name == ontology.ids[place.number] or ontology.iris[place.number].endswith(_local_part(name))
    }


def _local_part(identifier: str) -> str:
    return _BEFORE_LOCAL_PART.split(identifier.strip("<> "))[-1]
