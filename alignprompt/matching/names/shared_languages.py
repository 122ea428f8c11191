"""The languages in which two ontologies can be compared."""

from alignprompt.matching.names.index import Index
from alignprompt.ontology.languages import ENGLISH

_NEARLY_ALL = 0.8
"""Where this share of both sides has English names, an English encoder serves better than a multilingual one."""


def are_english(source: Index, target: Index) -> bool:
    """Say whether nearly all entities of both sides have a name in English. A side without names has no say."""
    return all(index.coverage.get(ENGLISH, 0) >= _NEARLY_ALL for index in (source, target) if index.coverage)


def shared_languages(source: Index, target: Index) -> list[str]:
    """Return the languages that both sides have. The one that covers most comes first, or English if it will do."""
    shared = sorted(source.coverage.keys() & target.coverage.keys())
    shared.sort(key=lambda language: -source.coverage[language] * target.coverage[language])
    if are_english(source, target):
        shared.sort(key=lambda language: language != ENGLISH)
    return shared
