"""A pair classifier as a language model that answers one prompt: the relation of two names."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

import regex

from alignprompt import defaults
from alignprompt.errors import InputError
from alignprompt.models.adapter import Adapter
from alignprompt.models.answer_words import RELATIONS
from alignprompt.models.hub import revision
from alignprompt.models.local import TUNED_ABILITIES
from alignprompt.models.name_pairs import plain_name
from alignprompt.models.pair_classifier import PairClassifier
from alignprompt.models.protocol import Answers, AnswerWord, Reply

_PROMPT = re.compile(r"First name:(.*)\nSecond name:(.*)\nRelation:")
"""What `templates/names.jinja` gives. A name in a prompt never has a line break."""
_LETTER_OF_OTHER_SCRIPT = regex.compile(r"(?V1)[\p{L}--\p{Latin}]")
_PAIRS_AT_ONCE = 1_024
"""Enough to fill batches of one length, while replies still reach the cache every few seconds."""


class TunedModel:
    """The model in an adapter's folder. Nothing is loaded until it is asked."""

    abilities = TUNED_ABILITIES

    def __init__(self, name: str, folder: Path) -> None:
        self.name = name
        self._folder = folder

    @property
    def identity(self) -> Mapping[str, object]:
        """The encoder's commit and the adapter's content. The folder is no part of it, so it may be moved."""
        adapter = self._classifier.adapter
        return {
            "model": adapter.base,
            "revision": revision(adapter.base_folder),
            "adapter": adapter.digest,
            "runtime": "ctranslate2 float32",
        }

    def answer(self, prompts: Sequence[str]) -> Answers:
        """Yield the likeliest relation, with the probability of each. It refuses names that it cannot read."""
        names = [self._names_in(prompt) for prompt in prompts]
        readable = []
        for place, pair in enumerate(names):
            if all(map(_is_readable, pair)):
                readable.append(place)
            else:
                yield place, Reply("this model reads only English names", status="refused")
        for start in range(0, len(readable), _PAIRS_AT_ONCE):
            places = readable[start : start + _PAIRS_AT_ONCE]
            rows = self._classifier.probabilities([names[place] for place in places])
            for place, row in zip(places, rows.tolist(), strict=True):
                yield place, self._reply(names[place], dict(zip(RELATIONS, row, strict=True)))

    def _names_in(self, prompt: str) -> tuple[str, str]:
        found = _PROMPT.fullmatch(prompt)
        if found is None:
            raise InputError(
                f"{self.name} answers only the prompt '{self.abilities.default_prompt}'. "
                f"For any other, name a model such as {defaults.PLAIN_MODEL}"
            )
        return found[1], found[2]

    def _reply(self, names: tuple[str, str], probabilities: dict[str, float]) -> Reply:
        relation = max(probabilities, key=probabilities.__getitem__)
        length = len(self._classifier.tokenizer.encode(*names).pieces)
        words = (AnswerWord(0, relation, probabilities),)
        return Reply(relation, input_tokens=length, output_tokens=1, answer_words=words)

    @cached_property
    def _classifier(self) -> PairClassifier:
        return PairClassifier(Adapter.read(self._folder))


def _is_readable(name: str) -> bool:
    """A single name seldom shows its language, but its script does.

    >>> _is_readable("β-carotene"), _is_readable("Sjögren syndrome"), _is_readable("论文"), _is_readable("?")
    (True, True, False, False)
    """
    text = plain_name(name)
    return bool(text) and not _LETTER_OF_OTHER_SCRIPT.search(text)
