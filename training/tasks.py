"""The tasks that the scorer is fitted on. In most, many a class has no counterpart, only look-alikes."""

import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from alignprompt.mappings import pairs_of, read_mappings
from alignprompt.matching.problem import Problem
from alignprompt.ontology import Ontology
from alignprompt.ontology.entities import EntityRecord
from training import language_tasks, small_tasks
from training.look_alikes import lists_of_look_alikes, nearest_names
from training.sources import Sources
from training.task import Task, same_ids
from training.variation import WHOLE, Shape, dealt_out, neighbourhoods, thinned

LISTS_OF_LOOK_ALIKES = {"hpo": 24, "go": 16, "chebi": 8, "fma": 8, "nci": 8, "fbbt": 4, "cl": 4}
LISTS_OF_LOOK_ALIKES |= {"wordnet": 24, "words": 24, "schema": 4}
"""Nearly half are of general English, so that no field's habits prevail."""
UNRELATED = (("fma", "hpo"), ("zfa", "hpo"), ("hpo", "chebi"), ("go", "hpo"), ("go", "chebi"), ("schema", "fbbt"))


def fitting_tasks(sources: Sources) -> Iterator[Task]:
    real = _anatomies, _cell_types, _schemas, _curated_labels
    made_up = _copies, _short_lists, _look_alikes, _unrelated
    small = small_tasks.lists, small_tasks.schemas
    foreign = language_tasks.translations, language_tasks.rare_words, language_tasks.foreign_look_alikes
    for make in (*real, *made_up, *small, *foreign):
        yield from make(sources, random.Random(make.__name__))


def _anatomies(sources: Sources, rng: random.Random) -> Iterator[Task]:
    """FMA against NCI: whole, thinned out, and with a fish's and a frog's anatomy as the background."""
    reference = read_mappings(sources.path("fma-nci"))
    animals = sources.ontology("zfa"), sources.ontology("xao")
    few_synonyms, flat_list = Shape(0.9, synonyms=0.1), Shape(0.7, synonyms=0, edges=0)
    variants = {
        "whole": (WHOLE, WHOLE, ()),
        "missing": (Shape(0.8), Shape(0.8), ()),
        "few synonyms": (few_synonyms, Shape(0.9), ()),
        "few synonyms in nci": (Shape(0.9), few_synonyms, ()),
        "no synonyms": (Shape(0.85, synonyms=0), Shape(0.85, synonyms=0), ()),
        "half": (Shape(0.8, 0.5, 0.6), Shape(0.8, 0.5, 0.6), ()),
        "flat list": (flat_list, Shape(0.8), ()),
        "bridged": (few_synonyms, Shape(0.9), animals),
        "bridged, no synonyms": (Shape(0.85, synonyms=0), Shape(0.85, synonyms=0), animals[:1]),
    }
    for name, (source_shape, target_shape, background) in variants.items():
        source = thinned(sources.ontology("fma"), source_shape, rng)
        target = thinned(sources.ontology("nci"), target_shape, rng)
        problem = Problem(source, target, background)
        yield Task(f"fma-nci: {name}", problem, pairs_of(reference), 2.0, undecided=pairs_of(reference, "?"))


def _cell_types(sources: Sources, rng: random.Random) -> Iterator[Task]:
    matches = pairs_of(read_mappings(sources.path("cl-zfa")))
    judged = {target for _, target in matches}
    for name, shape in {"whole": WHOLE, "few synonyms": Shape(0.75, synonyms=0.2)}.items():
        source, target = (thinned(sources.ontology(side), shape, rng) for side in ("cl", "zfa"))
        yield Task(f"cl-zfa: {name}", Problem(source, target), matches, 2.0, judged_targets=judged)


def _schemas(sources: Sources, rng: random.Random) -> Iterator[Task]:
    """DBpedia states its equivalents in schema.org. It leaves out many that have the same name."""
    source, target = (sources.ontology(name, with_properties=True) for name in ("dbpedia", "schema"))
    by_end = {iri.rpartition("/")[2]: iri for iri in target.iris}
    matches = {
        (source.iris[number], by_end[end])
        for number, others in source.cross_references.items()
        for other in others
        if "schema.org" in other and (end := other.rpartition("/")[2]) in by_end
    }
    by_name = defaultdict(list)
    for end, iri in by_end.items():
        by_name[end.casefold()].append(iri)
    same_name = {
        (iri, other)
        for iri, name in zip(source.iris, source.names, strict=True)
        for end in (name.replace(" ", ""), iri.rpartition("/")[2])
        for other in by_name.get(end.casefold(), ())
    }
    yield Task("dbpedia-schema", Problem(source, target), matches, 3.0, undecided=same_name - matches)


def _curated_labels(sources: Sources, rng: random.Random) -> Iterator[Task]:
    """Biomappings' accepted pairs, as two flat lists that each lack some. Its rejections stay in, as look-alikes."""
    table = pd.read_csv(sources.path("biomappings"), sep="\t", keep_default_na=False)
    table = table[table["predicate_id"] == "skos:exactMatch"]
    lists = []
    for side in ("subject", "object"):
        labels = dict(zip(table[f"{side}_id"], table[f"{side}_label"], strict=True))
        whole = Ontology.from_records({own: EntityRecord(label) for own, label in labels.items()}, side)
        lists.append(thinned(whole, Shape(0.7), rng))
    accepted = table[table["match"] == 1]
    matches = set(zip(accepted["subject_id"], accepted["object_id"], strict=True))
    # The lists pool many vocabularies, so a label may stand twice, and nobody has judged that pair.
    folded = table.assign(left=table["subject_label"].str.casefold(), right=table["object_label"].str.casefold())
    twins = folded[["subject_id", "left"]].merge(folded[["object_id", "right"]], left_on="left", right_on="right")
    undecided = set(zip(twins["subject_id"], twins["object_id"], strict=True)) - matches
    yield Task("biomappings", Problem(*lists), matches, 0.2, undecided=undecided)


def _copies(sources: Sources, rng: random.Random) -> Iterator[Task]:
    """An ontology against itself, with its names dealt out."""
    rich, poor = Shape(0.75, edges=0.9, misplaced=0.2), Shape(0.65, synonyms=0.3, edges=0.8, misplaced=0.3)
    typed_list = Shape(0.5, synonyms=0, edges=0, typos=0.1)
    bare = Shape(0.6, synonyms=0)
    plans = [
        ("hpo", 12_000, (rich, rich), 0.5),
        ("hpo", 8_000, (rich, poor), 0.5),
        ("hpo", 6_000, (typed_list, rich), 0.3),
        ("fbbt", 4_000, (rich, poor), 0.3),
        ("xao", 2_000, (rich, poor), 0.5),
        ("zfa", 3_500, (rich, poor), 0.5),
        ("cl", 3_000, (rich, poor), 0.3),
        ("chebi", 4_000, (rich, poor), 0.2),
        ("go", 4_000, (bare, typed_list), 0.2),
        ("wordnet", 8_000, (rich, poor), 0.2),
    ]
    for name, count, shapes, weight in plans:
        ontology = sources.ontology(name)
        source, target = dealt_out(ontology, neighbourhoods(ontology, count, 200, rng), shapes, 0.6, rng)
        yield same_ids(f"copies: {name} {count}", Problem(source, target), weight)
    for name in ("hpo", "zfa"):
        ontology = sources.ontology(name)
        classes = neighbourhoods(ontology, 4_000, 200, rng)
        source, target = dealt_out(ontology, classes, (poor, poor), 0.4, rng)
        richer = thinned(ontology, Shape(0.7, synonyms=0.8), rng)
        yield same_ids(f"copies: {name} bridged", Problem(source, target, [richer]), 0.3)


def _short_lists(sources: Sources, rng: random.Random) -> Iterator[Task]:
    """A few dozen names a side, from which nothing can be learned about their words."""
    for name in ("hpo", "go", "chebi", "wordnet", "fma", "nci", "fbbt", "schema", "dbpedia"):
        ontology = sources.ontology(name)
        for count in 8 * (6, 20, 60):
            shape = Shape(0.55, synonyms=rng.choice([0, 0, 1]), edges=rng.choice([0, 0, 1]))
            if name == "go":  # Its synonyms have lost their scopes, and so are no truth.
                shape = replace(shape, synonyms=0)
            shapes = shape, replace(shape, typos=0.05)
            source, target = dealt_out(ontology, neighbourhoods(ontology, count, 8, rng), shapes, 0.3, rng)
            yield same_ids(f"short lists: {name}", Problem(source, target), 1.5)


def _look_alikes(sources: Sources, rng: random.Random) -> Iterator[Task]:
    """Lists in which many a class has nothing on the other side but the class whose name is most like its own."""
    for name, list_count in LISTS_OF_LOOK_ALIKES.items():
        ontology = sources.ontology(name)
        pairs = nearest_names(ontology, rng)
        # The synonyms of GO have lost their scopes, and those of ChEBI differ in any way at all.
        with_synonyms = name not in {"go", "chebi"}
        for short in list_count * (False, True, True):
            source, target = lists_of_look_alikes(ontology, pairs, rng, with_synonyms=with_synonyms, short=short)
            yield same_ids(f"look-alikes: {name}", Problem(source, target), 3.0 if short else 1.5)


def _unrelated(sources: Sources, rng: random.Random) -> Iterator[Task]:
    """ "Abnormality of the liver" and "liver development" are near the liver by name, but are not the liver."""
    for source_name, target_name in UNRELATED:
        source, target = (
            thinned(ontology, Shape(min(1, 6_000 / len(ontology))), rng)
            for ontology in map(sources.ontology, (source_name, target_name))
        )
        yield Task(f"unrelated: {source_name}-{target_name}", Problem(source, target), set(), 1.5)
