"""What a prompt says about one entity, retrieved from its ontology."""

from collections.abc import Iterable
from typing import Any

from alignprompt.ontology import Ontology
from alignprompt.ontology.description import tied_names
from alignprompt.ontology.entities import EntityKind, Tie
from alignprompt.ontology.greek import spell_greek
from alignprompt.ontology.hierarchy import row_of
from alignprompt.prompts.logic import Verbaliser
from alignprompt.prompts.wordings import TEXT, choose
from alignprompt.settings.prompts import PromptConfig

_WHOLES_SHOWN = 2
_TIES_SHOWN = 4
"""A domain may list dozens of classes, which would drown the question."""
_CONJUNCTIONS: dict[Tie, str] = {"domain": " or ", "range": " or ", "type": " and "}


class Describer:
    """Words the labels and the context of an ontology's entities."""

    def __init__(self, ontology: Ontology, config: PromptConfig, wordings: dict[str, Any]) -> None:
        self._ontology, self._config, self._wordings = ontology, config, wordings
        self._superclass = choose(wordings, "context", config.context)
        self._verbaliser = Verbaliser(ontology)
        self._described: dict[tuple[int, str | None], tuple[str, str]] = {}

    def describe(self, number: int, alias: str | None = None) -> tuple[str, str]:
        """Return an entity's labels and its context in brackets, or "" for none. An alias is its only name."""
        if (number, alias) not in self._described:
            names = [alias] if alias else self._names(number)
            shown, others = names[: self._config.labels], names[self._config.labels :]
            labels = self._config.delimiter.join(_phrase(self._wordings["label"], [name]) for name in shown)
            context = "; ".join(filter(None, [*self._place(number), *self._extras(number, others)]))
            self._described[number, alias] = labels, f"({context})" if context else ""
        return self._described[number, alias]

    def _names(self, number: int) -> list[str]:
        synonyms = self._ontology.synonyms
        names: dict[str, str] = {}
        for name in (self._ontology.names[number], *synonyms["exact"][number], *synonyms["related"][number]):
            names.setdefault(name.casefold(), name)
        return list(names.values())

    def _place(self, number: int) -> list[str]:
        """A class is placed by its superclasses. Any other entity says what it is, and which classes it is tied to."""
        kind = self._ontology.kind_of(number)
        if kind == EntityKind.CLASS:
            return [self._superclasses(number)]
        phrases = [self._wordings["kinds"][kind.group]]
        for tie, conjunction in _CONJUNCTIONS.items():
            if names := tied_names(self._ontology, number, tie)[:_TIES_SHOWN]:
                phrases.append(_phrase(self._wordings["extras"][tie], names, conjunction))
        return phrases

    def _superclasses(self, number: int) -> str:
        """Word the deepest parents, then those of the deepest one, for as many levels as are wanted."""
        ontology, phrases, seen = self._ontology, [], {number}
        for _ in range(self._config.depth if self._superclass else 0):
            parents = [parent for parent in row_of(ontology.is_a.parents, number) if parent not in seen]
            if not parents:
                break
            parents.sort(key=lambda parent: (-ontology.is_a.depth[parent], *_by_label(ontology.names[parent])))
            phrases.append(_phrase(self._superclass, [ontology.names[p] for p in parents[: self._config.parents]]))
            seen.add(number := parents[0])
        return ", ".join(phrases)

    def _extras(self, number: int, other_names: list[str]) -> list[str]:
        ontology, config = self._ontology, self._config
        definition = ontology.definitions[number] if config.definition else None
        texts = {
            "part_of": self._sorted_names(row_of(ontology.part_of.parents, number), _WHOLES_SHOWN * config.part_of),
            "synonyms": other_names[: config.synonyms],
            "children": self._sorted_names(row_of(ontology.is_a.children, number), config.children),
            "definition": [definition] if definition else [],
        }
        if config.logical_definition:
            texts["logical_definition"] = self._verbaliser.definition(number)
            texts["restrictions"] = self._verbaliser.restrictions(number, with_wholes=not config.part_of)
        return [_phrase(self._wordings["extras"][kind], found) for kind, found in texts.items() if found]

    def _sorted_names(self, numbers: list[int], count: int) -> list[str]:
        return sorted((self._ontology.names[number] for number in numbers), key=_by_label)[:count] if count else []


def _by_label(name: str) -> tuple[str, str]:
    return name.casefold(), name


def _phrase(wording: str, texts: Iterable[str], conjunction: str = " and ") -> str:
    # A line break becomes a space, so that no label can pose as a line of the prompt.
    lines = (" ".join(text.split()) for text in texts)
    # Small models read all Greek letters as one unknown token.
    return wording.replace(TEXT, conjunction.join(map(spell_greek, lines)))
