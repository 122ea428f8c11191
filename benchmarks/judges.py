"""Judges that are weighed, not obeyed"""

import sys
from collections.abc import Callable, Set
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import mannwhitneyu, spearmanr

import alignprompt
from alignprompt.mappings import pairs_of
from alignprompt.matching.evidence import explained_mappings
from alignprompt.matching.judge.answers import Answers, Judge
from alignprompt.matching.judge.controls import Controls
from alignprompt.matching.judge.questions import questions_about
from alignprompt.matching.matcher import Decision, Matcher
from alignprompt.matching.pairs import Pairs
from alignprompt.matching.problem import Problem
from alignprompt.models import ModelOptions, Reply
from alignprompt.prompts import read_verdict
from alignprompt.workflows.model_judge import ModelJudge
from alignprompt.workflows.problems import read_problem
from benchmarks.common import DATA, TASKS, show
from benchmarks.grading import Grader
from benchmarks.stages import Staged
from benchmarks.tracks import TRACKS, TaskFiles, tasks_of
from tests.simulated_judge import gullible_judge, simulated_judge, spelling_judge

RUNS_A_TRACK = 3
"""A judge that errs at random gets more seeds on a track of fewer tasks than this."""
PAIRS_FOR_TRUE_AUC = 200
NO_MODEL = "no model"


class Simulation(NamedTuple):
    make: Callable[[Problem, Set[tuple[str, str]], int], Judge]
    is_random: bool = True


SIMULATIONS = {
    "perfect": Simulation(lambda problem, truth, _: simulated_judge(problem, truth, 1.0), is_random=False),
    "90% right": Simulation(lambda problem, truth, seed: simulated_judge(problem, truth, 0.9, seed)),
    "70% right": Simulation(lambda problem, truth, seed: simulated_judge(problem, truth, 0.7, seed)),
    "gullible": Simulation(lambda problem, truth, seed: gullible_judge(problem, truth, 0.7, seed)),
    "by spelling": Simulation(lambda problem, *_: spelling_judge(problem, 0.8), is_random=False),
    "coin": Simulation(lambda problem, truth, seed: simulated_judge(problem, truth, 0.5, seed)),
    "always yes": Simulation(lambda problem, truth, _: simulated_judge(problem, truth, None), is_random=False),
}


class Outcome(NamedTuple):
    f1: float
    questions: float


def run() -> None:
    show_simulated({track: _simulated_track(track) for track in TRACKS})
    staged = {name: Staged(TASKS[name][0]) for name in ("NCIT-DOID", "Anatomy")}
    show_recorded(staged["NCIT-DOID"])
    show(
        f"--prompt auto with Flan-T5-base: AUC as estimated in the trial, and on {PAIRS_FOR_TRUE_AUC} unsure pairs",
        (_auto(name, own) for name, own in staged.items()),
    )


def show_simulated(by_track: dict[str, dict[str, Outcome]]) -> None:
    rows = {TRACKS[track].title: outcomes for track, outcomes in by_track.items()}
    rows["mean"] = _means(list(by_track.values()))
    show(
        "Simulated judges, which are no model's result: the mean F1 of each track's tasks",
        ({"track": title} | {judge: own.f1 for judge, own in row.items()} for title, row in rows.items()),
    )
    show(
        "Questions to the simulated judges, for each task",
        (
            {"track": title} | {judge: round(row[judge].questions) for judge in SIMULATIONS}
            for title, row in rows.items()
        ),
    )


def _simulated_track(track: str) -> dict[str, Outcome]:
    print(f"simulated judges: {track}", file=sys.stderr)
    tasks = tasks_of(track, DATA)
    matchers = (Matcher.of(read_problem(task.source, task.target, (), None)) for task in tasks)
    seeds = np.arange(max(RUNS_A_TRACK, len(tasks))).reshape(len(tasks), -1).tolist()
    return _means([_simulated_task(track, *own) for own in zip(tasks, matchers, seeds, strict=True)])


def _simulated_task(track: str, task: TaskFiles, matcher: Matcher, seeds: list[int]) -> dict[str, Outcome]:
    grader, truth = Grader(task, TRACKS[track].classes_only), pairs_of(alignprompt.read_mappings(task.reference))
    outcomes = {NO_MODEL: _outcome(grader, matcher.decide())}
    for name, (make, is_random) in SIMULATIONS.items():
        judges = [make(matcher.context.problem, truth, seed) for seed in (seeds if is_random else seeds[:1])]
        outcomes |= _means([{name: _outcome(grader, matcher.decide({name: judge}))} for judge in judges])
    return outcomes


def _outcome(grader: Grader, decision: Decision) -> Outcome:
    mappings = explained_mappings(decision, np.flatnonzero(decision.chosen & ~decision.candidates.known), "simulated")
    judgement = decision.judgement
    return Outcome(grader.scores(mappings).f1, judgement.controls + len(judgement.asked) if judgement else 0)


def _means(runs: list[dict[str, Outcome]]) -> dict[str, Outcome]:
    return {
        judge: Outcome(fmean(own[judge].f1 for own in runs), fmean(own[judge].questions for own in runs))
        for judge in runs[0]
    }


def _auc(scores: np.ndarray, truth: np.ndarray) -> float:
    return float(mannwhitneyu(scores[truth], scores[~truth]).statistic / (truth.sum() * (~truth).sum()))


def show_recorded(plain: Staged) -> None:
    """These runs hold no control questions, so their reliability rests on the scorer's confidences alone."""
    answers = pd.read_csv(DATA / "ncit-doid/systems/hosted-answers.tsv.gz", sep="\t", keep_default_na=False)
    source, target = plain.problem.source, plain.problem.target
    pairs = list(zip(answers["source"].map(source.index.get), answers["target"].map(target.index.get), strict=True))
    own = Staged(plain.task, replace(plain.problem, wanted=Pairs.listed(pairs)))
    places = {pair: place for place, pair in enumerate(own.candidates.pairs.tolist())}
    answers = answers.assign(place=[places.get(pair, -1) for pair in pairs]).query("place >= 0")
    prior, plain_f1, rows = own.plain.confidence, own.scores(own.plain.chosen).f1, []

    def gain(confidence: np.ndarray) -> float:
        return own.scores(own.matcher.without_inversions(own.selected(confidence), confidence)).f1 - plain_f1

    for (model, _), run in answers.groupby(["model", "prompt"]):
        asked, verdicts = run["place"].to_numpy(), [read_verdict(Reply(text)) for text in run["answer"]]
        weighed = Answers(own.matcher.context, own.candidates, Controls([], [], 0), asked, verdicts)
        said, obeyed = np.array([verdict.score for verdict in verdicts]), prior.copy()
        obeyed[asked] = np.where(said == 0.5, prior[asked], (said > 0.5) * (0.5 + prior[asked] / 2))
        aucs = weighed.reliability.auc, _auc(said, own.truth[asked])
        rows.append((model, *aucs, gain(weighed.confidence), gain(obeyed)))
    table = pd.DataFrame(rows, columns=["model", "estimated", "true", "weighed", "obeyed"])
    agreement = spearmanr(table["estimated"], table["true"]).statistic
    show(
        f"{len(table)} recorded hosted runs. Estimated against true AUC, over all: Spearman {agreement:.2f}",
        (
            {"model": model, "true AUC": f"{runs['true'].min():.2f} to {runs['true'].max():.2f}"}
            | {f"F1, {way}": f"{runs[way].min():+z.4f} to {runs[way].max():+z.4f}" for way in ("weighed", "obeyed")}
            | {"Spearman over its prompts": f"{spearmanr(runs['estimated'], runs['true']).statistic:.2f}"}
            | {"AUC lost by the pick": runs["true"].max() - runs["true"][runs["estimated"].idxmax()]}
            for model, runs in table.groupby("model")
        ),
    )


def _auto(name: str, own: Staged) -> dict[str, object]:
    judges = ModelJudge("flan-t5-base", "auto", ModelOptions()).judges(own.problem)
    plan = own.matcher.questions(len(judges))
    unsure = plan.later_rows[:PAIRS_FOR_TRUE_AUC]
    questions = questions_about(own.candidates, unsure)
    estimated, true = [], []
    for judge in judges.values():
        estimated.append(Answers.of_trial(judge, own.matcher.context, own.candidates, plan).reliability.auc)
        true.append(_auc(np.array([verdict.score for verdict in judge(questions)]), own.truth[unsure]))
    figures = {prompt: "{:.2f} / {:.2f}".format(*both) for prompt, *both in zip(judges, estimated, true, strict=True)}
    return {"task": name, **figures, "Spearman": f"{spearmanr(estimated, true).statistic:.2f}"}
