"""The dynamic stage: a skeleton and a pair of entities give a prompt."""

from collections.abc import Sequence
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from alignprompt.errors import InputError
from alignprompt.ontology import Ontology
from alignprompt.ontology.entities import EntityKind
from alignprompt.prompts.context import Describer
from alignprompt.prompts.static import compile_skeleton
from alignprompt.prompts.wordings import read_wordings
from alignprompt.settings.prompts import PromptConfig
from alignprompt.settings.reading import KINDS

Aliases = tuple[str | None, str | None]


class Example(NamedTuple):
    """A pair of entities, by number, whose answer is known."""

    source: int
    target: int
    match: bool


class Prompter:
    """Writes one configuration's prompts for pairs of entities. Examples are taken in the order given."""

    def __init__(
        self, source: Ontology, target: Ontology, config: PromptConfig, examples: Sequence[Example] = ()
    ) -> None:
        wordings = read_wordings(config.wordings)
        self._skeleton = compile_skeleton(config, wordings)
        self._source = Describer(source, config, wordings)
        self._target = Describer(target, config, wordings)
        self._answers = {True: wordings["examples"]["yes"], False: wordings["examples"]["no"]}
        self._count = config.examples
        self._examples = _examples_by_kind(source, examples) if config.examples else {}
        self._kind_of = source.kind_of
        self._noun = source.noun
        self._iris = source.iris, target.iris

    def prompt(self, source: int, target: int, aliases: Aliases = (None, None), *, swapped: bool = False) -> str:
        """Return the prompt for two entities, each under its own names or under an alias. `swapped` turns them."""
        shots = "".join(
            f"{self._skeleton.ask(self._values(shot.source, shot.target)).strip()}\n{self._answers[shot.match]}\n"
            for shot in self._examples_for(source, target)
        )
        return self._skeleton.fill(self._values(source, target, aliases, swapped), shots)

    def _values(
        self, source: int, target: int, aliases: Aliases = (None, None), swapped: bool = False
    ) -> dict[str, str]:
        first, second = self._source.describe(source, aliases[0]), self._target.describe(target, aliases[1])
        if swapped:
            first, second = second, first
        return {"$S": first[0], "$CTX_S": first[1], "$T": second[0], "$CTX_T": second[1]}

    def _examples_for(self, source: int, target: int) -> list[Example]:
        """Take matches and non-matches in turn, passing over any that shares an entity with the pair."""
        if not self._count:
            return []
        sources, targets = self._iris
        asked = {sources[source], targets[target]}
        usable = [
            (shot for shot in shots if sources[shot.source] not in asked and targets[shot.target] not in asked)
            for shots in self._examples[self._kind_of(source).group]
        ]
        chosen = list(islice(filter(None, chain.from_iterable(zip_longest(*usable))), self._count))
        if len(chosen) < self._count:
            raise InputError(
                f"examples = {self._count}, but only {len(chosen)} labelled pairs share no {self._noun} with "
                f"{sources[source]} and {targets[target]}"
            )
        return chosen


def _examples_by_kind(source: Ontology, examples: Sequence[Example]) -> dict[str, list[list[Example]]]:
    """Return for each kind its matches and its non-matches. Where its own run out, those of classes follow."""
    own: dict[str, list[Example]] = {group: [] for group in KINDS}
    for example in examples:
        own[source.kind_of(example.source).group].append(example)
    classes = EntityKind.CLASS.group
    usable = {group: shots if group == classes else shots + own[classes] for group, shots in own.items()}
    return {group: _matches_and_others(shots) for group, shots in usable.items()}


def _matches_and_others(examples: list[Example]) -> list[list[Example]]:
    return [[example for example in examples if example.match == match] for match in (True, False)]
