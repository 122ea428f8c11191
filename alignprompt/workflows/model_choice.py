"""Keep a model from questions that it could only guess at, and say so."""

import logging

from alignprompt.matching.names.index import index_of
from alignprompt.matching.problem import Problem
from alignprompt.ontology import Ontology
from alignprompt.ontology.languages import ENGLISH
from alignprompt.workflows.model_judge import ModelJudge

_NEARLY_ALL = 0.8
"""The share of English names at which the English encoder is chosen, too."""

_log = logging.getLogger(__name__)


def can_read(judge: ModelJudge, problem: Problem) -> bool:
    """Say whether the judge's model knows the language of the names."""
    if judge.asker is None or not judge.asker.abilities.english_only:
        return True
    if _has_english_labels(problem.source) and _has_english_labels(problem.target):
        return True
    _log.info("%s reads only English, so it is not asked about these names", judge.name)
    return False


def _has_english_labels(ontology: Ontology) -> bool:
    """A prompt shows the label, so an English translation or IRI does not count."""
    languages = [label.language for label, *_ in index_of(ontology).names if label.words]
    return languages.count(ENGLISH) >= _NEARLY_ALL * len(languages)
