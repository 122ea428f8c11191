"""The individuals that classes of the two sides have in common, by IRI or by name."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from alignprompt.matching.names.kinds import is_opaque_local_name
from alignprompt.matching.pairs import Pairs
from alignprompt.matching.retrieval import in_one_row
from alignprompt.ontology import Ontology
from alignprompt.ontology.arrays import row_products
from alignprompt.ontology.entities import EntityKind
from alignprompt.ontology.hierarchy import Floats, incidence
from alignprompt.ontology.identifiers import name_from_iri, split_iri


@dataclass(frozen=True, eq=False)
class Instances:
    """For each side's classes (rows), those of their direct instances that the other side has too."""

    source: sparse.csr_array
    target: sparse.csr_array

    @classmethod
    def of(cls, source: Ontology, target: Ontology) -> Self:
        """Find the individuals that both sides have."""
        same_iris = source.others.keys() & target.others.keys()
        sides = source, target
        typed = [_typed(side, same_iris) if source.others and target.others else [] for side in sides]
        common = sorted({key for _, key in typed[0]} & {key for _, key in typed[1]})
        numbers = {key: number for number, key in enumerate(common)}
        matrices = []
        for side, own in zip(sides, typed, strict=True):
            kept = [(owner, numbers[key]) for owner, key in own if key in numbers]
            owners, instances = np.array(kept, dtype=np.int64).reshape(-1, 2).T
            matrices.append(incidence(owners, instances, (len(side), len(common))))
        return cls(*matrices)

    @property
    def pairs(self) -> Pairs:
        """The pairs that have an instance in common."""
        return in_one_row(self.source.T.tocsr(), self.target.T.tocsr())

    def counts(self, pairs: Pairs) -> tuple[Floats, Floats, Floats]:
        """Return how many instances each pair shares, and how many its source and its target could have shared."""
        shared = row_products(self.source, pairs.source, self.target, pairs.target)
        return shared, self.source.sum(axis=1)[pairs.source], self.target.sum(axis=1)[pairs.target]


def _typed(ontology: Ontology, same_iris: set[str]) -> list[tuple[int, str]]:
    """List each class with what its instances are known by."""
    return [
        (ontology.index[owner], iri if iri in same_iris else _name(iri, record.label))
        for iri, record in ontology.others.items()
        if record.kind == EntityKind.INDIVIDUAL
        for _, owner in record.ties
        if owner in ontology.index
    ]


def _name(iri: str, label: str | None) -> str:
    if label is None:
        return iri if is_opaque_local_name(split_iri(iri)[1]) else name_from_iri(iri)
    return " ".join(label.casefold().replace("_", " ").split())
