"""A class's logical definition and its existential restrictions, in words."""

from collections import defaultdict
from functools import cached_property

from alignprompt.ontology import Ontology

# A class of NCIT may have dozens of restrictions, which would drown the question.
_RESTRICTIONS_SHOWN = 4

Restriction = tuple[str, int]
"""A relation's name, and the class that it leads to."""


class Verbaliser:
    """Words the axioms of an ontology's classes."""

    def __init__(self, ontology: Ontology) -> None:
        self._ontology = ontology

    def definition(self, number: int) -> list[str]:
        """Return the conditions that together make a class what it is, the classes first."""
        conditions = self._defining(number)
        classes = [self._ontology.names[other] for relation, other in conditions if relation == "is_a"]
        return sorted(classes) + sorted(self._worded(own) for own in conditions if own[0] != "is_a")

    def restrictions(self, number: int, *, with_wholes: bool) -> list[str]:
        """Return a few of the restrictions that hold of a class, and are no part of its definition."""
        others = self._restrictions.get(number, set()).difference(self._defining(number))
        shown = [own for own in others if _has_words(own[0]) and (with_wholes or own[0] != "part_of")]
        return sorted(map(self._worded, shown))[:_RESTRICTIONS_SHOWN]

    def _defining(self, number: int) -> tuple[Restriction, ...]:
        conditions = self._ontology.logical_definitions.get(number, ())
        return conditions if all(_has_words(relation) for relation, _ in conditions) else ()

    def _worded(self, restriction: Restriction) -> str:
        relation, other = restriction
        return f"{relation.replace('_', ' ')} some {self._ontology.names[other]}"

    @cached_property
    def _restrictions(self) -> dict[int, set[Restriction]]:
        by_class = defaultdict(set)
        for relation, edges in self._ontology.links.items():
            for number, other in edges.T.tolist():
                by_class[number].add((relation, other))
        return by_class


def _has_words(relation: str) -> bool:
    """A relation without a label goes by its id, which tells a model nothing."""
    return ":" not in relation
