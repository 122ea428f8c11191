"""Small invented ontologies, and the matcher's view of them."""

from alignprompt.matching.matcher import Matcher
from alignprompt.matching.pairs import Pairs
from alignprompt.matching.problem import Problem
from alignprompt.ontology.entities import EntityRecord
from alignprompt.ontology.ontology import Ontology
from alignprompt.settings.matching import MatchOptions

TREES = ["oak", "birch", "willow", "maple", "alder", "hazel", "poplar", "spruce"]


def listed(*classes, parents=None, origin="list"):
    """Make an ontology of classes written as "label|synonym|~related synonym". `parents` goes by label."""
    iris = {text.split("|")[0]: f"urn:{origin}:c{number:04}" for number, text in enumerate(classes)}
    records = {}
    for number, text in enumerate(classes):
        label, *others = text.split("|")
        synonyms = [("related", name[1:]) if name.startswith("~") else ("exact", name) for name in others]
        above = [iris[parents[label]]] if label in (parents or {}) else []
        records[f"urn:{origin}:c{number:04}"] = EntityRecord(label, synonyms=synonyms, parents=above)
    return Ontology.from_records(records, origin)


class Scored:
    """Two ontologies, scored. Pairs are named by their labels."""

    def __init__(self, source, target, background=(), wanted=(), encoder="none", **options):
        self.source = source if isinstance(source, Ontology) else listed(*source, origin="source")
        self.target = target if isinstance(target, Ontology) else listed(*target, origin="target")
        problem = Problem(self.source, self.target, background, wanted=Pairs.listed(map(self.numbers, wanted)))
        self.matcher = Matcher.of(problem, MatchOptions(encoder=encoder, **options))
        self.candidates = self.matcher.candidates

    def numbers(self, pair):
        return self.source.names.index(pair[0]), self.target.names.index(pair[1])

    def row(self, *pair):
        return self.candidates.pairs.tolist().index(self.numbers(pair))

    def value(self, feature, *pair):
        return self.candidates[feature][self.row(*pair)]

    def step(self, stage, *pair):
        return self.candidates.steps[stage][self.row(*pair)]

    def labels(self, rows):
        pairs = self.candidates.pairs[rows].tolist()
        return {(self.source.names[left], self.target.names[right]) for left, right in pairs}

    def mappings(self, judge=None):
        return self.labels(self.matcher.decide(judge and {"judge": judge}).chosen)
