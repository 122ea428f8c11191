"""The equivalences of RDF that define a class by named classes and existential restrictions."""

from collections.abc import Mapping

from alignprompt.ontology.entities import Condition
from alignprompt.ontology.rdf import Statements, is_own, members_of, resources
from alignprompt.ontology.vocabulary import OWL

_INTERSECTION = OWL + "intersectionOf"


def logical_definition(statements: Statements, iri: str, relations: Mapping[str, str]) -> tuple[Condition, ...]:
    """Return the conditions of one of a class's definitions. One with any other construct is passed over whole."""
    expressions = [node for node in resources(statements, OWL + "equivalentClass", iri) if node.startswith("_:")]
    if iri in statements[_INTERSECTION]:
        expressions.append(iri)
    definitions = (_conditions(statements, expression, relations) for expression in expressions)
    return min(filter(None, definitions), default=())


def _conditions(statements: Statements, expression: str, relations: Mapping[str, str]) -> tuple[Condition, ...]:
    conditions, seen = [], {expression}
    waiting = members_of(statements, _INTERSECTION, expression) or [expression]
    while waiting:
        node = waiting.pop()
        if is_own(node):
            conditions.append(Condition("is_a", node))
        elif node not in seen and (members := members_of(statements, _INTERSECTION, node)):
            seen.add(node)
            waiting += members
        elif restriction := _restriction(statements, node, relations):
            conditions.append(restriction)
        else:
            return ()
    return tuple(sorted(conditions))


def _restriction(statements: Statements, node: str, relations: Mapping[str, str]) -> Condition | None:
    properties = list(filter(is_own, resources(statements, OWL + "onProperty", node)))
    fillers = list(filter(is_own, resources(statements, OWL + "someValuesFrom", node)))
    return Condition(relations[properties[0]], fillers[0]) if len(properties) == len(fillers) == 1 else None
