"""What every stage may consult, and the candidates that the stages start from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from alignprompt.matching.anchors import anchors_by_name
from alignprompt.matching.candidates import Candidates
from alignprompt.matching.meanings import Meanings
from alignprompt.matching.names.comparison import NameComparison
from alignprompt.matching.names.index import index_of
from alignprompt.matching.names.lexicon import Lexicon
from alignprompt.matching.names.substitutions import Substitutions
from alignprompt.matching.names.word_likeness import WordLikeness
from alignprompt.matching.pairs import Pairs
from alignprompt.matching.policy import Policy
from alignprompt.matching.problem import Problem
from alignprompt.matching.retrieval import sharing_words, with_similar_names
from alignprompt.ontology import Hierarchy
from alignprompt.ontology.hierarchy import Flags

EMBED_ALL_UP_TO = 1_000
"""With no more open classes than this, candidates are found by meaning too. It takes about a second."""


@dataclass(frozen=True, eq=False)
class Context:
    """A problem, how it is to be solved, and what is learned from its two ontologies before any pair is scored."""

    problem: Problem
    policy: Policy
    meanings: Meanings | None = None
    embed_all: bool = False
    structure_measure: str | None = None

    @cached_property
    def lexicon(self) -> Lexicon:
        """Both sides' names."""
        backgrounds = [index_of(ontology) for ontology in self.problem.background]
        return Lexicon.of(index_of(self.problem.source), index_of(self.problem.target), backgrounds)

    @property
    def hierarchies(self) -> tuple[Hierarchy, Hierarchy]:
        """Both sides' kinds and parts."""
        return index_of(self.problem.source).hierarchy, index_of(self.problem.target).hierarchy

    @cached_property
    def sharing_words(self) -> Pairs:
        """The pairs that have names with the same words."""
        return self.problem.of_like_kinds(sharing_words(self.lexicon))

    @cached_property
    def anchors(self) -> Pairs:
        """The known pairs, and those that alone share a name."""
        allowed = self.sharing_words[~self.sharing_words.among(self.problem.rejected)]
        return anchors_by_name(self.lexicon, allowed, self.problem.known)

    @cached_property
    def likeness(self) -> WordLikeness:
        """How well words stand for each other in these ontologies."""
        return WordLikeness(self.lexicon, Substitutions(self.lexicon, self.anchors))


def find_candidates(context: Context) -> Candidates:
    """Retrieve the pairs that share words, look alike or mean alike, add the given ones, and compare their names."""
    problem = context.problem
    source, target = problem.source, problem.target
    asking = _open_classes(context)
    by_spelling = with_similar_names(context.likeness, asking, (source.matchable, target.matchable))
    by_meaning = _with_similar_meanings(context, *asking)
    found = context.sharing_words | problem.of_like_kinds(by_spelling | by_meaning)
    pairs = found | problem.known | problem.rejected | problem.wanted
    pairs = pairs[~source.deprecated[pairs.source] & ~target.deprecated[pairs.target]]
    rejected = pairs.among(problem.rejected)
    return Candidates(
        pairs,
        NameComparison.of(context.likeness, pairs),
        known=pairs.among(problem.known),
        rejected=rejected,
        eligible=source.matchable[pairs.source] & target.matchable[pairs.target] & ~rejected,
        by_meaning=pairs.among(by_meaning),
    )


def _open_classes(context: Context) -> tuple[Flags, Flags]:
    """Say which classes have to search. One that is anchored by its label has found what it would."""
    source, target, anchors = context.lexicon.source, context.lexicon.target, context.anchors
    by_label = source.bag[source.label[anchors.source]] == target.bag[target.label[anchors.target]]
    settled = anchors[by_label] | context.problem.known
    open_sources = context.problem.source.matchable & source.has_name
    open_targets = context.problem.target.matchable & target.has_name
    open_sources[settled.source] = False
    open_targets[settled.target] = False
    return open_sources, open_targets


def _with_similar_meanings(context: Context, open_sources: Flags, open_targets: Flags) -> Pairs:
    affordable = context.embed_all or open_sources.sum() + open_targets.sum() <= EMBED_ALL_UP_TO
    if context.meanings is None or not affordable:
        return Pairs.listed()
    source, target = context.lexicon.source, context.lexicon.target
    sources, targets = np.flatnonzero(open_sources), np.flatnonzero(open_targets)
    near = context.meanings.neighbours(source.texts(source.label[sources]), target.texts(target.label[targets]))
    return Pairs.of(sources[near.source], targets[near.target])
