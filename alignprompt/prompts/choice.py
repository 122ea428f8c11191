"""The question that shows one entity and several candidates."""

import hashlib
import math
from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from alignprompt.models.answer_words import LETTERS
from alignprompt.ontology import Ontology
from alignprompt.prompts.context import Describer
from alignprompt.prompts.inquiry import Inquiry, Order, Pair
from alignprompt.prompts.static import compile_skeleton
from alignprompt.prompts.verdict import read_choice
from alignprompt.prompts.wordings import read_wordings
from alignprompt.settings.prompts import PromptConfig

Subject = tuple[int, str | None]
"""A source entity, and its alias if it has one."""


class ChoiceQuestioner:
    """Asks about the pairs of one source together. The second order lists the candidates backwards."""

    def __init__(self, source: Ontology, target: Ontology, config: PromptConfig) -> None:
        wordings = read_wordings(config.wordings)
        self._skeleton = compile_skeleton(config, wordings)
        self._source, self._target = Describer(source, config, wordings), Describer(target, config, wordings)
        self._target_names, self._config = target.names, config
        self._none: str = wordings["choice"]["none"]

    def inquiries(self, pairs: Sequence[Pair]) -> list[Inquiry]:
        """Return an inquiry for each pair. Candidates that read alike share an option, and so a verdict."""
        shown: list[tuple[Subject, str]] = []
        names: defaultdict[Subject, dict[str, str]] = defaultdict(dict)
        for source, target, (source_alias, target_alias) in pairs:
            option = " ".join(filter(None, self._target.describe(target, target_alias)))
            names[source, source_alias][option] = target_alias or self._target_names[target]
            shown.append(((source, source_alias), option))

        orders: dict[tuple[Subject, str], tuple[Order, ...]] = {}
        for subject, name_of in names.items():
            for options in evenly_split(list(name_of), self._config.choices):
                own = self._orders(subject, {option: name_of[option] for option in options})
                orders |= {(subject, option): own[option] for option in options}

        inquiries, seen = [], set()
        for key in shown:
            prompt = orders[key][0].prompt
            inquiries.append(Inquiry(orders[key], shared=prompt in seen))
            seen.add(prompt)
        return inquiries

    def _orders(self, subject: Subject, name_of: dict[str, str]) -> dict[str, tuple[Order, ...]]:
        """Write one choice, and return how each of its options is asked about."""
        labels, context = self._source.describe(*subject)
        shuffled = shuffled_by_content(list(name_of), labels)
        listings = [shuffled, shuffled[::-1]] if self._config.both_orders else [shuffled]
        orders: dict[str, tuple[Order, ...]] = dict.fromkeys(name_of, ())
        for listing in listings:
            lettered = dict(zip(LETTERS, [*listing, self._none], strict=False))
            lines = "\n".join(f"({letter}) {option}" for letter, option in lettered.items())
            prompt = self._skeleton.fill({"$S": labels, "$CTX_S": context, "$OPTIONS": lines})
            names = {letter: name_of.get(option, option) for letter, option in lettered.items()}
            for letter, option in zip(LETTERS, listing, strict=False):
                read = partial(read_choice, options=names, letter=letter, reasoned=self._config.reasoning)
                orders[option] += (Order(prompt, read),)
        return orders


def evenly_split(options: list[str], most: int) -> list[list[str]]:
    """Split options, in their order, into as few lists as will hold them, of nearly one length.

    >>> evenly_split(list("abcde"), 4)
    [['a', 'b'], ['c', 'd', 'e']]
    """
    count, parts = len(options), math.ceil(len(options) / most)
    return [options[part * count // parts : (part + 1) * count // parts] for part in range(parts)]


def shuffled_by_content(options: list[str], subject: str) -> list[str]:
    """Return options in an order that tells nothing of their rank, and is the same in every run."""
    return sorted(options, key=lambda option: hashlib.sha256(f"{subject}\n{option}".encode(errors="replace")).digest())
