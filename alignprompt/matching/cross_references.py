"""Cross-references, to the other side or to a third vocabulary, each trusted as far as it agrees with the names."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Self

import numpy as np
from scipy import sparse

from alignprompt.matching.pairs import Pairs
from alignprompt.matching.problem import Problem
from alignprompt.matching.retrieval import in_one_row
from alignprompt.ontology import Ontology
from alignprompt.ontology.arrays import group_max, group_sum
from alignprompt.ontology.hierarchy import Floats, Indices, incidence
from alignprompt.ontology.identifiers import split_iri, suggest_prefix

Key = tuple[str, str]
"""A vocabulary and an id in it."""

_IMAGINED_AGREEING, _IMAGINED_CASES = 1.5, 2.0
"""Where no names can test a vocabulary, as between two languages, it is trusted this far."""
_DOCUMENTS = frozenset({"pmid", "pmc", "pmcid", "pubmed", "doi", "isbn", "issn", "orcid"})
"""These say where something was read, or by whom, and not what it is."""

_prefix_of = cache(suggest_prefix)


@dataclass(frozen=True, eq=False)
class CrossReferences:
    """For each side's entities (rows), the keys that they cite or are. Only vocabularies of both sides are kept."""

    source: sparse.csr_array
    target: sparse.csr_array
    vocabulary: Indices
    """Each key's, as a number."""
    anchors: Pairs

    @classmethod
    def of(cls, problem: Problem, anchors: Pairs, *, ignore: bool = False) -> Self:
        """Read both sides' cross-references."""
        sides = problem.source, problem.target
        keys = [] if ignore else _keys_in_common_vocabularies(*sides)
        numbers = {key: number for number, key in enumerate(sorted({key for side in keys for _, key in side}))}
        source, target = (
            incidence([entity for entity, _ in own], [numbers[key] for _, key in own], (len(side), len(numbers)))
            for side, own in zip(sides, keys or ([], []), strict=True)
        )
        _, vocabulary = np.unique([name for name, _ in numbers], return_inverse=True)
        return cls(source, target, vocabulary, anchors)

    @cached_property
    def pairs(self) -> Pairs:
        """The pairs that have a key in common."""
        return in_one_row(self.source.T.tocsr(), self.target.T.tocsr())

    def trust(self, pairs: Pairs) -> Floats:
        """Return the chance of a match by each pair's best shared key alone, or 0 if it has none.

        A key that several entities of one side hold can be right for only one of them.
        """
        pair, key = self._shared(pairs).nonzero()
        return group_max(pair, self._precision()[self.vocabulary[key]] / self._holders[key], len(pairs))

    def conflict(self, pairs: Pairs) -> Floats:
        """Where both cite a vocabulary but not the same id, return how seldom the anchors do that; else 0."""
        both_cite, agree = self._by_vocabulary(self.anchors)
        recall = _shrunk(agree.sum(axis=0), both_cite.sum(axis=0))
        both_cite, agree = self._by_vocabulary(pairs)
        pair, vocabulary = (both_cite > agree).nonzero()
        return group_max(pair, recall[vocabulary], len(pairs))

    def _precision(self) -> Floats:
        """For each vocabulary, of the pairs that it makes and that the names can test, the share that they confirm."""
        tested = self.pairs[self.pairs.touching(self.anchors)]
        pair, key = self._shared(tested).nonzero()
        vocabulary, count = self.vocabulary[key], self._vocabulary_count
        confirmed = group_sum(vocabulary, tested.among(self.anchors)[pair].astype(float), count)
        return _shrunk(confirmed, np.maximum(group_sum(vocabulary, 1 / self._holders[key], count), confirmed))

    @cached_property
    def _holders(self) -> Indices:
        """For each key, how many entities hold it on the side where more do."""
        return np.asarray(np.maximum(self.source.sum(axis=0), self.target.sum(axis=0)))

    def _shared(self, pairs: Pairs) -> sparse.csr_array:
        return self.source[pairs.source].multiply(self.target[pairs.target]).tocsr()

    def _by_vocabulary(self, pairs: Pairs) -> tuple[sparse.csr_array, sparse.csr_array]:
        """Say for each pair (row) which vocabularies both cite, and in which they have an id in common."""
        shape = len(self.vocabulary), self._vocabulary_count
        of_key = incidence(np.arange(len(self.vocabulary)), self.vocabulary, shape)
        both_cite = (self.source[pairs.source] @ of_key).multiply(self.target[pairs.target] @ of_key)
        return both_cite.tocsr(), self._shared(pairs) @ of_key

    @property
    def _vocabulary_count(self) -> int:
        return int(self.vocabulary.max(initial=-1)) + 1


def key_of(reference: str) -> Key:
    """Return what an IRI and its CURIE have in common.

    >>> key_of("http://purl.obolibrary.org/obo/UBERON_0002107"), key_of("Uberon:0002107")
    (('uberon', '0002107'), ('uberon', '0002107'))
    """
    if "://" in reference:
        namespace, local = split_iri(reference)
        return _prefix_of(namespace).casefold(), local
    prefix, _, local = reference.partition(":")
    return prefix.strip().casefold(), local.strip()


def _keys_in_common_vocabularies(source: Ontology, target: Ontology) -> list[list[tuple[int, Key]]]:
    cited = [_keys(side.cross_references) for side in (source, target)]
    vocabularies = [{name for _, (name, _) in keys} - _DOCUMENTS for keys in cited]
    keys = []
    for side, own, by_other in zip((source, target), cited, reversed(vocabularies), strict=True):
        itself = _own_keys(side, by_other)
        keys.append([(entity, key) for entity, key in own + itself if not side.deprecated[entity]])
    common = {name for _, (name, _) in keys[0]} & {name for _, (name, _) in keys[1]} - _DOCUMENTS
    return [[(entity, key) for entity, key in side if key[0] in common] for side in keys]


def _own_keys(ontology: Ontology, cited_vocabularies: set[str]) -> list[tuple[int, Key]]:
    """Return the entities' own ids, if the other side cites anything."""
    if not cited_vocabularies:
        return []
    own_ids = {number: [own] for number, own in enumerate(ontology.ids)}
    former_ids = {number: [other.id for other in others] for number, others in ontology.other_ids.items()}
    return [(entity, key) for entity, key in _keys(own_ids) + _keys(former_ids) if key[0] in cited_vocabularies]


def _keys(references: Mapping[int, Iterable[str]]) -> list[tuple[int, Key]]:
    keys = ((entity, key_of(reference)) for entity, own in references.items() for reference in own)
    return [(entity, key) for entity, key in keys if key[1]]


def _shrunk(agreeing: Floats, cases: Floats) -> Floats:
    return (agreeing + _IMAGINED_AGREEING) / (cases + _IMAGINED_CASES)
