"""Choose prefixes under which every IRI has a CURIE that any SSSOM reader takes, and expands to that very IRI."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from alignprompt.mappings.vocabulary import BUILT_IN_PREFIXES
from alignprompt.ontology.identifiers import NAMESPACES, OBO, split_iri, suggest_prefix
from alignprompt.ontology.prefixes import Prefixes

# A CURIE's local part is a URI reference, and sssom-py drops a row whose id has any other character.
_CHARACTERS = r"A-Za-z0-9._~!$&'()*+,;=@/?\-"
_ESCAPE = "%[0-9A-Fa-f]{2}"
_RUN = rf"(?:[{_CHARACTERS}:]|{_ESCAPE})*"
_LOCAL_PART = re.compile(rf"(?!//){_RUN}(?:#{_RUN})?")
_PREFIX = re.compile(r"[A-Za-z_][A-Za-z0-9_.-]*")
_UP_TO_THE_LAST_MISFIT = re.compile(rf"(?s).*(?!{_ESCAPE})[^{_CHARACTERS}]/*")

_MOST_NAMESPACES_IN_A_FOLDER = 20
"""More than this under one path are not vocabularies: the ids themselves hold a slash or a hash."""
_LONGEST_TAIL = 20
"""Enough of an id for a reader to know it in a prefix."""


def is_valid_curie(text: str) -> bool:
    """Say whether every reader takes a CURIE."""
    prefix, colon, local = text.partition(":")
    # With an underscore it cannot pass for a URI, and only those may have a second colon.
    if "_" in prefix and ":" in local:
        return False
    return bool(colon and _PREFIX.fullmatch(prefix) and _LOCAL_PART.fullmatch(local))


def plain_prefixes(iris: Iterable[str], declared: Mapping[str, str] = BUILT_IN_PREFIXES) -> Prefixes:
    """Give each namespace a prefix of its own. The CURIEs are for people to read, and may not be valid."""
    used = {split_iri(iri)[0] for iri in iris}
    return _with_prefixes(declared, {namespace: suggest_prefix(namespace) for namespace in used})


def curie_prefixes(iris: Iterable[str], declared: Mapping[str, str] = BUILT_IN_PREFIXES) -> Prefixes:
    """Add to the declared prefixes those that some IRIs need.

    What a CURIE may not hold goes into the namespace, since percent-encoding would give another IRI.

    >>> iri = "http://a.org/skin#Sjögren_syndrome"
    >>> curie_prefixes([iri]).compress(iri)
    'skin.Sjo:gren_syndrome'
    """
    known = Prefixes(declared)
    namespace_of = {iri: split_iri(iri)[0] for iri in iris if not is_valid_curie(known.compress(iri))}
    merged = _merged(set(namespace_of.values()))
    stems = {namespace: _ascii(suggest_prefix(namespace)) for namespace in set(merged.values())}
    wanted = {}
    for iri, own in namespace_of.items():
        # An id with no namespace at all lends its first letter, for a prefix must stand for something.
        namespace, stem = merged[own] or iri[:1], stems[merged[own]]
        local = iri.removeprefix(namespace)
        if not is_valid_curie(f"{stem}:{local}"):
            misfit = _UP_TO_THE_LAST_MISFIT.match(local)
            tail = misfit[0] if misfit else local
            namespace += tail
            stem += "." + _ascii(tail)[:_LONGEST_TAIL]
        wanted[namespace] = stem
    return _with_prefixes(declared, wanted)


def _merged(namespaces: set[str]) -> dict[str, str]:
    """Return the namespace that stands for each: itself, or the nearest folder that holds very many."""
    above = {namespace: _folders(namespace) for namespace in namespaces}
    chosen = {namespace: namespace for namespace in namespaces}
    for depth in reversed(range(max(map(len, above.values()), default=0))):
        members = defaultdict(list)
        for namespace, folders in above.items():
            if depth < len(folders):
                members[folders[depth]].append(namespace)
        for folder, inside in members.items():
            if len({chosen[namespace] for namespace in inside}) > _MOST_NAMESPACES_IN_A_FOLDER:
                chosen |= dict.fromkeys(inside, folder)
    return chosen


def _folders(namespace: str) -> list[str]:
    """Return the paths that lead to a namespace, from its host down. A well-known namespace stands alone."""
    if namespace in NAMESPACES.values() or (namespace.startswith(OBO) and namespace.endswith("_")):
        return []
    return [namespace[: mark.end()] for mark in re.finditer(r"(?<![:/])(?:[/#]|:(?!/))", namespace)]


def _ascii(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9_]", "", unicodedata.normalize("NFKD", text)) or "ns"


def _with_prefixes(declared: Mapping[str, str], stems: Mapping[str, str]) -> Prefixes:
    """Add a prefix for each new namespace: its stem, with a number if that is taken."""
    namespaces = dict(declared)
    taken = {prefix.lower() for prefix in declared}
    uses: Counter[str] = Counter()
    usable = {namespace for prefix, namespace in declared.items() if _PREFIX.fullmatch(prefix)}
    for namespace in sorted(stems.keys() - usable):
        prefix = stem = stems[namespace] if _PREFIX.match(stems[namespace]) else f"ns{stems[namespace]}"
        while prefix.lower() in taken:
            uses[stem] += 1
            prefix = f"{stem}{uses[stem] + 1}"
        namespaces[prefix] = namespace
        taken.add(prefix.lower())
    return Prefixes(namespaces)
