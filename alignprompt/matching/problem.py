"""What the matcher is given."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from alignprompt.matching.pairs import Pairs
from alignprompt.ontology import Ontology
from alignprompt.ontology.entities import EntityKind
from alignprompt.ontology.hierarchy import Flags

_SORTS = (
    (EntityKind.CLASS,),
    (EntityKind.OBJECT_PROPERTY, EntityKind.PROPERTY),
    (EntityKind.DATA_PROPERTY, EntityKind.PROPERTY),
    (EntityKind.INDIVIDUAL,),
)
"""The kinds that can match each other. A property of no stated sort goes with any property."""


class Search(NamedTuple):
    """The entities that seek candidates, and those that can be found. Each has the source's and the target's."""

    asking: tuple[Flags, Flags]
    offered: tuple[Flags, Flags]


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
        """Keep the pairs whose kinds can match."""
        source, target = self.source.kinds[pairs.source], self.target.kinds[pairs.target]
        return pairs[np.logical_or.reduce([np.isin(source, sort) & np.isin(target, sort) for sort in _SORTS])]

    def searches(self, open_sources: Flags, open_targets: Flags) -> list[Search]:
        """Return a search for each sort of entity that both sides have."""
        searches = []
        for sort in _SORTS:
            sources, targets = (side.matchable & np.isin(side.kinds, sort) for side in (self.source, self.target))
            if sources.any() and targets.any():
                searches.append(Search((open_sources & sources, open_targets & targets), (sources, targets)))
        return searches
