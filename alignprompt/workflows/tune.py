"""Tune the pair classifier on a user's ontologies and decisions."""

import random
from collections.abc import Sequence
from pathlib import Path

from alignprompt.errors import InputError, require_extra
from alignprompt.mappings import MappingSet, MappingsLike, read_mapping_set
from alignprompt.models.adapter import Adapter
from alignprompt.models.adapter_files import ADAPTER_RECORD, ADAPTER_WEIGHTS, SHIPPED_FOLDER, is_adapter_folder
from alignprompt.ontology import Ontology, OntologyLike
from alignprompt.settings.reading import Kinds
from alignprompt.settings.tuning import TuneOptions
from alignprompt.storage.files import PathLike, as_path
from alignprompt.tuning.decisions import with_decisions
from alignprompt.tuning.examples import Example, examples_of
from alignprompt.tuning.progress import BATCH_SIZE, Tuning
from alignprompt.workflows.identifiers import describe
from alignprompt.workflows.preparation import Preparation
from alignprompt.workflows.problems import as_list
from alignprompt.workflows.training import Training

_RELATION_NAMES = {"=": "same", "<": "narrower", ">": "broader"}
_LEAST_DRAWN = 1_000
"""Of each ontology, however short the run, so that enough can be held out to choose a checkpoint."""


def tune(
    ontologies: OntologyLike | Sequence[OntologyLike],
    output: PathLike,
    *,
    train: MappingsLike | None = None,
    overwrite: bool = False,
    **options: object,
) -> Tuning:
    """Tune a model on ontologies' synonyms and hierarchies, and write a folder that `model=` takes.

    `train` holds mappings and rejections from the first ontology to the second. `options` are the fields of
    `TuneOptions`. It needs the `hf` extra.
    """
    settings = TuneOptions.from_keywords(options)
    for library in ("torch", "transformers"):
        require_extra(library, "hf")
    given, folder = as_list(ontologies), as_path(output)
    if not given:
        raise InputError("name an ontology to tune on")
    if train is not None and len(given) < 2:
        raise InputError("train holds mappings, so name their source ontology and then their target")
    preparation = Preparation([folder / ADAPTER_WEIGHTS, folder / ADAPTER_RECORD], overwrite=overwrite)
    start_folder = settings.start or SHIPPED_FOLDER
    preparation.protect(start_folder / ADAPTER_WEIGHTS, SHIPPED_FOLDER / ADAPTER_WEIGHTS)
    preparation.protect_mappings(train)
    if is_adapter_folder(folder) and not overwrite:
        raise InputError(f"{folder}: already holds a tuned model. Name another folder, or give --overwrite")
    start = Adapter.read(start_folder)
    mappings = None if train is None else read_mapping_set(train)
    loaded = [preparation.load(ontology, kinds=Kinds.kinds) for ontology in given]

    rng = random.Random(settings.seed)
    count = max(_LEAST_DRAWN, settings.steps * BATCH_SIZE // len(loaded))
    examples = [example for ontology in loaded for example in examples_of(ontology, count, rng)]
    decisions = [] if mappings is None else decided_examples(mappings, loaded[0], loaded[1], describe(train, "train"))

    from alignprompt.tuning.trainer import tune_adapter

    record = {"start": start.digest, "ontologies": [Path(own.origin).name for own in loaded], "decided": len(decisions)}
    examples = with_decisions(examples, decisions)
    return tune_adapter(start, examples, folder, steps=settings.steps, seed=settings.seed, record=record)


def decided_examples(mappings: MappingSet, source: Ontology, target: Ontology, origin: str) -> list[Example]:
    """Return the labels of each decided pair. A rejected one counts as different, unless another row relates them."""
    training = Training.of(mappings, source, target, origin)
    relations = dict.fromkeys(training.rejected.tolist(), "different")
    for left, right, relation in training.kept[["source", "target", "relation"]].to_numpy():
        if left not in source.index or right not in target.index:  # Individuals are not tuned on.
            continue
        pair = source.index[left], target.index[right]
        if relation in _RELATION_NAMES:
            relations[pair] = _RELATION_NAMES[relation]
        elif relations.get(pair) == "different":  # A close or related match is none of the four.
            del relations[pair]
    return [Example(source.names[left], target.names[right], found) for (left, right), found in relations.items()]
