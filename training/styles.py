"""Ways in which the authors of schemas name the same thing differently."""

import random
from dataclasses import dataclass
from typing import Self

from alignprompt.matching.names.english import english, linked
from alignprompt.ontology.entities import EntityKind, EntityRecord
from training.variation import Records


@dataclass(frozen=True)
class Style:
    """How often one group of authors has each habit."""

    topic: str
    """What the schema is about."""
    says_topic: float
    """ "Library member" for "member"."""
    says_parent: float
    """ "Paperback book" for "paperback"; and for a property, "book title" for "title"."""
    drops_context: float
    """The reverse, where a name repeats a word of its parent or domain."""
    abbreviates: float
    rewords: float
    """Says a word of the name by a synonym."""
    says_has: float
    states_inverse: float

    @classmethod
    def drawn(cls, topic: str, rng: random.Random) -> Self:
        return cls(
            topic,
            says_topic=rng.choice([0, 0.05, 0.15, 0.3]),
            says_parent=rng.choice([0, 0.1, 0.2]),
            drops_context=rng.choice([0, 0.2, 0.5]),
            abbreviates=rng.choice([0, 0, 0.05]),
            rewords=rng.choice([0, 0.1, 0.25]),
            says_has=rng.choice([0, 0.3, 0.9]),
            states_inverse=rng.choice([0, 0.2, 0.5]),
        )

    def apply(self, records: Records, side: int, rng: random.Random) -> None:
        """Rename the entities. One schema never has a name twice."""
        plain = {iri: (record.label or "").lower() for iri, record in records.items()}
        taken = set(plain.values())
        for iri, record in list(records.items()):
            is_class = record.kind == EntityKind.CLASS
            above = record.parents if is_class else [end for tie, end in record.ties if tie == "domain"]
            name = self._renamed(plain[iri], plain.get(min(above, default=""), ""), is_class, rng)
            if name not in taken:
                record.label = name
                taken.add(name)
            if record.kind == EntityKind.OBJECT_PROPERTY and rng.random() < self.states_inverse:
                records[f"{iri}/inverse{side}"] = _inverse(record, rng)
            if not is_class and rng.random() < self.says_has:
                record.label = f"has {record.label}"

    def _renamed(self, name: str, context: str, is_class: bool, rng: random.Random) -> str:
        words, context_words = name.split(), context.split()
        if len(words) > 1 and rng.random() < self.abbreviates:
            cut = max(2, len(words) - 1)
            return " ".join(["".join(word[0] for word in words[:cut]).upper(), *words[cut:]])
        if rng.random() < self.rewords:
            words = _reworded(words, rng)
            name = " ".join(words)
        own = [word for word in words if word not in context_words and word != self.topic]
        if own and own != words:
            return " ".join(own) if rng.random() < self.drops_context else name
        if context_words and rng.random() < self.says_parent:
            head = context_words[-1]
            return f"{name} {head}" if is_class else rng.choice([f"{head} {name}", f"{name} of {head}"])
        return f"{self.topic} {name}" if own and is_class and rng.random() < self.says_topic else name


def _reworded(words: list[str], rng: random.Random) -> list[str]:
    place = rng.randrange(len(words))
    return [*words[:place], rng.choice(linked(english().synonyms, words[place]) or [words[place]]), *words[place + 1 :]]


def _inverse(record: EntityRecord, rng: random.Random) -> EntityRecord:
    turned = tuple(("range" if tie == "domain" else "domain", end) for tie, end in record.ties)
    return EntityRecord(rng.choice(["{} of", "is {} of"]).format(record.label), kind=record.kind, ties=turned)
