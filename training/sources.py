"""The files that the scorer is fitted on. `docs/architecture.md` says where each comes from."""

import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from alignprompt.ontology import Ontology, load
from training import wordnet

FILES = {
    "fma": "fma-nci/fma.owl",
    "nci": "fma-nci/nci.owl",
    "fma-nci": "fma-nci/reference.rdf",
    "cl": "training/cl-zfa/source.obo.gz",
    "zfa": "training/cl-zfa/target.obo.gz",
    "cl-zfa": "training/cl-zfa/reference.tsv",
    "xao": "training/xao.obo.gz",
    "fbbt": "training/fbbt.obo.gz",
    "hpo": "terms/hp-without-lay.obo.gz",
    "go": "similarity/go.obo.gz",
    "chebi": "similarity/chebi.obo.gz",
    "dbpedia": "training/dbpedia.ttl.gz",
    "schema": "training/schema-org.ttl.gz",
    "subjects": "training/university-subjects.ttl.gz",
    "biomappings": "training/biomappings.tsv.gz",
}


@dataclass(frozen=True)
class Sources:
    """The data folder, and WordNet's."""

    data: Path
    wordnet_folder: Path = wordnet.DEBIAN_FOLDER

    def path(self, name: str) -> Path:
        return self.data / FILES[name]

    def ontology(self, name: str, *, with_properties: bool = False) -> Ontology:
        if name in _FROM_WORDNET:
            return _FROM_WORDNET[name](self.wordnet_folder)
        return _loaded(self.path(name), kinds=("classes", "properties") if with_properties else ("classes",))

    def checksums(self) -> dict[str, str]:
        return {file: checksum(self.data / file) for file in FILES.values()}


def checksum(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


_loaded = cache(load)
_FROM_WORDNET = {"wordnet": cache(wordnet.noun_ontology), "words": cache(wordnet.word_list)}
