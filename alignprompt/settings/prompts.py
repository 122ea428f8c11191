"""The configuration vector."""

from dataclasses import dataclass

from alignprompt.errors import InputError
from alignprompt.settings.base import Settings
from alignprompt.settings.option import Range, option

# Far more than a prompt has room for, so a larger count is a slip.
MAX_COUNT = 100
# A choice has the letters A to H, and the last one that is used stands for none of the candidates.
MAX_CHOICES = 7
QUESTIONS = ("yes_no", "relation", "choice", "other_names")

_FROM_NONE = Range(least=0, most=MAX_COUNT)
_FROM_ONE = Range(least=1, most=MAX_COUNT)


@dataclass(frozen=True, kw_only=True)
class PromptConfig(Settings):
    """One way to word the question. The defaults are those of Ferraz, Cotovio and Pesquita (2025).

    `confidence`, `context` and `equivalence` name entries of the wordings.
    """

    question: str = option("yes_no", "yes_no, relation, choice or other_names.", QUESTIONS)
    both_orders: bool = option(False, "Ask again in the other order, and combine the two answers.")
    reasoning: bool = option(False, "Ask for reasoning before the answer.")
    choices: int = option(5, "Candidates in one choice, at most.", Range(least=1, most=MAX_CHOICES))
    other_names: int = option(5, "Other names asked for, at most.", _FROM_ONE)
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
    logical_definition: bool = option(False, "Show the logical definition and existential restrictions.")
    part_of: bool = option(False, "Show what the class is part of.")
    children: int = option(0, "Children shown.", _FROM_NONE)
    # The prompt command has no labelled pairs to show.
    examples: int = option(0, "Labelled pairs shown before the question.", _FROM_NONE, python_only=True)
    template: str | None = option(None, "A Jinja base template of your own.")
    wordings: str | None = option(None, "A TOML file of your own phrases.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.examples and self.question != "yes_no":
            raise InputError(
                f"examples are labelled only as a match or none, so they do not suit question = {self.question!r}"
            )


FACTORS = tuple(PromptConfig.options())
