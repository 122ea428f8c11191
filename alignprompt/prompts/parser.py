"""Read an answer and a confidence out of a model's text."""

import re
from dataclasses import dataclass
from typing import Literal

Answer = Literal["yes", "no"]

_CATEGORIES = {"not confident": 0.25, "not very confident": 0.25, "confident": 0.75, "very confident": 0.9}
_ANSWERS: dict[str, Answer] = {"yes": "yes", "true": "yes", "no": "no", "false": "no"}

_TAG = r"(?:think|thinking|reasoning)"
_THOUGHT = re.compile(rf"(?is)\A.*</{_TAG}>|<{_TAG}>.*")
_MARKUP = re.compile(r"(?i)```\w*|</?(?:b|p|strong|answer)>|[*_`\"\u201c\u201d{}\[\]#>]|(?<!\w)'|'(?!\w)")

_ANSWER_LABEL = re.compile(r"(?i)\banswer(?: ?[:=]| is\b:?)")
_SENTENCE_START = re.compile(r"(?<=[.!?]) (?=[A-Za-z])|\n")

_CATEGORY = r"(?P<category>(?:not )?(?:very )?confident)\b"
_SCALE = r"(?: ?(?P<percent>%|percent)| ?(?:/|out of) ?(?P<scale>\d{1,9}))?"
_NUMBER = r"(?P<number>(?<![\w.])-?(?:\d{1,9}(?:[.,]\d+)?|\.\d+))" + _SCALE
# A yes or no that stands by itself: not "yes or no", "no idea" or "no-one".
_WORD = (
    r"\b(?P<answer>yes|no{})\b(?![ ,]*(?:or|and|/) ?(?:yes|no)\b ?(?![ a-z]))"
    r"(?= ?(?:[^ a-z?/-]|$|- |-\d)"
    r"| (?:they|these|both|the|it|this|those|because|since|as|with|but|confiden\w+|very|not)\b)"
)
_ALONE, _OR_TRUTH = _WORD.format(""), _WORD.format("|true|false")
_LABEL = r"\b(?:answer|verdict|conclusion|decision|response|result|equivalent|match)"

_LABELLED = re.compile(rf"(?m){_LABEL}(?: ?[:=]| is:?| would be)\s*{_OR_TRUTH}")
_LEADING = re.compile(rf"(?m)\A\W*(?:a: )?{_OR_TRUTH}")
_ELSEWHERE = re.compile(
    rf"(?m)(?:(?:^|(?<=[.!?] ))(?:- )?|\b(?:so|therefore|thus|say)[,:]? "
    rf"|(?=\b(?:yes|no) ?: ?(?:[\d.]|(?:not |very )?confident))){_ALONE}"
)
_QUOTED_FORMAT = re.compile(
    r"(?:like this|e\.g\.|for example|such as)[:, ]*(?:yes|no) ?:\S*|\b(?:yes|no) ?(?:or|/) ?(?:yes|no)\b(?![ a-z])"
)
_BOTH = re.compile(r"yes[\W\d]+(?:(?:or|and)\W+)?no[\W\d]*|no[\W\d]+(?:(?:or|and)\W+)?yes[\W\d]*")
_STATEMENT = re.compile(
    r"(?:\b(?:are|is|they're)(?P<denied>n't| not)?(?: indeed| exactly| fully| strictly)?|\A(?P<bare>not)?) ?"
    r"(?:equivalent|the same(?! (?!thing|concept)\w)|synonym(?:s|ous)|identical)\b"
)
_DOUBT = re.compile(
    r"\b(?:whether|if|cannot|can't|unable|unsure|unclear|not sure|may|might|maybe|think|unless|doubt)\b|\?"
)

_NEXT_CONFIDENCE = re.compile(rf"[\s:;,.(=|\u2013\u2014]*?(?:- ?)??\(?(?:{_CATEGORY}|{_NUMBER}(?![\w-]|[.,]\d))")
# A whole number that opens a phrase or a list, as in "No, 2 genes differ", is no confidence.
_COUNTING = re.compile(r"[ :;,.(]*(?:\d+|\n\s*\d+[.)]) ?(?!confiden|percent|out of)[a-z]")
_NAMED_CONFIDENCE = re.compile(
    rf"\b(?:confidence|probability|certainty|score(?= ?[:=]))(?: level| score)?(?: is| of)?"
    rf"[\s:=(]*(?:{_CATEGORY}|{_NUMBER})"
)
_TRAILING_CONFIDENCE = re.compile(rf"(?:{_NUMBER} (?:confiden|sure|certain)|{_CATEGORY})")


@dataclass(frozen=True, slots=True)
class ParsedReply:
    """An answer, or `None` if the text gives none, and the confidence that the model stated in it."""

    answer: Answer | None
    confidence: float | None


def parse_reply(text: str) -> ParsedReply:
    """Read a model's reply.

    >>> parse_reply("**No**: 0.7")
    ParsedReply(answer='no', confidence=0.7)
    >>> parse_reply("I have no way to tell.")
    ParsedReply(answer=None, confidence=None)
    """
    text = _single_spaced(_QUOTED_FORMAT.sub("~", _without_markup(text.lower())))
    if _BOTH.fullmatch(text):
        return ParsedReply(None, None)
    if found := _find_answer(text):
        return ParsedReply(_ANSWERS[found["answer"]], _confidence(text, found.end()))
    if answer := _stated_in_words(text):
        return ParsedReply(answer, _confidence(text, len(text)))
    return ParsedReply(None, None)


def without_thoughts(text: str) -> str:
    """Return a reply without what stands in its tags for thinking."""
    return _THOUGHT.sub("", text)


def plain_text(text: str) -> str:
    """Return a reply without its thoughts, its markup and its quotes."""
    return _single_spaced(_without_markup(text))


def conclusion(text: str) -> str:
    """Return the end of a reasoned reply: from its last "answer:" on, or else its last sentence.

    >>> conclusion("No doubt they differ in spelling. **Final answer:** yes")
    'answer: yes'
    """
    text = plain_text(text)
    labels = list(_ANSWER_LABEL.finditer(text))
    return text[labels[-1].start() :] if labels else _SENTENCE_START.split(text)[-1]


def stated_confidence(text: str, answer_end: int) -> float | None:
    """Return the confidence that a plain text states in the answer that ends at some place."""
    before, after = text[:answer_end].lower(), text[answer_end:].lower()
    return _confidence(before + after, len(before))


def _without_markup(text: str) -> str:
    return _MARKUP.sub("", without_thoughts(text.replace("\u2019", "'").replace("\u2018", "'")))


def _single_spaced(text: str) -> str:
    return re.sub(r"[^\S\n]+", " ", text).strip()


def _find_answer(text: str) -> re.Match[str] | None:
    """Take a final answer, else the opening word, else a yes or no that nothing contradicts."""
    labelled = list(_LABELLED.finditer(text))
    final = [found for found in labelled if text.endswith("final ", 0, found.start())]
    if final:
        return final[-1]
    if leading := _LEADING.match(text):
        return leading
    if labelled:
        return labelled[-1]
    others = list(_ELSEWHERE.finditer(text))
    return others[-1] if len({found["answer"] for found in others}) == 1 else None


def _stated_in_words(text: str) -> Answer | None:
    if _DOUBT.search(text):
        return None
    denials = {bool(found["denied"] or found["bare"]) for found in _STATEMENT.finditer(text)}
    if denials == {False} and re.search(r"\b(?:not|never|neither|none|only|but)\b|n't", text):
        return None
    return None if len(denials) != 1 else "no" if denials.pop() else "yes"


def _confidence(text: str, answer_end: int) -> float | None:
    following = None if _COUNTING.match(text, answer_end) else _NEXT_CONFIDENCE.match(text, answer_end)
    found = (
        following
        or _NAMED_CONFIDENCE.search(text, answer_end)
        or _NAMED_CONFIDENCE.search(text)
        or _TRAILING_CONFIDENCE.search(text, answer_end)
    )
    if not found:
        return None
    if found["category"]:
        return _CATEGORIES[found["category"]]
    value = float(found["number"].replace(",", "."))
    scale = float(found["scale"] or 0) or (100 if found["percent"] or 10 < value <= 100 else 1)
    return min(max(value / scale, 0.0), 1.0)
