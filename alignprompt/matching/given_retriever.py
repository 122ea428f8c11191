"""The candidates that a user's own retriever finds."""

import reprlib
from collections.abc import Iterable

from alignprompt.errors import InputError
from alignprompt.matching.pairs import Pairs
from alignprompt.matching.problem import Problem
from alignprompt.ontology import Ontology
from alignprompt.settings.checking import errors_at
from alignprompt.settings.parts import Retriever, part_name


def retrieved_pairs(problem: Problem, retriever: Retriever | None) -> Pairs:
    """Ask the retriever, check what it gives, and keep the pairs whose kinds can match."""
    if retriever is None:
        return Pairs.listed()
    returned: object = retriever.retrieve(problem.source, problem.target)
    with errors_at(f"retriever {part_name(retriever)}"):
        if isinstance(returned, str) or not isinstance(returned, Iterable):
            raise InputError(f"retrieve must return pairs of IRIs, not {reprlib.repr(returned)}")
        pairs = Pairs.listed(_numbers(item, problem.source, problem.target) for item in returned)
    return problem.of_like_kinds(pairs)


def _numbers(item: object, source: Ontology, target: Ontology) -> tuple[int, int]:
    source_iri, target_iri = _two_iris(item)
    if source_iri in source.index and target_iri in target.index:
        return source.index[source_iri], target.index[target_iri]
    if source_iri in target.index and target_iri in source.index:
        raise InputError(f"its sides are swapped: {source_iri} is in the target, and {target_iri} in the source")
    iri, ontology = (target_iri, target) if source_iri in source.index else (source_iri, source)
    raise InputError(f"{ontology.origin} has no {ontology.noun} with the IRI {iri}")


def _two_iris(item: object) -> tuple[str, str]:
    parts = list(item) if isinstance(item, Iterable) and not isinstance(item, str) else []
    match parts:
        case [str(source_iri), str(target_iri)]:
            # A subclass, such as rdflib's URIRef, need not equal the plain text.
            return str(source_iri), str(target_iri)
    raise InputError(f"each pair must be a source IRI and a target IRI, not {reprlib.repr(item)}")
