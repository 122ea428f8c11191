"""A language model under one or more prompts, as the matcher's judges."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

import pandas as pd

from alignprompt import defaults
from alignprompt.matching.judge.controls import Question
from alignprompt.matching.judge.judgement import Judge, Judgement
from alignprompt.matching.judge.other_names import Namer, Side
from alignprompt.matching.judge.questions import questions_about
from alignprompt.matching.matcher import Matcher
from alignprompt.matching.problem import Problem
from alignprompt.models import Abilities, Asker, ModelLike, ModelOptions, Spending
from alignprompt.prompts import Example, Verdict, questioner_for
from alignprompt.prompts.inquiry import Questioner, prompts_of, replies_by_inquiry
from alignprompt.prompts.other_names import NamePrompter
from alignprompt.prompts.presets import NAMING, PromptLike, naming_config, prompt_configs
from alignprompt.prompts.reply_length import more_reply_tokens
from alignprompt.workflows.opening import open_for_prompts
from alignprompt.workflows.reply_records import names_record, reply_record


@dataclass(frozen=True)
class JudgeSummary:
    """The prompt that was used, each prompt's estimated AUC on the controls, and what the model answered."""

    prompt: str
    trials: dict[str, float]
    auc: float
    controls: int
    unsure: int
    outcomes: dict[str, int]


class ModelJudge:
    """Names are checked when it is made; nothing is loaded or sent until a judge is called."""

    def __init__(self, model: ModelLike, prompt: PromptLike | None, options: ModelOptions) -> None:
        absent = isinstance(model, str) and model.strip().lower() == defaults.NO_MODEL
        self.asker = None if absent else Asker(open_for_prompts(model, [prompt], options))
        self.name = self.asker.model.name if self.asker else defaults.NO_MODEL
        abilities = self.asker.abilities if self.asker else Abilities()
        self.configs = prompt_configs(prompt or abilities.default_prompt)
        self._options = options
        self._questioners: dict[str, Questioner] = {}
        self._records: list[dict[str, Any]] = []

    def judges(self, problem: Problem) -> dict[str, Judge]:
        """Return a judge for each prompt. Known and rejected pairs are their few-shot examples."""
        self._problem = problem
        if self.asker is None:
            return {}
        examples = [Example(*pair, True) for pair in problem.known.tolist()]
        examples += [Example(*pair, False) for pair in problem.rejected.tolist()]
        for name, config in self.configs.items():
            self._questioners[name] = questioner_for(problem.source, problem.target, config, examples)
        return {name: partial(self._judge, self.asker, name) for name in self.configs}

    def _judge(self, asker: Asker, name: str, questions: Sequence[Question]) -> list[Verdict]:
        if not questions:
            return []
        inquiries = self._questioners[name].inquiries(questions)
        replies = replies_by_inquiry(inquiries, asker.ask(prompts_of(inquiries)))
        verdicts = [inquiry.verdict(own) for inquiry, own in zip(inquiries, replies, strict=True)]
        asker.spending.count_outcomes(verdict.outcome for verdict in verdicts)
        for question, inquiry, own, verdict in zip(questions, inquiries, replies, verdicts, strict=True):
            asked = {
                "configuration": name,
                "source": self._problem.source.iris[question.source],
                "target": self._problem.target.iris[question.target],
                "control": any(question.aliases),
            }
            self._records.append(asked | reply_record(inquiry, own, verdict))
        return verdicts

    @property
    def namer(self) -> Namer | None:
        """What asks for other names of entities, once `judges` was called; `None` if the model is of no use at it."""
        if self.asker is None or not self.asker.abilities.other_names:
            return None
        return partial(self._name, self.asker)

    def _name(self, asker: Asker, side: Side, numbers: Sequence[int], language: str) -> list[list[str]]:
        if not len(numbers):
            return []
        ontology = self._problem.source if side == "source" else self._problem.target
        prompter = NamePrompter(ontology, naming_config(self.configs.values()))
        prompts = [prompter.prompt(number, language) for number in numbers]
        replies = asker.ask(prompts)
        names = [prompter.names(reply) for reply in replies]
        for number, prompt, reply, own in zip(numbers, prompts, replies, names, strict=True):
            asked = {"configuration": NAMING, "source": None, "target": None, "control": False}
            self._records.append(asked | {side: ontology.iris[number]} | names_record(prompt, reply, own))
        return names

    def estimate(self, matcher: Matcher) -> Spending | None:
        """Say what the most questions that the matcher could ask would take, under the longest prompt."""
        if self.asker is None:
            return None
        plan = matcher.questions(len(self.configs), with_naming=self.namer is not None)
        trial = self._prompts(plan.controls.questions + questions_about(matcher.candidates, plan.trial_rows))
        questions = questions_about(matcher.candidates, plan.later_rows)
        questions += plan.naming.longest_questions(matcher.context) if plan.naming else []
        # The rounds may part an entity's candidates, so each is counted as a choice of its own.
        alone = [self._prompts([question]) for question in questions]
        later = {name: {text for own in alone for text in own[name]} for name in self.configs}
        longest = max(later, key=lambda name: sum(map(len, later[name])))
        planned = [*trial.items(), (longest, later[longest])]
        more_tokens = {text: more_reply_tokens(self.configs[name]) for name, texts in planned for text in texts}
        if plan.naming:
            config = naming_config(self.configs.values())
            prompter = NamePrompter(getattr(self._problem, plan.naming.side), config)
            for number in plan.naming.entities.tolist():
                more_tokens[prompter.prompt(number, plan.naming.language)] = more_reply_tokens(config)
        return self.asker.estimate(list(more_tokens), more_tokens=more_tokens)

    def _prompts(self, questions: Sequence[Question]) -> dict[str, set[str]]:
        """Return what each judge would send for one call. A choice depends on which pairs are asked together."""
        return {name: set(prompts_of(own.inquiries(questions))) for name, own in self._questioners.items()}

    @property
    def spending(self) -> Spending | None:
        """What was asked so far."""
        return self.asker.spending if self.asker else None

    @property
    def replies(self) -> pd.DataFrame:
        """Every question so far, with its raw reply."""
        return pd.DataFrame(self._records)

    @property
    def settings(self) -> dict[str, Any]:
        """The model and its prompts, as a run folder records them."""
        identity = self.asker.model.identity if self.asker and self._records else None
        prompts = {name: asdict(config) for name, config in self.configs.items()} if self.asker else {}
        return {
            "model": self.name,
            "identity": identity,
            "prompts": prompts,
            **self._options.without_secrets(),
        }

    def summarise(self, judgement: Judgement | None) -> JudgeSummary | None:
        """Return the figures that users see."""
        if judgement is None:
            return None
        return JudgeSummary(
            prompt=judgement.judge,
            trials={name: trial.auc for name, trial in judgement.trials.items()},
            auc=judgement.reliability.auc,
            controls=judgement.controls,
            unsure=len(judgement.asked),
            outcomes=dict(
                Counter(record["outcome"] for record in self._records if "names" not in record).most_common()
            ),
        )
