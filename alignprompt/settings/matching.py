"""How two ontologies are matched."""

from dataclasses import dataclass

from alignprompt import defaults
from alignprompt.settings.base import Settings
from alignprompt.settings.models import ModelOptions
from alignprompt.settings.option import Range, option
from alignprompt.settings.parts import Retriever, TextEncoder, part_name
from alignprompt.settings.reading import Branches, Kinds, ReadOptions


@dataclass(frozen=True, kw_only=True)
class MatchOptions(Settings):
    """How the matcher works. The threshold defaults to the one that was fitted with the scorer."""

    max_questions: int | None = option(
        None, "The most questions to the model.", Range(least=0), shown_default="1,000 and the smaller side's size"
    )
    many_to_many: bool = option(False, "Keep every pair that reaches the threshold.")
    threshold: float | None = option(
        None, "The least confidence of a mapping.", Range(above=0, most=1), shown_default="the scorer's"
    )
    encoder: str | TextEncoder = option(
        defaults.AUTOMATIC, "A sentence encoder's hub name or folder; auto to choose by language; or none."
    )
    retriever: Retriever | None = option(None, "A further source of candidates.", python_only=True)
    embed_all: bool = option(False, "Embed every label in full, however large the ontologies.")
    ignore_xrefs: bool = option(False, "Use no cross-references, as where the reference was made from them.")
    structure_measure: str | None = option(None, "A term measure for the structural filter, such as wang or lin.")
    repair: bool = option(False, "Remove incoherent mappings. Needs Java and the repair extra.")

    def as_recorded(self) -> dict[str, object]:
        """Return the options for a manifest, with only the name of each object."""
        encoder = self.encoder if isinstance(self.encoder, str) else part_name(self.encoder)
        retriever = None if self.retriever is None else part_name(self.retriever)
        return vars(self) | {"encoder": encoder, "retriever": retriever}


@dataclass(frozen=True, kw_only=True)
class MatchSettings(Settings):
    """All the options of a command that matches."""

    matching: MatchOptions
    reading: ReadOptions
    entities: Kinds
    branches: Branches
    asking: ModelOptions
