"""`ablate` from end to end: each cell aligns whole tasks, and is judged by its final mappings."""

from collections import Counter
from dataclasses import asdict
from typing import Any

from alignprompt.models.spending import require_an_answer
from alignprompt.prompts.presets import prompt_configs
from alignprompt.reports.task_ablation import task_ablation_page
from alignprompt.storage.files import PathLike
from alignprompt.storage.runs import RunFolder
from alignprompt.workflows.experiments.results import Ablation
from alignprompt.workflows.experiments.task_plan import TaskCell, TaskPlan
from alignprompt.workflows.experiments.task_problems import read_all
from alignprompt.workflows.experiments.task_runs import TaskRunner
from alignprompt.workflows.experiments.task_tables import analysed
from alignprompt.workflows.preparation import Preparation

# A name of its own keeps it out of a pair experiment's folder, where that run's other tables would stay behind.
_COMMAND = "ablate-tasks"
_TABLES = {name: f"{name}.tsv" for name in ("cells", "comparisons", "task_cells", "task_comparisons", "mappings")}
_TABLES["replies"] = "replies.jsonl"
_RUN_FILES = (*_TABLES.values(), "report.html")


def ablate_tasks(plan: TaskPlan, name: str, run_folder: PathLike | None, dry_run: bool) -> Ablation:
    """Run a plan, and fill the run folder if there is one."""
    runner = TaskRunner(plan)
    folder = None if run_folder is None or dry_run else RunFolder(run_folder, _COMMAND, _RUN_FILES)
    preparation = Preparation(folder=folder)
    preparation.protect(*plan.files)
    tasks = read_all(plan, preparation)
    runner.check_prompts(tasks[0])
    if dry_run:
        for task in tasks:
            runner.estimate(task)
        return Ablation(runner.spending)

    runs = {task: runner.run(task) for task in tasks}
    result = analysed(plan, runs, runner.spending)
    if folder:
        tables = {table: getattr(result, table) for table in _TABLES}
        files = {_TABLES[table]: content for table, content in tables.items()}
        files["report.html"] = task_ablation_page(name, tables, result.findings)
        preparation.record(_settings(plan, runner), {"findings": result.findings, "spending": result.spending}, files)
    for spending in result.spending:
        spending.require_no_failure()
    # One unreadable model among several is a finding, so the rule is for the whole run.
    require_an_answer(name, Counter(result.replies.get("outcome", ())))
    return result


def _settings(plan: TaskPlan, runner: TaskRunner) -> dict[str, Any]:
    asked = [name for name, spending in zip(runner.models, runner.spending, strict=True) if spending.questions]
    return {
        "tasks": [task.as_recorded() for task in plan.tasks],
        "cells": [_cell_settings(cell) for cell in plan.cells],
        "baseline": plan.baseline,
        "seed": plan.seed,
        "options": plan.options.without_secrets(),
        "identities": {name: runner.models[name].identity for name in asked},
    }


def _cell_settings(cell: TaskCell) -> dict[str, Any]:
    settings = cell.settings
    matcher = settings.matching.as_recorded()
    for group in (settings.reading, settings.entities, settings.branches):
        matcher |= asdict(group)
    prompts = None if cell.prompt is None else prompt_configs(cell.prompt)
    return {"levels": cell.levels, "prompts": prompts, "matcher": matcher}
