"""Choose the sentence encoder by the languages of a task, and say so."""

import logging
from collections.abc import Sequence

from alignprompt import defaults
from alignprompt.matching.meanings import Meanings
from alignprompt.matching.names.index import Index, index_of
from alignprompt.matching.names.shared_languages import are_english, shared_languages
from alignprompt.matching.problem import Problem
from alignprompt.models.encoders import Vectors, open_encoder
from alignprompt.models.given_encoder import GivenEncoder
from alignprompt.settings.parts import TextEncoder

_NOTABLE_SHARE = 0.05
"""A language in which fewer entities are named is not worth a mention."""

_log = logging.getLogger(__name__)


class _MeaningsWithoutSketches(Meanings):
    """Full vectors stand in for sketches, so no name is embedded twice."""

    def sketches(self, names: Sequence[str]) -> Vectors:
        return self.vectors(names)


def open_meanings(problem: Problem, wanted: str | TextEncoder) -> tuple[str | TextEncoder, Meanings | None]:
    """Return the encoder that was chosen, and what it says about names. An object is taken at its word."""
    if isinstance(wanted, str):
        name = choose_encoder(problem, wanted)
        return name, None if name == defaults.NO_MODEL else Meanings(open_encoder(name))
    encoder = GivenEncoder(wanted)
    return wanted, Meanings(encoder) if encoder.has_sketches else _MeaningsWithoutSketches(encoder)


def choose_encoder(problem: Problem, named: str) -> str:
    """Return the encoder that the user named, or else the one that knows the ontologies' languages."""
    source, target = index_of(problem.source), index_of(problem.target)
    if are_english(source, target):
        return defaults.ENCODER if named == defaults.AUTOMATIC else named
    languages = f"The source's names are in {_languages(source)}, and the target's in {_languages(target)}"
    if named == defaults.AUTOMATIC:
        _log.warning("%s, so the multilingual encoder %s compares them", languages, defaults.MULTILINGUAL_ENCODER)
        return defaults.MULTILINGUAL_ENCODER
    if named in (defaults.NO_MODEL, defaults.ENCODER) and not shared_languages(source, target):
        _log.warning("%s. Without a multilingual encoder, little will be found", languages)
    return named


def _languages(index: Index) -> str:
    commonest_first = sorted(index.coverage.items(), key=lambda item: (-item[1], item[0]))
    return ", ".join(f"{language} ({share:.0%})" for language, share in commonest_first if share >= _NOTABLE_SHARE)
