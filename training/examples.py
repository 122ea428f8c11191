"""A task's candidates with their answers, less all that the scoreboard holds."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Self

import numpy as np

from alignprompt import defaults
from alignprompt.matching.candidates import Candidates
from alignprompt.matching.context import Context, find_candidates
from alignprompt.matching.encoder_choice import choose_encoder
from alignprompt.matching.meanings import Meanings
from alignprompt.matching.pairs import Pairs
from alignprompt.matching.policy import OneToOne
from alignprompt.matching.problem import Problem
from alignprompt.models.encoders import open_encoder
from alignprompt.ontology.hierarchy import Flags
from training.scoreboard import Scoreboard, names_of
from training.task import IriPairs, Task


@dataclass(frozen=True, eq=False)
class Examples:
    task: Task
    context: Context
    candidates: Candidates
    truth: Flags
    counted: Flags
    """The rows that the trees and the threshold may learn from."""
    match_count: int
    """The matches that count, with those that no candidate holds."""
    left_out: int
    """The matches that are on the scoreboard."""

    @classmethod
    def of(cls, task: Task, scoreboard: Scoreboard) -> Self:
        """A match that is on the scoreboard takes all its classes' pairs with it, since they would tell of it."""
        problem = task.problem
        meanings = _meanings(choose_encoder(problem, defaults.AUTOMATIC)) if task.with_encoder else None
        context = Context(problem, OneToOne(threshold=0.5), meanings, ignore_xrefs=task.ignore_xrefs)
        candidates = find_candidates(context)
        pairs, matches = candidates.pairs, _numbered(problem, task.matches)
        held_matches = matches[on_scoreboard(scoreboard, problem, matches)]

        counted = ~pairs.touching(held_matches) & ~on_scoreboard(scoreboard, problem, pairs)
        counted &= ~pairs.among(_numbered(problem, task.undecided))
        if task.judged_targets is not None:
            counted &= np.array([iri in task.judged_targets for iri in problem.target.iris])[pairs.target]
        match_count = int((~matches.touching(held_matches)).sum())
        return cls(task, context, candidates, pairs.among(matches), counted, match_count, len(held_matches))

    def with_candidates(self, candidates: Candidates) -> Self:
        return replace(self, candidates=candidates)

    def outcome(self, threshold: float) -> tuple[int, int, int]:
        """Return the numbers of right mappings, of mappings, and of matches."""
        chosen = OneToOne(threshold).choose(self.candidates, self.candidates.confidence) & self.counted
        return int((chosen & self.truth).sum()), int(chosen.sum()), self.match_count


@cache
def _meanings(encoder: str) -> Meanings:
    return Meanings(open_encoder(encoder))


def on_scoreboard(scoreboard: Scoreboard, problem: Problem, pairs: Pairs) -> Flags:
    """Say which pairs have the two names of a scoreboard pair."""
    held = (
        scoreboard.holds(names_of(problem.source, source), names_of(problem.target, target))
        for source, target in pairs.tolist()
    )
    return np.fromiter(held, dtype=bool, count=len(pairs))


def _numbered(problem: Problem, pairs: IriPairs) -> Pairs:
    sources, targets = problem.source.index, problem.target.index
    return Pairs.listed(
        (sources[left], targets[right]) for left, right in pairs if left in sources and right in targets
    )
