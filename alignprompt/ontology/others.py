"""An ontology's properties and individuals, which wait beside its classes until they are wanted."""

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cached_property

from alignprompt.ontology.entities import EntityKind, EntityRecord
from alignprompt.storage.machine import collector_paused

Records = dict[str, EntityRecord]


class Others(Mapping[str, EntityRecord]):
    """Records by IRI. A file may have far more individuals than classes, so those can be worked out on first use."""

    def __init__(self, at_hand: Records, more_individuals: Callable[[], Records] = dict) -> None:
        self.at_hand = at_hand
        self._more_individuals = more_individuals

    def of_groups(self, groups: Collection[str]) -> Records:
        """Return the "properties" or the "individuals", or both, in the order of their IRIs."""
        kinds = {kind for kind in EntityKind if kind.group in groups}
        records = self._all if EntityKind.INDIVIDUAL in kinds else self.at_hand
        return {iri: records[iri] for iri in sorted(records) if records[iri].kind in kinds}

    def changed(self, change: Callable[[Records], Records]) -> "Others":
        """Return the records that a function makes of these."""
        return Others(change(self.at_hand), lambda: change(self._all))

    @cached_property
    def _all(self) -> Records:
        with collector_paused():
            records = self._more_individuals() | self.at_hand
        # That function holds the file's statements, which can now be freed.
        self._more_individuals = dict
        return records

    def __getitem__(self, iri: str) -> EntityRecord:
        return self.at_hand[iri] if iri in self.at_hand else self._all[iri]

    def __iter__(self) -> Iterator[str]:
        return iter(self._all)

    def __len__(self) -> int:
        return len(self._all)
