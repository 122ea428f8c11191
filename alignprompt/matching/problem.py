"""What the matcher is given."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from alignprompt.matching.pairs import Pairs
from alignprompt.ontology import Ontology
from alignprompt.ontology.entities import EntityKind


@dataclass(frozen=True, eq=False)
class Problem:
    """Two ontologies, and what else is given: known matches, rejections, and pairs that must get a score."""

    source: Ontology
    target: Ontology
    background: Sequence[Ontology] = ()
    known: Pairs = field(default_factory=Pairs.listed)
    rejected: Pairs = field(default_factory=Pairs.listed)
    wanted: Pairs = field(default_factory=Pairs.listed)

    def of_like_kinds(self, pairs: Pairs) -> Pairs:
        """Keep the pairs of one kind. A property of no stated sort goes with any property."""
        source, target = self.source.kinds[pairs.source], self.target.kinds[pairs.target]
        lesser, greater = np.minimum(source, target), np.maximum(source, target)
        return pairs[(source == target) | ((greater == EntityKind.PROPERTY) & (lesser != EntityKind.CLASS))]
