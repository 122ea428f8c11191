"""From a problem to an alignment: candidates, the stages of evidence, the judge, then the policy."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from alignprompt.matching.candidates import Candidates
from alignprompt.matching.context import Context, find_candidates
from alignprompt.matching.encoder_choice import open_meanings
from alignprompt.matching.given_retriever import retrieved_pairs
from alignprompt.matching.inversions import inverted_by_surer
from alignprompt.matching.judge.judgement import Judge, Judgement, ask
from alignprompt.matching.judge.other_names import STEP, Namer
from alignprompt.matching.judge.questions import QuestionPlan, default_max_questions, select_questions
from alignprompt.matching.names.language_use import tagged_like
from alignprompt.matching.policy import ManyToMany, OneToOne
from alignprompt.matching.problem import Problem
from alignprompt.matching.repair import coherent
from alignprompt.matching.scorer import shipped_scorer
from alignprompt.ontology.hierarchy import Flags, Floats
from alignprompt.settings.matching import MatchOptions

_log = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class Decision:
    """Each candidate's final confidence, which were chosen, and how many pairs each step left."""

    context: Context
    candidates: Candidates
    confidence: Floats
    chosen: Flags
    judgement: Judgement | None
    stages: dict[str, int]


@dataclass(frozen=True, eq=False)
class Matcher:
    """A problem's scored candidates. It can decide on them with any judge, or with none."""

    options: MatchOptions
    context: Context
    after_stage: Mapping[str, Candidates]

    @classmethod
    def of(cls, problem: Problem, options: MatchOptions | None = None) -> Self:
        """Find and score the candidates."""
        options, scorer = options or MatchOptions(), shipped_scorer()
        policy = (ManyToMany if options.many_to_many else OneToOne)(options.threshold or scorer.threshold)
        source, target = tagged_like(problem.source, problem.target), tagged_like(problem.target, problem.source)
        problem = replace(problem, source=source, target=target)
        encoder, meanings = open_meanings(problem, options.encoder)
        context = Context(problem, policy, meanings, options.embed_all, options.structure_measure, options.ignore_xrefs)
        _log.info("Finding candidates among %d and %d entities", len(problem.source), len(problem.target))
        candidates = find_candidates(context, retrieved_pairs(problem, options.retriever))
        _log.info("Scoring %d candidate pairs", len(candidates))
        return cls(replace(options, encoder=encoder), context, scorer.score(context, candidates))

    @property
    def candidates(self) -> Candidates:
        """The candidates after the last stage."""
        return list(self.after_stage.values())[-1]

    @property
    def max_questions(self) -> int:
        """The most questions, as given or as the size of the task allows."""
        given = self.options.max_questions
        return default_max_questions(self.context.problem) if given is None else given

    def questions(self, judge_count: int = 1, *, with_naming: bool = False) -> QuestionPlan:
        """Say what this many judges might be asked."""
        return select_questions(self.context, self.candidates, self.max_questions, judge_count, with_naming=with_naming)

    def decide(self, judges: Mapping[str, Judge] | None = None, namer: Namer | None = None) -> Decision:
        """Ask the best of the judges, and choose the alignment. A namer helps entities that have no good candidate."""
        if not judges:
            return self._decision(None)
        plan = self.questions(len(judges), with_naming=namer is not None)
        judgement = ask(judges, plan, self.context, self.candidates, namer)
        if judgement.candidates is self.candidates:
            return self._decision(judgement)
        return replace(self, after_stage={**self.after_stage, STEP: judgement.candidates})._decision(judgement)

    def _decision(self, judgement: Judgement | None) -> Decision:
        candidates, policy = self.candidates, self.context.policy
        confidence = candidates.with_given(judgement.confidence if judgement else candidates.confidence)

        left = {stage: after.plausible & after.eligible for stage, after in self.after_stage.items()}
        left["threshold"] = ((confidence >= policy.threshold) & candidates.eligible) | candidates.known
        left["selection"] = policy.choose(candidates, confidence)
        left["inversions"] = chosen = self.without_inversions(left["selection"], confidence)
        if self.options.repair:
            left["repair"] = chosen = self._repaired(chosen, confidence)
        counts = {"candidates": len(candidates)} | {step: int(rows.sum()) for step, rows in left.items()}
        return Decision(self.context, candidates, confidence, chosen, judgement, counts)

    def without_inversions(self, chosen: Flags, confidence: Floats) -> Flags:
        """Drop the mappings that would turn a surer mapping's hierarchy upside down."""
        problem, pairs = self.context.problem, self.candidates.pairs[chosen]
        return self._keeping(
            chosen, ~inverted_by_surer(problem.source.is_a, problem.target.is_a, pairs, confidence[chosen])
        )

    def _repaired(self, chosen: Flags, confidence: Floats) -> Flags:
        problem, pairs = self.context.problem, self.candidates.pairs[chosen]
        return self._keeping(chosen, coherent(problem.source, problem.target, pairs, confidence[chosen]))

    def _keeping(self, chosen: Flags, passed: Flags) -> Flags:
        """Keep those of the chosen pairs that passed a filter, and the known ones."""
        kept = np.zeros(len(chosen), dtype=bool)
        kept[chosen] = passed
        return kept | self.candidates.known
