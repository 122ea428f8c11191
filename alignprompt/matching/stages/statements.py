"""What the files themselves say of a pair: cross-references, shared instances and definitions."""

from functools import cached_property

import numpy as np

from alignprompt.matching.candidates import Candidates
from alignprompt.matching.context import Context
from alignprompt.matching.definitions import Definitions
from alignprompt.matching.features import AGAINST, EITHER, FOR, Features
from alignprompt.matching.numbering import CandidateNumbers
from alignprompt.matching.stages import names, wording
from alignprompt.matching.stages.stage import Selected, Stage, notable_steps
from alignprompt.ontology import Ontology
from alignprompt.ontology.hierarchy import Flags, Floats

_AMPLE_INSTANCES = 10
_HALF = 0.5


class Stated(Selected):
    """Some candidates, by what their files state."""

    @cached_property
    def definitions(self) -> Definitions:
        """Their definitions."""
        return Definitions(self.context.problem.source, self.context.problem.target, self.pairs)

    @cached_property
    def instances(self) -> tuple[Floats, Floats, Floats]:
        """The instances that both have, and those of the class with fewer and with more."""
        shared, *own = self.context.instances.counts(self.pairs)
        return shared, np.minimum(*own), np.maximum(*own)


FEATURES = Features[Stated]()


@FEATURES.add(FOR)
def cross_reference(stated: Stated) -> Floats:
    """How far the best cross-reference that they share can be trusted on this task."""
    return stated.context.cross_references.trust(stated.pairs)


@FEATURES.add(AGAINST)
def other_cross_references(stated: Stated) -> Floats:
    """They cite different ids of a vocabulary; how seldom matches do."""
    return stated.context.cross_references.conflict(stated.pairs)


@FEATURES.add(FOR)
def shared_instances(stated: Stated) -> Floats:
    """The individuals that both classes have."""
    return stated.instances[0].clip(max=_AMPLE_INSTANCES)


@FEATURES.add(FOR)
def instance_share(stated: Stated) -> Floats:
    """Their share, of the class that has more which the other side knows. It is drawn to one half where few."""
    shared, fewer, more = stated.instances
    return np.where(fewer > 0, (shared + _HALF) / (more + 1), np.nan)


@FEATURES.add(FOR)
def definition_likeness(stated: Stated) -> Floats:
    """The likeness of the definitions' words."""
    return stated.definitions.likeness


@FEATURES.add(FOR)
def lesser_mention(stated: Stated) -> Floats:
    """How much of a label the other's label and definition hold, for the label that is held less."""
    return np.fmin(*stated.definitions.names_mentioned)


@FEATURES.add(EITHER)
def unstated_log_odds(stated: Stated) -> Floats:
    """The evidence so far."""
    return stated.candidates.log_odds[stated.rows]


def _select(context: Context, candidates: Candidates) -> Flags:
    """Pass over the pairs of which nothing is stated on both sides."""
    problem, pairs = context.problem, candidates.pairs
    references, instances = context.cross_references, context.instances
    kinds_of_statement = [
        (_is_defined(problem.source), _is_defined(problem.target)),
        (np.diff(references.source.indptr) > 0, np.diff(references.target.indptr) > 0),
        (np.diff(instances.source.indptr) > 0, np.diff(instances.target.indptr) > 0),
    ]
    on_both = np.logical_or.reduce([own[pairs.source] & other[pairs.target] for own, other in kinds_of_statement])
    return candidates.stated | (candidates.plausible & on_both)


def _is_defined(ontology: Ontology) -> Flags:
    return np.array([definition is not None for definition in ontology.definitions], dtype=bool)


def _explain(context: Context, candidates: Candidates, rows: CandidateNumbers) -> list[str]:
    telling = {
        "cross-references": candidates[cross_reference] + candidates[other_cross_references] > 0,
        "instances": ~np.isnan(candidates[instance_share]),
        "definitions": ~np.isnan(candidates[definition_likeness]),
    }
    subjects = [" and ".join(subject for subject, tells in telling.items() if tells[row]) for row in rows.tolist()]
    steps = notable_steps("statements", "")(context, candidates, rows)
    return [subject + step if subject and step else "" for subject, step in zip(subjects, steps, strict=True)]


STAGE = Stage(
    name="statements",
    select=_select,
    examine=Stated,
    features=FEATURES,
    reads=[names.across_languages, wording.contradiction],
    explain=_explain,
    tree_count=150,
    tree_depth=3,
)
