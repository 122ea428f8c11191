"""A problem with its answer."""

from collections.abc import Set
from dataclasses import dataclass

from alignprompt.matching.problem import Problem

IriPairs = Set[tuple[str, str]]


@dataclass(frozen=True)
class Task:
    name: str
    problem: Problem
    matches: IriPairs
    weight: float = 1.0
    undecided: IriPairs = frozenset()
    judged_targets: Set[str] | None = None
    """Where the reference is partial, the only targets whose pairs are known to be right or wrong."""
    ignore_xrefs: bool = True
    """A real reference was often made from the cross-references."""
    with_encoder: bool = True


def same_ids(name: str, problem: Problem, weight: float, **more: bool) -> Task:
    """Return the task of two copies of one ontology."""
    shared = problem.source.index.keys() & problem.target.index.keys()
    return Task(name, problem, {(iri, iri) for iri in shared}, weight, **more)
