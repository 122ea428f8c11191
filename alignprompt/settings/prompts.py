"""The configuration vector."""

from dataclasses import dataclass

from alignprompt.settings.base import Settings
from alignprompt.settings.option import Range, option

# Far more than a prompt has room for, so a larger count is a slip.
MAX_COUNT = 100

_FROM_NONE = Range(least=0, most=MAX_COUNT)
_FROM_ONE = Range(least=1, most=MAX_COUNT)


@dataclass(frozen=True, kw_only=True)
class PromptConfig(Settings):
    """One way to word the question. The defaults are those of Ferraz, Cotovio and Pesquita (2025).

    `confidence`, `context` and `equivalence` name entries of the wordings.
    """

    task_context: bool = option(True, "Open with the task.")
    instruction: bool = option(True, "Say how to answer.")
    confidence: str = option("float", "none, float or categorical.")
    context: str = option("none", "none, kind_of or subclass_of.")
    equivalence: str = option("equivalent", "equivalent, same or synonyms.")
    labels: int = option(1, "Names shown of each entity.", _FROM_ONE)
    delimiter: str = option(", ", "Between those names.")
    parents: int = option(1, "Parents shown at each level.", _FROM_ONE)
    depth: int = option(1, "Levels of ancestors shown.", _FROM_ONE)
    synonyms: int = option(0, "Synonyms shown as context.", _FROM_NONE)
    definition: bool = option(False, "Show the definition.")
    part_of: bool = option(False, "Show what the class is part of.")
    children: int = option(0, "Children shown.", _FROM_NONE)
    # The prompt command has no labelled pairs to show.
    examples: int = option(0, "Labelled pairs shown before the question.", _FROM_NONE, python_only=True)
    template: str | None = option(None, "A Jinja base template of your own.")
    wordings: str | None = option(None, "A TOML file of your own phrases.")


FACTORS = tuple(PromptConfig.options())
