"""What a schema says, seen across the anchors: domains, ranges, types and disjointness."""

from functools import cached_property

import numpy as np
from scipy import sparse

from alignprompt.matching.anchors import anchors_by_confidence
from alignprompt.matching.candidates import Candidates
from alignprompt.matching.context import Context
from alignprompt.matching.features import AGAINST, EITHER, FOR, Features
from alignprompt.matching.pairs import Pairs
from alignprompt.matching.stages import meaning, names
from alignprompt.matching.stages.stage import Selected, Stage, notable_steps
from alignprompt.ontology import Ontology
from alignprompt.ontology.arrays import row_products
from alignprompt.ontology.entities import EntityKind
from alignprompt.ontology.hierarchy import Flags, Floats

Relation = tuple[sparse.csr_array, sparse.csr_array]
"""For each entity (row) of the source, and of the target, some others of its side."""

_LIKELY = 0.4
"""A domain that is only likely to match still tells more than none."""
_APART, _UNPLACED, _COUSINS, _NESTED, _SAME = range(5)
"""One is anchored elsewhere; nothing is known; an anchor is above both; one holds the other; they are anchored."""
_AMPLE_PROPERTIES = 5
_DATATYPE_FAMILIES = {
    "number": ("int", "long", "short", "byte", "decimal", "float", "double"),
    "time": ("date", "time", "year", "month", "day"),
    "truth": ("boolean",),
}
"""By a part of the datatype's name. Text is in none, since anything is kept as text somewhere."""


class Schemas(Selected):
    """Some candidates, with the classes and properties that they are tied to."""

    @cached_property
    def domains(self) -> Relation:
        """A property's domains, or an individual's types."""
        source, target = (side.tied("domain") + side.tied("type") for side in self.sides)
        return source, target

    @cached_property
    def ranges(self) -> Relation:
        """A property's ranges."""
        return self.sides[0].tied("range"), self.sides[1].tied("range")

    @property
    def sides(self) -> tuple[Ontology, Ontology]:
        """The source and the target."""
        return self.context.problem.source, self.context.problem.target

    @cached_property
    def domain_fit(self) -> Floats:
        """How the two domains, or types, lie to each other."""
        return self.fit(self.domains)

    @cached_property
    def range_fit(self) -> Floats:
        """How the two ranges lie to each other."""
        return self.fit(self.ranges)

    def fit(self, classes: Relation) -> Floats:
        """Say how some classes of each pair lie to each other, seen across the anchors."""
        above = self._with_ancestors(classes)
        counts = self._counts(classes)
        same = self.joined(classes)
        nested = self.joined((classes[0], above[1])) + self.joined((above[0], classes[1])) > 0
        both_have = np.minimum(*counts) > 0
        source_taken, target_taken = self._counts(
            (classes[0][:, self._anchors.source], classes[1][:, self._anchors.target])
        )
        cases = {
            _SAME: both_have & (same == np.maximum(*counts)),
            _NESTED: nested,
            _APART: both_have & (source_taken + target_taken > 0),
            _COUSINS: both_have & (self.joined(above) > 0),
            _UNPLACED: both_have,
        }
        return np.select(list(cases.values()), list(cases), np.nan)

    def joined(self, relation: Relation) -> Floats:
        """Count the anchors that join something of each pair's source to something of its target."""
        source, target = relation[0][:, self._anchors.source], relation[1][:, self._anchors.target]
        return row_products(source, self.pairs.source, target, self.pairs.target)

    def clashes(self, classes: Relation) -> Flags:
        """Say where one side's classes fall under something that the other's are disjoint with."""
        above = self._with_ancestors(classes)
        source, target = (side.tied("disjoint") for side in self.sides)
        excluded = above[0] @ (source + source.T), above[1] @ (target + target.T)
        return self.joined((above[0], excluded[1])) + self.joined((excluded[0], above[1])) > 0

    @cached_property
    def _anchors(self) -> Pairs:
        return anchors_by_confidence(self.candidates, _LIKELY)

    def _counts(self, relation: Relation) -> tuple[Floats, Floats]:
        return relation[0].sum(axis=1)[self.pairs.source], relation[1].sum(axis=1)[self.pairs.target]

    def _with_ancestors(self, classes: Relation) -> Relation:
        source, target = (own + own @ side.is_a.ancestors for own, side in zip(classes, self.sides, strict=True))
        return source, target


FEATURES = Features[Schemas]()


@FEATURES.add(FOR)
def domain_fit(schemas: Schemas) -> Floats:
    """How the domains, or the types, lie to each other: from 0 for apart to 4 for the same."""
    return schemas.domain_fit


@FEATURES.add(FOR)
def range_fit(schemas: Schemas) -> Floats:
    """The same for the ranges."""
    return schemas.range_fit


@FEATURES.add(AGAINST)
def turned_round(schemas: Schemas) -> Flags:
    """Each property's domain fits the other's range better than its domain, as an inverse's does."""
    domains, ranges = schemas.domains, schemas.ranges
    crossed = schemas.fit((domains[0], ranges[1])) + schemas.fit((ranges[0], domains[1]))
    return crossed > schemas.domain_fit + schemas.range_fit + 1


@FEATURES.add(AGAINST)
def other_datatype(schemas: Schemas) -> Flags:
    """The values are of different sorts, such as a date and a number."""
    source, target = schemas.sides
    families = [
        {_family(source.datatypes.get(left)), _family(target.datatypes.get(right))} - {None}
        for left, right in schemas.pairs.tolist()
    ]
    return np.array([len(found) > 1 for found in families], dtype=bool)


@FEATURES.add(FOR)
def matched_properties(schemas: Schemas) -> Floats:
    """The properties and individuals of the two classes that are anchored to each other."""
    counts = [schemas.joined((own.T.tocsr(), other.T.tocsr())) for own, other in (schemas.domains, schemas.ranges)]
    return np.asarray(np.add(*counts)).clip(max=_AMPLE_PROPERTIES)


@FEATURES.add(AGAINST)
def disjoint(schemas: Schemas) -> Flags:
    """The two classes, or their domains, ranges or types, fall under classes that are stated to be disjoint."""
    source, target = (sparse.eye_array(len(side), dtype=bool, format="csr") for side in schemas.sides)
    return schemas.clashes((source, target)) | schemas.clashes(schemas.domains) | schemas.clashes(schemas.ranges)


@FEATURES.add(EITHER)
def schemaless_log_odds(schemas: Schemas) -> Floats:
    """The evidence so far."""
    return schemas.candidates.log_odds[schemas.rows]


def _family(datatype: str | None) -> str | None:
    name = (datatype or "").rpartition("#")[2].lower()
    return next((family for family, parts in _DATATYPE_FAMILIES.items() if any(part in name for part in parts)), None)


def _select(context: Context, candidates: Candidates) -> Flags:
    """Two classes are looked at only if both have properties or individuals, or if disjointness parts them."""
    rows = np.flatnonzero(candidates.plausible)
    schemas = Schemas(context, candidates, rows)
    source, target = schemas.sides
    selected = source.kinds[schemas.pairs.source] != EntityKind.CLASS
    is_source_end, is_target_end = (
        (domains + ranges).sum(axis=0) > 0 for domains, ranges in zip(schemas.domains, schemas.ranges, strict=True)
    )
    selected |= is_source_end[schemas.pairs.source] & is_target_end[schemas.pairs.target]
    if "disjoint" in source.ties or "disjoint" in target.ties:
        selected |= disjoint.measure(schemas) > 0
    return np.isin(np.arange(len(candidates)), rows[selected])


STAGE = Stage(
    name="schema",
    select=_select,
    examine=Schemas,
    features=FEATURES,
    reads=[
        names.of_properties,
        names.of_individuals,
        names.same_label,
        names.label_length,
        names.across_languages,
        meaning.meaning,
    ],
    explain=notable_steps("schema", "schema"),
    tree_count=120,
    tree_depth=4,
)
