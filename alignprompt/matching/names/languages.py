"""The language of names that carry no tag. A wrong "not English" is dear, so English has the benefit of the doubt."""

import re
import unicodedata
from collections.abc import Sequence

import regex

from alignprompt.matching.names.dictionaries import has_dictionary, lemma_of
from alignprompt.matching.names.english import SHORTEST_ROOT, english
from alignprompt.matching.names.grammar import grammar_of
from alignprompt.matching.names.words import as_plain_words, normal_form
from alignprompt.ontology.languages import ENGLISH, UNDETERMINED, primary_tag

_SAMPLED_NAMES = 200
"""Enough to tell a share to within a few hundredths."""
_LONGEST_NAME = 200
"""More letters of one name would let it outvote the others."""
_FEWEST_WORDS = 8
"""Fewer different words in Latin letters may all be loanwords or proper names."""
_MOSTLY = 0.5
_PLAINLY_ENGLISH = 0.7
"""From this share of English words, no other language is tried. French, the nearest, has up to about a half."""
_CLEAR_LEAD = 0.2
"""Another language's dictionary must know this much more of the words than the English one."""
_OFTEN_ACCENTED = 0.25
"""English names borrow an accented word here and there, but never one in four."""
_HARDLY_ENGLISH = 0.25
"""Accents count only below this share of English words, for a list of "Sjögren syndrome" and its like has both."""
_OFTEN_FORMULAS = 0.33
"""From this share of systematic chemical names, the rest are chemistry too, which no dictionary knows."""
_SOME_KANA = 0.1
"""Many Japanese names are all in Han letters, but no Chinese one has kana."""
_LANGUAGES_TRIED = 3
"""On a short list, the identifier may put a close relative of the language first."""
_COMPOUNDING = frozenset({"da", "de", "fi", "nl", "no", "sv"})
"""These write a term as one word, so that no dictionary has a specialist's."""
_LATIN = "la"
"""It is the language of species and body parts in English ontologies."""

_WORD = regex.compile(r"(?<![\p{L}\d])\p{Lu}?\p{Ll}{3,}(?![\p{L}\d])")
_SHOUTED_WORD = regex.compile(r"(?<![\p{L}\d])\p{Lu}{6,}(?![\p{L}\d])")
"""A shorter one is as likely an acronym."""
_FORMULA = re.compile(r"[a-z)\]]-\d+['),A-Z-]|\d['A-Z]?\)?-[a-z(\[]")
"""A locant, as in "2-methylbutan-1-ol"."""
_OTHER_SCRIPT = regex.compile(r"\p{Greek}{3}|[^\P{L}\p{Latin}\p{Greek}\p{Common}]")
"""One or two Greek letters are a symbol."""
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_HAN = regex.compile(r"\p{Han}")


def guess_language(texts: Sequence[str]) -> str:
    """Return the tag of the language that most of an ontology's names are in, or "und" if it is just not English.

    >>> guess_language(["musculus biceps brachii", "heart"]), guess_language(["会议", "论文"]), guess_language([])
    ('en', 'zh', 'en')
    """
    names = _sample(texts)
    in_other_scripts = [name for name in names if not name.isascii() and _OTHER_SCRIPT.search(name)]
    if len(in_other_scripts) > _MOSTLY * len(names):
        return _language_of_other_script(in_other_scripts)
    if sum(bool(_FORMULA.search(name)) for name in names) > _OFTEN_FORMULAS * len(names):
        return ENGLISH
    return _language_of_words(_telling_words(names))


def _sample(texts: Sequence[str]) -> list[str]:
    """Take names at even steps, for a file's first ones are often imported."""
    count = min(len(texts), _SAMPLED_NAMES)
    sampled = (texts[step * len(texts) // count][:_LONGEST_NAME] for step in range(count))
    return [unicodedata.normalize("NFC", text) for text in sampled if any(map(str.isalpha, text))]


def _language_of_other_script(names: list[str]) -> str:
    if _share_with(_KANA, names) >= _SOME_KANA:
        return "ja"
    if _share_with(_HAN, names) > _MOSTLY:
        return "zh"
    language = _likeliest_languages(names)[0]
    return UNDETERMINED if language in (ENGLISH, _LATIN) else language


def _share_with(letter: regex.Pattern[str], names: list[str]) -> float:
    return sum(bool(letter.search(name)) for name in names) / len(names)


def _telling_words(names: list[str]) -> list[str]:
    """Formulas, acronyms and gene symbols are the same in every language."""
    text = " ".join(as_plain_words(name) for name in names if not _FORMULA.search(name))
    words = _WORD.findall(text) + _SHOUTED_WORD.findall(text)
    return [word.lower() for word in words]


def _language_of_words(words: list[str]) -> str:
    if len(set(words)) < _FEWEST_WORDS:
        return ENGLISH
    english_share = sum(map(_is_english, words)) / len(words)
    if english_share >= _PLAINLY_ENGLISH:
        return ENGLISH

    # The identifier names some language for any letters at all, so a dictionary has to bear it out.
    likeliest = _likeliest_languages(words)
    if likeliest[0] in (ENGLISH, _LATIN):
        return ENGLISH
    for language in likeliest:
        if language not in (ENGLISH, _LATIN) and _known_share(words, language) >= _share_needed(english_share):
            return language

    accented_share = sum(not word.isascii() for word in words) / len(words)
    if accented_share < _OFTEN_ACCENTED or english_share >= _HARDLY_ENGLISH:
        return ENGLISH
    return UNDETERMINED if has_dictionary(likeliest[0]) else likeliest[0]


def _is_english(word: str) -> bool:
    return word.isascii() and (normal_form(word) in english().words or word in grammar_of(ENGLISH).phrase_ends)


def _share_needed(english_share: float) -> float:
    return max(_MOSTLY, english_share + _CLEAR_LEAD)


def _known_share(words: list[str], language: str) -> float:
    return sum(_is_known(word, language) for word in words) / len(words)


def _is_known(word: str, language: str) -> bool:
    if lemma_of(word, language):
        return True
    if language not in _COMPOUNDING:
        return False
    cuts = range(SHORTEST_ROOT, len(word) - SHORTEST_ROOT + 1)
    return any(lemma_of(word[:cut], language) and lemma_of(word[cut:], language) for cut in cuts)


def _likeliest_languages(texts: list[str]) -> list[str]:
    import py3langid  # Its model takes half a second to load, which plain English never pays.

    ranking = py3langid.rank(" ".join(texts))
    return [primary_tag(language) for language, _ in ranking[:_LANGUAGES_TRIED]]
