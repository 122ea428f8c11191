"""Compare prompts and models on labelled pairs, or from end to end on whole tasks."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd

from alignprompt.errors import InputError
from alignprompt.evaluation.answers import Answers
from alignprompt.evaluation.contrasts import Contrasts
from alignprompt.evaluation.findings import findings
from alignprompt.evaluation.measures import cell_measures, reliability_table
from alignprompt.models import ModelLike, ModelOptions, Spending
from alignprompt.models.spending import require_an_answer
from alignprompt.ontology import OntologyLike
from alignprompt.ontology.documents import origin_of
from alignprompt.prompts.verdict import UNANSWERED
from alignprompt.reports.ablation import ablation_page
from alignprompt.settings.base import Overrides
from alignprompt.settings.checking import converted
from alignprompt.storage.files import PathLike
from alignprompt.storage.runs import RunFolder
from alignprompt.workflows.experiments.cells import Cell, Examiner, planned_cells, recorded_cells, reply_table
from alignprompt.workflows.experiments.grid import ExperimentLike, experiment_values, find_baseline
from alignprompt.workflows.experiments.pairs import Cases
from alignprompt.workflows.experiments.results import Ablation, cell_names
from alignprompt.workflows.experiments.settings import Plan, read_plan
from alignprompt.workflows.experiments.task_plan import read_task_plan
from alignprompt.workflows.experiments.whole_tasks import ablate_tasks
from alignprompt.workflows.preparation import Preparation

_TABLES = {name: f"{name}.tsv" for name in ("cells", "comparisons", "effects", "calibration", "pairs", "missed")}
_TABLES["replies"] = "replies.jsonl"
_RUN_FILES = (*_TABLES.values(), "report.html")


def ablate(
    experiment: ExperimentLike,
    run_folder: PathLike | None = None,
    *,
    models: ModelLike | Sequence[ModelLike] | None = None,
    source: OntologyLike | None = None,
    target: OntologyLike | None = None,
    dry_run: bool = False,
    **options: object,
) -> Ablation:
    """Run an experiment: a file, a mapping with a file's keys, or the bundled `"paper"` or `"demo"`.

    One that has `tasks` aligns them from end to end; any other asks about labelled pairs. `models` are names or
    objects, and take the place of its own. `options` are the fields of `ModelOptions`.

    >>> [spending.questions for spending in ablate("paper", dry_run=True).spending]
    [72]
    """
    dry_run = converted("dry_run", dry_run, bool)
    overrides = Overrides(ModelOptions, options)
    path, values = experiment_values(experiment)
    name = path.name if isinstance(experiment, Mapping) else Path(experiment).name
    if "tasks" not in values:
        plan = read_plan(experiment, overrides, source=source, target=target, model=models)
        return _ablate_pairs(plan, name, run_folder, dry_run)
    if source is not None or target is not None:
        raise InputError(f"{path}: each of its tasks has its own source and target; give the ontologies there")
    if models is not None:
        values["models"] = models
    return ablate_tasks(read_task_plan(path, values, overrides), name, run_folder, dry_run)


def _ablate_pairs(plan: Plan, title: str, run_folder: PathLike | None, dry_run: bool) -> Ablation:
    examiner = Examiner(plan)
    folder = None if run_folder is None or dry_run else RunFolder(run_folder, "ablate", _RUN_FILES)
    preparation = Preparation(folder=folder)
    preparation.protect(*plan.files)
    cases = Cases.of(plan.experiment, preparation)
    planned = planned_cells(plan, cases)
    recorded = recorded_cells(plan.experiment.answers, cases) if plan.experiment.answers else []
    baseline = find_baseline([cell.levels for cell in planned + recorded], plan.experiment.baseline, plan.path)
    if dry_run:
        return Ablation(examiner.estimate(planned))
    result = _analysed(examiner.answer(planned) + recorded, cases, baseline, plan.experiment.seed, examiner.spending)
    if folder:
        tables = {name: getattr(result, name) for name in _TABLES}
        page = ablation_page(title, tables, result.factors, baseline, result.findings)
        files = {_TABLES[name]: table for name, table in tables.items()} | {"report.html": page}
        preparation.record(_settings(plan, examiner), {"findings": result.findings, "spending": result.spending}, files)
    for spending in result.spending:
        spending.require_no_failure()
    # One unreadable model among several is a finding, so the rule is for the whole run.
    require_an_answer(title, Counter(result.replies["outcome"]))
    return result


def _settings(plan: Plan, examiner: Examiner) -> dict[str, Any]:
    return vars(plan.experiment) | {
        **{side: origin_of(getattr(plan.experiment, side) or "") for side in ("source", "target")},
        "options": plan.options.without_secrets(),
        "configurations": [asdict(config) for _, config in plan.configurations],
        "identities": {name: asker.model.identity for name, asker in examiner.askers.items()},
    }


def _analysed(cells: list[Cell], cases: Cases, baseline: int, seed: int, spending: list[Spending]) -> Ablation:
    pairs = cases.table.rename_axis("pair").reset_index()
    replies = reply_table(cells, len(pairs)).astype({"probability": float, "cost": float})
    replies = replies.join(cases.table[["source", "target", "match"]], on="pair")
    means = (
        replies.assign(yes=replies["outcome"] == "yes")
        .groupby(["pair", "cell"])[["yes", "score", "probability"]]
        .mean()
    )
    answers = Answers(pairs["match"].to_numpy(bool), *(means[name].unstack().to_numpy(float) for name in means))

    design = pd.DataFrame([cell.levels for cell in cells], dtype=object)
    table = pd.concat([design, _counts(replies), cell_measures(answers, seed), _usage(replies)], axis="columns")
    table = table.assign(cell=table.index, name=cell_names(design), baseline=table.index == baseline)
    contrasts = Contrasts(answers, seed)
    comparisons = contrasts.against(baseline)
    comparisons.insert(1, "name", comparisons["cell"].map(table["name"]))
    calibration = {
        number: reliability_table(rows["match"].to_numpy(), rows["probability"].to_numpy())
        for number, rows in replies.groupby("cell")
    }
    wrong = (answers.yes > 0.5) != answers.truth[:, None]
    return Ablation(
        spending,
        design.columns.tolist(),
        findings(table, comparisons, baseline, len(pairs)),
        baseline,
        table,
        comparisons,
        contrasts.effects(design, baseline),
        pd.concat(calibration, names=["cell"]).reset_index("cell").reset_index(drop=True),
        pairs.assign(cells_wrong=wrong.sum(axis=1)),
        pairs[wrong.all(axis=1)],
        replies,
    )


def _counts(replies: pd.DataFrame) -> pd.DataFrame:
    yes, match = replies["outcome"] == "yes", replies["match"]
    flags = {"tp": yes & match, "fp": yes & ~match, "fn": ~yes & match, "tn": ~yes & ~match}
    flags["unanswered"] = replies["outcome"].isin(UNANSWERED)
    flags |= {outcome: replies["outcome"] == outcome for outcome in UNANSWERED}
    return pd.DataFrame(flags).groupby(replies["cell"]).sum()


def _usage(replies: pd.DataFrame) -> pd.DataFrame:
    return replies.groupby("cell")[["input_tokens", "output_tokens", "cost"]].sum(skipna=False)
