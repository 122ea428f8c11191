"""Score Bio-ML's and Bio-LLM's candidate lists."""

from dataclasses import dataclass, replace

import pandas as pd

from alignprompt import defaults
from alignprompt.mappings import MappingsLike
from alignprompt.mappings.candidate_lists import (
    UNMATCHED,
    CandidateList,
    format_candidate_lists,
    read_candidate_lists,
)
from alignprompt.matching.matcher import Matcher
from alignprompt.matching.pairs import Pairs
from alignprompt.matching.ranking import ranking_scores
from alignprompt.models import ModelLike, Spending
from alignprompt.ontology import OntologyLike
from alignprompt.prompts.presets import PromptLike
from alignprompt.settings.checking import converted
from alignprompt.settings.matching import MatchSettings
from alignprompt.storage.datasets import find_task, require_task
from alignprompt.storage.files import PathLike, write_file
from alignprompt.workflows.callable_judge import JudgeFunction
from alignprompt.workflows.identifiers import require_pairs
from alignprompt.workflows.model_judge import JudgeSummary
from alignprompt.workflows.preparation import Preparation
from alignprompt.workflows.problems import Backgrounds, MatchInputs, prepare_matching


@dataclass(frozen=True, eq=False)
class Ranking:
    """Each list with its candidates in order, the best first, and what was asked of the model."""

    lists: list[CandidateList]
    judge: JudgeSummary | None = None
    spending: Spending | None = None

    @property
    def table(self) -> pd.DataFrame:
        """A row a candidate: `source`, `target`, `score`, and `answer` where the lists have answers."""
        parts = ((row.source, row.candidates, row.scores, row.answers) for row in self.lists)
        table = pd.DataFrame(parts, columns=["source", "target", "score", "answer"]).dropna(axis="columns")
        return table.explode(list(table.columns[1:]), ignore_index=True).infer_objects()


def rank(
    source: OntologyLike,
    target: OntologyLike | None = None,
    candidates: PathLike | None = None,
    output: PathLike | None = None,
    *,
    model: ModelLike = defaults.MODEL,
    prompt: PromptLike | None = None,
    judge: JudgeFunction | None = None,
    train: MappingsLike | None = None,
    background: Backgrounds = (),
    answers: bool | None = None,
    dry_run: bool = False,
    overwrite: bool = False,
    **options: object,
) -> Ranking:
    """Score each candidate as `align` would. The lists' true targets play no part.

    With `answers`, each candidate also says whether it is in the alignment. That is Bio-LLM's format, and
    the default for a file that has unmatched sources. `judge`, `overwrite` and `options` are those of `align`.
    """
    settings = MatchSettings.from_keywords(options)
    dry_run = converted("dry_run", dry_run, bool)
    answers = converted("answers", answers, bool | None)
    if candidates is None or find_task(candidates):
        candidates = require_task(candidates or source).file("candidates")
    preparation = Preparation([output], overwrite=overwrite)
    preparation.protect(candidates)
    lists = read_candidate_lists(candidates)
    sources = [row.source for row in lists for _ in row.candidates]
    targets = [iri for row in lists for iri in row.candidates]
    inputs = MatchInputs(source, target, model, prompt, train, background, named=(sources, targets), judge=judge)
    problem, _, asked = prepare_matching(inputs, settings, preparation)

    left, right = require_pairs(sources, targets, problem.source, problem.target, str(candidates))
    problem = replace(problem, wanted=Pairs.of(left, right))
    judges = asked.judges(problem)
    matcher = Matcher.of(problem, settings.matching)
    if dry_run:
        return Ranking([], spending=asked.estimate(matcher))

    decision = matcher.decide(judges)
    values = zip(ranking_scores(decision).round(9).tolist(), decision.chosen.tolist(), strict=True)
    results = dict(zip(decision.candidates.pairs.tolist(), values, strict=True))
    # Deprecated entities are never scored.
    found = (results.get(pair, (0.0, False)) for pair in zip(left.tolist(), right.tolist(), strict=True))
    answers = any(row.gold == UNMATCHED for row in lists) if answers is None else answers
    ranked = [_ranked(row, [next(found) for _ in row.candidates], answers) for row in lists]
    if output is not None:
        write_file(output, format_candidate_lists(ranked))
    if asked.spending:
        asked.spending.require_no_failure()
    return Ranking(ranked, asked.summarise(decision.judgement), asked.spending)


def _ranked(row: CandidateList, results: list[tuple[float, bool]], with_answers: bool) -> CandidateList:
    order = sorted(range(len(results)), key=lambda place: (-results[place][0], row.candidates[place]))
    return replace(
        row,
        candidates=tuple(row.candidates[place] for place in order),
        scores=tuple(results[place][0] for place in order),
        answers=tuple(results[place][1] for place in order) if with_answers else None,
    )
