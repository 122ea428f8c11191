"""The CI gate: have the prompts or the answers on some hard cases changed?"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import ndiff
from itertools import cycle
from pathlib import Path
from typing import Any

from alignprompt.errors import InputError
from alignprompt.models import ModelOptions, Reply
from alignprompt.models.spending import require_an_answer
from alignprompt.prompts.inquiry import Inquiry
from alignprompt.reports.junit import format_junit
from alignprompt.settings.base import Overrides
from alignprompt.settings.checking import check_keys
from alignprompt.settings.evaluation import CheckOptions
from alignprompt.storage.files import PathLike, write_file
from alignprompt.workflows.experiments.baseline import Entry, Exchange, read_baseline, write_baseline
from alignprompt.workflows.experiments.cells import Cell, Examiner, planned_cells
from alignprompt.workflows.experiments.pairs import Cases
from alignprompt.workflows.experiments.settings import BUNDLED, Plan, read_plan
from alignprompt.workflows.preparation import Preparation

NEW = "not in the baseline"

_UNRECORDED = Reply("the baseline has no reply to this prompt", status="failed")
_DIGITS = 5


@dataclass(frozen=True)
class CheckedCase:
    """A question, and how it differs from the baseline."""

    name: str
    changes: list[str]


@dataclass(frozen=True)
class CheckResult:
    """Every case of a check."""

    baseline: Path
    cases: list[CheckedCase]

    @property
    def passed(self) -> bool:
        """Whether nothing differs."""
        return not any(case.changes for case in self.cases)


def check(
    experiment: PathLike = BUNDLED,
    *,
    model: str | None = CheckOptions.model,
    baseline: PathLike | None = CheckOptions.baseline,
    update: bool = CheckOptions.update,
    replay: bool = CheckOptions.replay,
    tolerance: float = CheckOptions.tolerance,
    junit: PathLike | None = CheckOptions.junit,
    **options: object,
) -> CheckResult:
    """Ask an experiment's questions, and compare with its baseline. A local model is always asked afresh.

    `options` are the fields of `ModelOptions`.

    >>> check(replay=True).passed
    True
    """
    check_keys(options, [*CheckOptions.options(), *ModelOptions.options()], "options")
    files = {"baseline": baseline, "junit": junit}
    gate = CheckOptions.from_keywords(
        {"model": model, "update": update, "replay": replay, "tolerance": tolerance, **files}
    )
    plan = read_plan(experiment, Overrides(ModelOptions, options), model=gate.model or None)
    return _check(plan, gate)


def _check(plan: Plan, gate: CheckOptions) -> CheckResult:
    if not plan.experiment.models:
        raise InputError(f"{plan.path}: names no models to check")
    path = gate.baseline or plan.path.with_suffix(".baseline.json")
    if not (path.exists() or gate.update):
        raise InputError(f"{path}: there is no baseline yet; --update records one")
    # An update is meant to replace the baseline, which is then an output. Otherwise it is an input.
    preparation = Preparation([gate.junit, path if gate.update else None])
    preparation.protect(*plan.files, None if gate.update else path)
    accepted = read_baseline(path) if path.exists() else []
    # Another model is held to the answers of the baseline's only one.
    stand_in = len({entry.model for entry in accepted}) == 1 == len(plan.experiment.models) and not gate.replay
    before = {("" if stand_in else entry.model, entry.question): entry for entry in accepted}

    cases = Cases.of(plan.experiment, preparation)
    cells = planned_cells(plan, cases)
    if not gate.replay:
        examiner = Examiner(plan, cache_local=False)
        cells = examiner.answer(cells)
        for spending in examiner.spending:
            spending.require_no_failure()
    entries, checked = [], []
    for name, inquiry, entry in _entries(cells, cases):
        old = before.pop(("" if stand_in else entry.model, entry.question), None)
        replayed = _reading(inquiry, old.recorded) if gate.replay and old and old.prompts == entry.prompts else {}
        entries.append(replace(entry, **replayed))
        checked.append(CheckedCase(name, _changes(old, entries[-1], gate.tolerance)))
    # With --model, the baseline's other models are neither checked nor dropped.
    others = [old for old in before.values() if gate.model and not stand_in and old.model != gate.model]
    for old in before.values():
        if old not in others:
            checked.append(CheckedCase(_name(old, old.source, old.target), ["no longer in the experiment"]))

    outcomes = Counter[str](entry.outcome for entry in entries if entry.status != "failed")
    result = CheckResult(path, checked)
    # A baseline without one answer would guard nothing. A check that fails anyway shows its cases first.
    if gate.update or result.passed:
        require_an_answer(str(plan.path), outcomes)
    if gate.update:
        if any(entry.status == "failed" for entry in entries):
            raise InputError(f"{path}: has no replies to the new prompts; update it without --replay")
        write_baseline(path, others + entries)
    if gate.junit:
        write_file(
            gate.junit,
            format_junit(plan.path.stem, [(case.name, [] if gate.update else case.changes) for case in checked]),
        )
    return result


def _entries(cells: list[Cell], cases: Cases) -> Iterator[tuple[str, Inquiry, Entry]]:
    pairs = cases.table.to_dict("records")
    for cell in cells:
        levels = {factor: level for factor, level in cell.levels.items() if factor != "model"}
        replies = cell.replies or [[_UNRECORDED] * len(inquiry.orders) for inquiry in cell.inquiries]
        for pair, inquiry, repeat, own in zip(cycle(pairs), cell.inquiries, cell.repeats, replies):
            asked = {name: pair[name] for name in ("source", "target", "match")}
            entry = Entry(model=cell.levels["model"], levels=levels, repeat=repeat, **asked, **_reading(inquiry, own))
            yield _name(entry, pair["source_label"], pair["target_label"]), inquiry, entry


def _reading(inquiry: Inquiry, replies: Sequence[Reply]) -> dict[str, Any]:
    verdict = inquiry.verdict(replies)
    first, *second = map(_exchange, inquiry.prompts, replies)
    return first | {
        "outcome": verdict.outcome,
        "score": round(verdict.score, _DIGITS),
        "relation": verdict.relation,
        "second_order": Exchange(**second[0]) if second else None,
    }


def _exchange(prompt: str, reply: Reply) -> dict[str, Any]:
    probability = reply.yes_probability
    return {
        "prompt": prompt,
        "reply": reply.text,
        "status": reply.status,
        "yes_probability": None if probability is None else round(probability, _DIGITS),
        "answer_words": reply.answer_words,
    }


def _name(entry: Entry, source: str, target: str) -> str:
    levels = [entry.model, *(f"{factor}={level}" for factor, level in entry.levels.items())]
    return f"{source} / {target} [{', '.join(levels + [f'repeat {entry.repeat}'] * bool(entry.repeat))}]"


def _changes(old: Entry | None, new: Entry, tolerance: float) -> list[str]:
    if old is None:
        return [NEW]
    changes = []
    if old.prompts != new.prompts:
        lines = ndiff("\n".join(old.prompts).splitlines(), "\n".join(new.prompts).splitlines())
        changes += ["the prompt changed:", *(line for line in lines if line[0] in "+-")]
    if old.match != new.match:
        changes.append(f"the label changed to {'a match' if new.match else 'no match'}")
    if new.status == "failed":
        return changes
    # An answer that sat on the fence may fall either way on another CPU.
    on_the_fence = old.has_probabilities and new.has_probabilities and {old.outcome, new.outcome} == {"yes", "no"}
    moved = abs(new.score - old.score) > tolerance
    if old.outcome != new.outcome and (moved or not on_the_fence):
        verdict = "right" if (new.outcome == "yes") == new.match else "wrong"
        changes.append(f"the answer went from {old.outcome} to {new.outcome}, and is now {verdict}")
    if old.outcome == new.outcome and old.relation != new.relation:
        changes.append(f"the relation went from {old.relation} to {new.relation}")
    if moved:
        measure = "yes-probability" if new.has_probabilities else "score"
        changes.append(f"the {measure} went from {old.score:.3f} to {new.score:.3f}")
    return changes
