"""Read a relation, or the letter of a choice, out of a model's text."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from alignprompt.models.answer_words import NONE, RELATIONS
from alignprompt.prompts.parser import plain_text, stated_confidence

_LABEL = r"(?i:\b(?:answer|verdict|conclusion|decision|relation|relationship|choice)(?: ?[:=]| is\b:?))\s*"
_FINAL_LABEL = rf"(?i:\bfinal ){_LABEL}"
_OPENING = r"\A\W*"
_EXAMPLE = re.compile(r"(?i)(?:like this|e\.g\.|for example|such as)[:, ]*\w+ ?: ?[\w.]+")
_DOUBT = re.compile(r"(?i)\b(?:whether|if|cannot|unable|unsure|unclear|may|might|maybe|not|neither|never)\b|n't|\?")

_RELATION = rf"(?i:(?:the )?\b(?P<answer>(?a:{'|'.join(RELATIONS)}))\b(?!-[a-z]))"
_LISTED_RELATIONS = re.compile(
    r"(?i)\b(?:{0})(?: as| than)?(?:(?:, or |, | or | ?/ ?)(?:{0})\b(?: as| than| from)?)+".format("|".join(RELATIONS))
)
# Not "Different names, but ...", and not "the same organ".
_ENDS_A_PHRASE = r"(?i:(?= ?(?:[^ a-z]|$)| (?:as|than|from|thing|concept|because|since|with|confiden\w+|very)\b))"
_DIRECTED = ("narrower", "broader")

# "A" also opens a sentence, so a letter counts only where no word follows it.
_LETTER = r"(?i:option )?\(?\b(?P<answer>[A-Z](?= ?(?:[^ A-Za-z'-]|$|- |-\d)|(?<!A) (?:is|because)\b)|(?i:none)\b)\)?"
_MARKED_LETTER = r"(?:(?i:option )\(?|\()(?P<answer>[A-Z])\b\)?"
_LISTED_LETTERS = re.compile(r"\(?\b[A-Z]\)?(?:(?:, or |, | or | and | ?/ ?)\(?[A-Z]\b(?! [a-z])\)?)+")
_OPTION_LINE = re.compile(r"(?m)^\(?[A-Z][).] ")


@dataclass(frozen=True, slots=True)
class ParsedOption:
    """One of a question's options, or `None` if the text gives none, and the confidence that was stated in it."""

    answer: str | None
    confidence: float | None = None


def parse_relation(text: str, subject: str = "") -> ParsedOption:
    """Read how the first entity, whose name is `subject`, relates to the second.

    >>> parse_relation("**Narrower**: 0.7")
    ParsedOption(answer='narrower', confidence=0.7)
    >>> [parse_relation("A tree is broader than an oak.", first).answer for first in ("tree", "oak")]
    ['broader', None]
    """
    text = _LISTED_RELATIONS.sub("~", _EXAMPLE.sub("~", plain_text(text)))
    found = _announced(_RELATION + _ENDS_A_PHRASE, text) or _relation_in_a_sentence(text, subject)
    return ParsedOption(found["answer"].lower(), stated_confidence(text, found.end())) if found else ParsedOption(None)


def parse_choice(text: str, options: Mapping[str, str]) -> ParsedOption:
    """Read the letter of one of the options, which are names by letter. The last one stands for none of them.

    >>> options = {"A": "oak", "B": "elm", "C": "none of them"}
    >>> [parse_choice(text, options).answer for text in ("(B):0.9", "A tree.", "None", "Oak.", "D")]
    ['B', None, 'C', 'A', None]
    """
    text = _LISTED_LETTERS.sub("~", _EXAMPLE.sub("~", plain_text(text)))
    named = [letter for letter, name in options.items() if _bare(name) == _bare(text) != ""]
    # A model that copies the list opens with its first letter, but has not chosen it.
    opens_with_answer = len(_OPTION_LINE.findall(text)) < 2
    found = _announced(_LETTER, text, opening=opens_with_answer)
    found = found or _undisputed(re.finditer(_MARKED_LETTER, text), text)
    letter = found and ([*options][-1] if found["answer"].lower() == NONE else found["answer"])
    if found and letter in options:
        return ParsedOption(letter, stated_confidence(text, found.end()))
    return ParsedOption(named[0] if len(named) == 1 else None)


def _announced(answer: str, text: str, *, opening: bool = True) -> re.Match[str] | None:
    """Take a final answer, else the opening word, else the last answer that is labelled as one."""
    for lead in (_FINAL_LABEL, _OPENING, _LABEL) if opening else (_FINAL_LABEL, _LABEL):
        if found := list(re.finditer(lead + answer, text)):
            return found[-1]
    return None


def _relation_in_a_sentence(text: str, subject: str) -> re.Match[str] | None:
    found = _undisputed(re.finditer(rf"(?i:\b(?:is|are|it's|they're) ){_RELATION}{_ENDS_A_PHRASE}", text), text)
    if found is None or found["answer"].lower() not in _DIRECTED:
        return found
    # "The second is broader" means "narrower", so a direction counts only if it is said of the first.
    subjects = "|".join(map(re.escape, filter(None, ["it", "the first", plain_text(subject)])))
    said_of_the_first = re.search(rf"(?i)(?:\A|[.,:\n] ?)(?:an? |the )?(?:{subjects}) \Z", text[: found.start()])
    return found if said_of_the_first else None


def _undisputed(mentions: Iterable[re.Match[str]], text: str) -> re.Match[str] | None:
    found = list(mentions)
    agree = len({mention["answer"].lower() for mention in found}) == 1
    return found[-1] if agree and not _DOUBT.search(text) else None


def _bare(name: str) -> str:
    return plain_text(name).casefold().rstrip(".")
