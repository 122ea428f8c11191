"""What the two hierarchies say, seen across the anchors. Where they say nothing, a feature is NaN."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from alignprompt.matching.anchors import anchors_by_confidence
from alignprompt.matching.candidates import Candidates
from alignprompt.matching.context import Context
from alignprompt.matching.features import AGAINST, EITHER, FOR, Features
from alignprompt.matching.numbering import ClassNumbers
from alignprompt.matching.pairs import Pairs
from alignprompt.matching.stages import names, wording
from alignprompt.matching.stages.stage import Selected, Stage, notable_steps
from alignprompt.ontology import Hierarchy
from alignprompt.ontology.arrays import row_products
from alignprompt.ontology.hierarchy import Flags, Floats, incidence

_IMAGINED_WEIGHT = 6.0
"""About that of one specific anchor. It draws a share towards one half where ancestors are few or general."""


class Relatives(NamedTuple):
    """The anchors among some relatives of a pair's classes: those that both have, and those of each."""

    shared: Floats
    fewer: Floats
    more: Floats


class Places(Selected):
    """Where the classes of some candidates stand in their hierarchies."""

    @cached_property
    def anchors(self) -> Pairs:
        """The matches through which the two hierarchies are compared."""
        return anchors_by_confidence(self.candidates)

    @cached_property
    def ancestors(self) -> Relatives:
        """Weighted by how specific they are."""
        source, target = self.context.hierarchies
        return self.compare(source.ancestors, target.ancestors, self._specificity)

    @cached_property
    def parents(self) -> Relatives:
        """Weighted by how specific they are."""
        source, target = self.context.hierarchies
        return self.compare(source.parents, target.parents, self._specificity)

    @cached_property
    def children(self) -> Relatives:
        """Each counts as one."""
        source, target = self.context.hierarchies
        return self.compare(source.children, target.children)

    @cached_property
    def descendants(self) -> Relatives:
        """Each counts as one."""
        source, target = self.context.hierarchies
        return self.compare(source.descendants, target.descendants)

    def compare(self, source: sparse.csr_array, target: sparse.csr_array, weights: Floats | None = None) -> Relatives:
        """Weigh the anchors in the rows that two relations have for each pair's classes."""
        weights = np.ones(len(self.anchors)) if weights is None else weights
        of_source, of_target = source[:, self.anchors.source], target[:, self.anchors.target]
        weighted = (of_source @ sparse.diags_array(weights)).tocsr()
        shared = row_products(weighted, self.pairs.source, of_target, self.pairs.target)
        totals = (of_source @ weights)[self.pairs.source], (of_target @ weights)[self.pairs.target]
        return Relatives(shared, np.minimum(*totals), np.maximum(*totals))

    @cached_property
    def inherited(self) -> Floats:
        """The weight of the unexplained words that the other class's ancestors have in their names."""
        closest = self.candidates.names.closest
        source, target = self.context.hierarchies
        source_words, target_words = self.context.lexicon.class_words
        by_target = self._held_above(closest.source_unexplained, target, target_words, self.pairs.target)
        by_source = self._held_above(closest.target_unexplained, source, source_words, self.pairs.source)
        return by_target + by_source

    def other_holders(self, side: int) -> Floats:
        """Where one side's label is part of the other's, count its other candidates that hold it and are not below."""
        lexicon, labels, pairs = self.context.lexicon, self.candidates.names.labels, self.candidates.pairs
        bags = lexicon.source.bag[labels.source], lexicon.target.bag[labels.target]
        own, other = (pairs.source, pairs.target) if side == 0 else (pairs.target, pairs.source)
        lengths = np.diff(lexicon.bags.indptr)
        shared = row_products(lexicon.bags, bags[0], lexicon.bags, bags[1])
        is_part = (shared == lengths[bags[side]]) & (shared < lengths[bags[1 - side]])
        below = self.context.hierarchies[1 - side].descendants
        holders = incidence(own[is_part], other[is_part], (len(self.context.hierarchies[side]), below.shape[0]))
        own, other = own[self.rows], other[self.rows]
        elsewhere = holders.sum(axis=1)[own] - 1 - row_products(holders, own, below, other)
        return np.where(is_part[self.rows], elsewhere, np.nan)

    def in_chosen_order(self, values: Floats) -> Floats:
        """Deal a feature's values out in the order of the user's measure. The trees then see what they know."""
        if self._by_chosen_measure is None:
            return values
        present = ~np.isnan(values + self._by_chosen_measure)
        measured = self._by_chosen_measure[present]
        ordered = np.sort(measured)
        middle_rank = (
            np.searchsorted(ordered, measured, "left") + np.searchsorted(ordered, measured, "right") - 1
        ) // 2
        dealt = values.copy()
        dealt[present] = np.sort(values[present])[middle_rank]
        return dealt

    @cached_property
    def _by_chosen_measure(self) -> Floats | None:
        context = self.context
        if not context.structure_measure:
            return None
        from alignprompt.matching.stages.chosen_measure import similarity_of_ancestors

        target = context.problem.target
        return similarity_of_ancestors(context.structure_measure, target, context.hierarchies, self.anchors, self.pairs)

    @cached_property
    def _specificity(self) -> Floats:
        """An anchor near the root is above nearly everything, and so tells little."""
        source, target = self.context.hierarchies
        return np.sqrt(_information(source, self.anchors.source) * _information(target, self.anchors.target))

    def _held_above(
        self, unexplained: sparse.csr_array, hierarchy: Hierarchy, class_words: sparse.csr_array, classes: ClassNumbers
    ) -> Floats:
        distinct, place = np.unique(classes, return_inverse=True)
        return row_products(unexplained, self.rows, hierarchy.ancestors[distinct] @ class_words, place)


FEATURES = Features[Places]()


@FEATURES.add(FOR)
def ancestor_jaccard(places: Places) -> Floats:
    """The share of their anchored ancestors that both have."""
    shared, fewer, more = places.ancestors
    return places.in_chosen_order(_shrunk_share(shared, fewer + more - shared, fewer > 0))


@FEATURES.add(FOR)
def ancestor_lead(places: Places) -> Floats:
    """How far that share exceeds the anchors' own. Where the hierarchies seldom agree, a low one means little."""
    shares = ancestor_jaccard.measure(places)
    of_anchors = shares[places.pairs.among(places.anchors) & ~np.isnan(shares)]
    return shares - (np.median(of_anchors) if len(of_anchors) else np.nan)


@FEATURES.add(FOR)
def ancestor_overlap(places: Places) -> Floats:
    """The same, as a share of the ancestors of the class that has fewer."""
    shared, fewer, _ = places.ancestors
    return places.in_chosen_order(_shrunk_share(shared, fewer, fewer > 0))


@FEATURES.add(FOR)
def matched_parents(places: Places) -> Floats:
    """The weight of the parents that are anchored to each other."""
    return np.where(places.parents.fewer > 0, places.parents.shared, np.nan)


@FEATURES.add(FOR)
def matched_children(places: Places) -> Floats:
    """The share of their anchored children that both have."""
    shared, fewer, more = places.children
    return _share(shared, more, fewer > 0)


@FEATURES.add(FOR)
def descendant_overlap(places: Places) -> Floats:
    """The share of anchored descendants that both have, of the class that has fewer."""
    shared, fewer, _ = places.descendants
    return _share(shared, fewer, fewer > 0)


@FEATURES.add(FOR)
def shared_descendants(places: Places) -> Floats:
    """The anchors below both."""
    return places.descendants.shared


@FEATURES.add(AGAINST)
def one_sided_descendants(places: Places) -> Floats:
    """The anchors that are below only the larger class."""
    return places.descendants.more - places.descendants.shared


@FEATURES.add(AGAINST)
def inversions(places: Places) -> Floats:
    """The anchors that are above one class and below the other."""
    source, target = places.context.hierarchies
    above_source = places.compare(source.ancestors, target.descendants)
    below_source = places.compare(source.descendants, target.ancestors)
    return above_source.shared + below_source.shared


@FEATURES.add(FOR)
def inherited_weight(places: Places) -> Floats:
    """What the ancestors explain: "ovary growing follicle" is "growing follicle", if that is part of the ovary."""
    return places.inherited


@FEATURES.add(FOR)
def inherited_share(places: Places) -> Floats:
    """The same, as a share of all that is unexplained."""
    unexplained = np.add(*places.candidates.names.closest.unexplained)[places.rows]
    return _share(places.inherited, unexplained, unexplained > 0)


@FEATURES.add(AGAINST)
def fellow_kinds(places: Places) -> Floats:
    """Beside "session chair" there is "workshop chair", so "chair" is neither. Counts the classes of that sort."""
    return np.fmax(places.other_holders(0), places.other_holders(1))


@FEATURES.add(EITHER)
def prior_log_odds(places: Places) -> Floats:
    """The evidence so far. The hierarchy says more about an unsure pair than about a sure one."""
    return places.candidates.log_odds[places.rows]


def _information(hierarchy: Hierarchy, classes: ClassNumbers) -> Floats:
    descendants = np.diff(hierarchy.descendants.indptr)[classes]
    return np.asarray(np.log((len(hierarchy) + 1) / (descendants + 1)))


def _share(part: Floats, whole: Floats, has_evidence: Flags) -> Floats:
    return np.divide(part, whole, out=np.full(len(part), np.nan), where=has_evidence)


def _shrunk_share(part: Floats, whole: Floats, has_evidence: Flags) -> Floats:
    return _share(part + _IMAGINED_WEIGHT / 2, whole + _IMAGINED_WEIGHT, has_evidence)


def _select(context: Context, candidates: Candidates) -> Flags:
    """A class outside any hierarchy gives no evidence."""
    source_placed, target_placed = (
        np.diff(hierarchy.parents.indptr) + np.diff(hierarchy.children.indptr) > 0 for hierarchy in context.hierarchies
    )
    return candidates.plausible & source_placed[candidates.pairs.source] & target_placed[candidates.pairs.target]


STAGE = Stage(
    name="structure",
    select=_select,
    examine=Places,
    features=FEATURES,
    reads=[names.across_languages, names.words_of_both, *wording.FEATURES],
    explain=notable_steps("structure", "hierarchy"),
    tree_count=100,
    tree_depth=3,
)
