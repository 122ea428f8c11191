"""How ontologies are read."""

from dataclasses import dataclass

from alignprompt.errors import InputError, unknown_name
from alignprompt.settings.base import Settings
from alignprompt.settings.option import option

KINDS = ("classes", "properties", "individuals")


@dataclass(frozen=True, kw_only=True)
class ReadOptions(Settings):
    """Which names and which hierarchy are taken from an ontology."""

    language: str = option("en", "The language of the names.")
    name_properties: tuple[str, ...] = option(
        (), "A further property or column that holds names. May be repeated.", flag="--name-property"
    )
    reason: bool = option(False, "Use the inferred hierarchy. Needs Java and the reason extra.")


@dataclass(frozen=True, kw_only=True)
class Kinds(Settings):
    """Which entities are aligned."""

    kinds: tuple[str, ...] = option(KINDS[:2], "What to align, of classes, properties and individuals.", commas=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        named = [kind for text in self.kinds for kind in text.lower().replace(",", " ").split()]
        for kind in named or [""]:
            if kind not in KINDS:
                raise InputError(unknown_name("kind", kind, KINDS))
        object.__setattr__(self, "kinds", tuple(kind for kind in KINDS if kind in named))


@dataclass(frozen=True, kw_only=True)
class Branches(Settings):
    """The parts of two ontologies that are aligned. The rest stays as context."""

    source_branch: tuple[str, ...] = option((), "Align only this source class and its subclasses. May be repeated.")
    target_branch: tuple[str, ...] = option((), "Align only this target class and its subclasses. May be repeated.")
