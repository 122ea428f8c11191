"""An experiment's cells: a model under one configuration, or one run that was recorded elsewhere."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from alignprompt.errors import InputError
from alignprompt.mappings.bioml import PAIR_COLUMNS
from alignprompt.models import Asker, Reply, Spending
from alignprompt.models.answer_words import find_words
from alignprompt.models.cost import Budget
from alignprompt.models.protocol import AnswerWord
from alignprompt.prompts import questioner_for
from alignprompt.prompts.inquiry import Inquiry, Order, prompts_of, replies_by_inquiry
from alignprompt.prompts.reply_length import more_reply_tokens
from alignprompt.storage.tables import parse_score, read_table
from alignprompt.workflows.experiments.pairs import Cases, numbered, with_iris
from alignprompt.workflows.experiments.settings import Plan
from alignprompt.workflows.opening import open_for_prompts
from alignprompt.workflows.reply_records import reply_record

MAX_QUESTIONS = 5_000_000

_log = logging.getLogger(__name__)
_RECORDED = {"model": ("model",), "prompt": ("prompt", "configuration"), "repeat": ("repeat",)}
_RECORDED |= {"probability": ("yes_probability", "probability")}
_ANSWER_WORDS = {"1": "yes", "0": "no"}
_ASKED_ELSEWHERE = Inquiry((Order(""),))


@dataclass(frozen=True, eq=False)
class Cell:
    """Its factors' levels and, repeat by repeat and pair by pair, what is asked and any replies, one an order."""

    levels: dict[str, Any]
    inquiries: list[Inquiry]
    repeats: list[int]
    replies: Sequence[Sequence[Reply]] = ()
    more_tokens: int = 0
    """What a reply is likely to have besides a short answer."""


def planned_cells(plan: Plan, cases: Cases) -> list[Cell]:
    """Write every prompt."""
    experiment = plan.experiment
    if not experiment.models or cases.ontologies is None:
        return []
    pairs = [(source, target, (None, None)) for source, target in numbered(cases.table, cases.ontologies)]
    repeats = experiment.repeats
    orders = sum(1 + config.both_orders for _, config in plan.configurations)
    if (count := len(experiment.models) * orders * repeats * len(pairs)) > MAX_QUESTIONS:
        raise InputError(f"{plan.path}: {count:,} questions; the limit is {MAX_QUESTIONS:,}. Set sample")
    numbers = [repeat for repeat in range(repeats) for _ in pairs]
    written = []
    for levels, config in plan.configurations:
        try:
            inquiries = questioner_for(*cases.ontologies, config, cases.examples).inquiries(pairs)
            written.append(Cell(levels, inquiries * repeats, numbers, more_tokens=more_reply_tokens(config)))
        except InputError as error:
            raise InputError(f"{plan.path}: {error}") from error
    models = dict.fromkeys(experiment.models)
    return [replace(cell, levels={"model": model, **cell.levels}) for model in models for cell in written]


class Examiner:
    """Puts cells to their models, all under one spending cap."""

    def __init__(self, plan: Plan, *, cache_local: bool = True) -> None:
        budget = Budget(plan.options.budget)
        configs = [config for _, config in plan.configurations]
        models = {name: open_for_prompts(model, configs, plan.options, budget) for name, model in plan.models.items()}
        self.askers = {name: Asker(model, cache_local=cache_local) for name, model in models.items()}

    def estimate(self, cells: list[Cell]) -> list[Spending]:
        """Say what each model would take."""
        more_tokens = {prompt: cell.more_tokens for cell in cells for prompt in prompts_of(cell.inquiries)}
        return [asker.estimate(*_questions(cells, name), more_tokens) for name, asker in self.askers.items()]

    def answer(self, cells: list[Cell]) -> list[Cell]:
        """Return the cells with their replies."""
        for name, asker in self.askers.items():
            asker.check_key(*_questions(cells, name))
        replies = {name: iter(asker.ask(*_questions(cells, name))) for name, asker in self.askers.items()}
        answered = []
        for cell in cells:
            own = [next(replies[cell.levels["model"]]) for _ in prompts_of(cell.inquiries)]
            answered.append(replace(cell, replies=replies_by_inquiry(cell.inquiries, own)))
        return answered

    @property
    def spending(self) -> list[Spending]:
        """What each model was asked."""
        return [asker.spending for asker in self.askers.values()]


def _questions(cells: list[Cell], model: str) -> tuple[list[str], list[int]]:
    own = [cell for cell in cells if cell.levels["model"] == model]
    asked = [pair for cell in own for pair in zip(cell.inquiries, cell.repeats, strict=True)]
    prompts = prompts_of([inquiry for inquiry, _ in asked])
    return prompts, [repeat for inquiry, repeat in asked for _ in inquiry.orders]


def recorded_cells(path: str, cases: Cases) -> list[Cell]:
    """Read answers that were recorded elsewhere. A pair without one is unanswered."""
    cells = read_table(path, PAIR_COLUMNS, {**_RECORDED, "answer": ("answer", "reply")})
    if "answer" not in cells.cells:
        raise InputError(f"{path}: found no column named answer")
    table = pd.DataFrame({"model": "recorded", "repeat": "", **cells.cells, "line": cells.lines})
    table = with_iris(table.assign(probability=cells.column("probability", _probability)), cases.ontologies, path)
    factors = ["model", "prompt"] if "prompt" in table else ["model"]
    for line in table.loc[table.duplicated([*factors, "repeat", "source", "target"]), "line"]:
        raise InputError(f"{path}: line {line} answers a pair a second time; tell repeats apart in a repeat column")
    pairs = list(zip(cases.table["source"], cases.table["target"], strict=True))
    found, absent = [], Reply("no answer was recorded", status="failed", cost=None)
    for levels, rows in table.groupby(factors, sort=False):
        replies = {
            (repeat, source, target): _recorded_reply(_ANSWER_WORDS.get(text, text), None if pd.isna(p) else p)
            for repeat, source, target, text, p in rows[
                ["repeat", "source", "target", "answer", "probability"]
            ].to_numpy()
        }
        repeats = rows["repeat"].unique()
        given = [[replies.get((repeat, *pair), absent)] for repeat in repeats for pair in pairs]
        numbers = [number for number in range(len(repeats)) for _ in pairs]
        found.append(Cell(dict(zip(factors, levels, strict=True)), [_ASKED_ELSEWHERE] * len(given), numbers, given))
    lacking = [reply is absent for cell in found for (reply,) in cell.replies]
    if all(lacking):
        raise InputError(f"{path}: answers none of the experiment's pairs")
    if any(lacking):
        _log.warning("%s: %d answers are missing; they count as unanswered", path, sum(lacking))
    return found


def _recorded_reply(text: str, probability: float | None) -> Reply:
    """A recorded probability is that of the answer, wherever in the text that stands."""
    if probability is None:
        return Reply(text, cost=None)
    shares = {"yes": probability, "no": 1 - probability}
    words = tuple(AnswerWord(start, word, shares) for start, word in find_words(text) if word in shares)
    return Reply(text, probability, cost=None, answer_words=words)


def _probability(cell: str) -> float:
    if (value := parse_score(cell)) < 0 or value > 1:
        raise ValueError(f"{cell} is not from 0 to 1")
    return value


def reply_table(cells: list[Cell], pairs: int) -> pd.DataFrame:
    """Return a row a question: its cell, pair and repeat, its prompt and reply, and how that was read."""
    return pd.DataFrame(
        {"cell": number, "pair": place % pairs, "repeat": repeat} | reply_record(inquiry, own, inquiry.verdict(own))
        for number, cell in enumerate(cells)
        for place, (inquiry, repeat, own) in enumerate(zip(cell.inquiries, cell.repeats, cell.replies, strict=True))
    )
