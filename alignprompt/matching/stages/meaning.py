"""What a sentence encoder says about the pairs that spelling cannot settle."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from alignprompt.matching.candidates import Candidates
from alignprompt.matching.context import Context
from alignprompt.matching.features import AGAINST, EITHER, FOR, Features
from alignprompt.matching.meanings import Meanings, cosines
from alignprompt.matching.names.lexicon import NameTable
from alignprompt.matching.stages import names, wording
from alignprompt.matching.stages.stage import Selected, Stage, notable_steps
from alignprompt.models.encoders import Vectors, unit_rows
from alignprompt.ontology import Ontology
from alignprompt.ontology.hierarchy import Flags, Floats

_LEAST_UNSURE, _MOST_UNSURE = 0.15, 0.75
"""Outside these confidences, the encoder seldom turns a decision, and is not worth its time on a large task."""
_SKETCH_SHARE = 0.25
"""An encoder finds two names alike if they start alike. Sketches do not, but are too rough to count for more."""
_IMAGINED_LABELS = 10
"""They draw the centre of a short list towards zero, or else it would be the very names that are compared."""


class Embedded(Selected):
    """Some candidates, by the vectors of their names."""

    @cached_property
    def likeness(self) -> Floats:
        """From 0 for unrelated names to 1 for equal ones."""
        return self._best(self._meanings.likeness)

    @cached_property
    def sketched(self) -> Floats:
        """The cosine of the names' sketches, which go word by word."""
        return self._best(lambda left, right: cosines(self._meanings.sketches(left), self._meanings.sketches(right)))

    @cached_property
    def distinctive(self) -> Floats:
        """The likeness that is left without what all of a side's labels have in common: their language and topic."""
        if not self.context.embeds_all:
            return np.full(len(self.rows), np.nan)
        lexicon, problem = self.context.lexicon, self.context.problem
        source, target = self._centre(lexicon.source, problem.source), self._centre(lexicon.target, problem.target)

        def centred(left: Sequence[str], right: Sequence[str]) -> Floats:
            vectors = self._meanings.vectors(left) - source, self._meanings.vectors(right) - target
            return cosines(*map(unit_rows, vectors))

        return (1 - _SKETCH_SHARE) * self._best(centred) + _SKETCH_SHARE * self.sketched

    @cached_property
    def strangeness(self) -> tuple[Floats, Floats]:
        """How little the encoder knows each of the closest names."""
        lexicon, closest = self.context.lexicon, self.candidates.names.closest
        texts = lexicon.source.texts(closest.source[self.rows]), lexicon.target.texts(closest.target[self.rows])
        return self._meanings.strangeness(texts[0]), self._meanings.strangeness(texts[1])

    @cached_property
    def margins(self) -> tuple[Floats, Floats]:
        """The lead over the source's next pair and over the target's, of those that no anchor rules out."""
        ruled_out = self.context.policy.rules_out(self.candidates.pairs, self.context.anchors)
        return self.leads(~ruled_out)

    def leads(self, can_rival: Flags) -> tuple[Floats, Floats]:
        """Return the leads over some rivals. They are known only where all labels were embedded."""
        likeness = names.shares_a_full_name(self.candidates).astype(float)
        likeness[self.rows] = np.nan_to_num(self.distinctive)
        rivals = self.context.policy.rivals(self.candidates.pairs, likeness * (can_rival & ~self.candidates.rejected))
        return self.distinctive - rivals[0][self.rows], self.distinctive - rivals[1][self.rows]

    @property
    def _meanings(self) -> Meanings:
        assert self.context.meanings is not None
        return self.context.meanings

    def _best(self, compare: Callable[[Sequence[str], Sequence[str]], Floats]) -> Floats:
        """Compare the closest names, and the labels too where their vectors are at hand."""
        lexicon, compared = self.context.lexicon, self.candidates.names
        tried = [compared.closest, compared.labels] if self.context.embeds_all else [compared.closest]
        found = [
            compare(lexicon.source.texts(aligned.source[self.rows]), lexicon.target.texts(aligned.target[self.rows]))
            for aligned in tried
        ]
        return np.asarray(np.max(found, axis=0))

    def _centre(self, table: NameTable, ontology: Ontology) -> Vectors:
        labels = table.texts(table.label[table.has_name & ontology.matchable])
        return np.asarray(self._meanings.vectors(labels).sum(axis=0) / (len(labels) + _IMAGINED_LABELS))


FEATURES = Features[Embedded]()


@FEATURES.add(FOR)
def meaning(embedded: Embedded) -> Floats:
    """The likeness of the names' vectors."""
    return embedded.likeness


@FEATURES.add(FOR)
def meaning_beyond_words(embedded: Embedded) -> Floats:
    """How far that exceeds the likeness of their words."""
    return embedded.likeness - embedded.candidates[names.words][embedded.rows]


@FEATURES.add(FOR)
def sketch_likeness(embedded: Embedded) -> Floats:
    """The likeness of the names' word pieces, each taken by itself."""
    return embedded.sketched


@FEATURES.add(FOR)
def distinctive_meaning(embedded: Embedded) -> Floats:
    """The likeness of what sets each name apart from the others of its side."""
    return embedded.distinctive


@FEATURES.add(AGAINST)
def lesser_strangeness(embedded: Embedded) -> Floats:
    """How near to nonsense the encoder puts the name that it knows better."""
    return np.minimum(*embedded.strangeness)


@FEATURES.add(AGAINST)
def greater_strangeness(embedded: Embedded) -> Floats:
    """How near to nonsense it puts the other."""
    return np.maximum(*embedded.strangeness)


@FEATURES.add(FOR)
def lesser_meaning_margin(embedded: Embedded) -> Floats:
    """The lead in likeness, for the entity that has the stronger rival."""
    return np.minimum(*embedded.margins)


@FEATURES.add(FOR)
def greater_meaning_margin(embedded: Embedded) -> Floats:
    """The lead in likeness, for the entity that has the weaker rival."""
    return np.maximum(*embedded.margins)


@FEATURES.add(FOR)
def meaning_margin_over_taken(embedded: Embedded) -> Floats:
    """The lesser lead, where an entity that is taken counts as a rival too."""
    return np.minimum(*embedded.leads(np.ones(len(embedded.candidates), dtype=bool)))


@FEATURES.add(EITHER)
def unsure_log_odds(embedded: Embedded) -> Floats:
    """The evidence so far."""
    return embedded.candidates.log_odds[embedded.rows]


def _select(context: Context, candidates: Candidates) -> Flags:
    if context.meanings is None:
        return np.zeros(len(candidates), dtype=bool)
    confidence = candidates.confidence
    wanted = candidates.plausible if context.embeds_all else (confidence > _LEAST_UNSURE) & (confidence < _MOST_UNSURE)
    # An encoder puts opposites close together, so it has no say on them.
    contradictory = candidates[wording.contradiction] > 0
    return (
        (wanted | candidates.by_meaning) & candidates.eligible & ~names.shares_a_full_name(candidates) & ~contradictory
    )


STAGE = Stage(
    name="meaning",
    select=_select,
    examine=Embedded,
    features=FEATURES,
    # An encoder finds look-alikes alike too, so what it is worth depends on what else is known of the pair.
    reads=[
        names.words,
        names.words_of_both,
        names.trigrams,
        names.label_is_related,
        names.not_in_english,
        names.overlap,
        names.across_languages,
        names.of_properties,
        *wording.FEATURES,
    ],
    explain=notable_steps("meaning", "embedding"),
    tree_count=100,
    tree_depth=4,
)
