"""What a script asks of a reader, whatever the language: one form for each letter, and cuts where no spaces are."""

import unicodedata
from itertools import chain

import regex

_LETTER_FORMS = str.maketrans(
    {
        # Arabic alef with a hamza, madda or wasla.
        **dict.fromkeys("\u0622\u0623\u0625\u0671", "\u0627"),
        "\u0649": "\u064a",  # Alef maksura, as ya.
        "\u06cc": "\u064a",  # Persian ya.
        "\u06a9": "\u0643",  # Persian kaf.
        "\u0629": "\u0647",  # Ta marbuta, as ha.
        "\u06c0": "\u0647",  # Persian ha with a hamza.
        # The Devanagari letters whose nukta Unicode does not keep as a mark of its own.
        "\u0929": "\u0928",
        "\u0931": "\u0930",
        "\u0934": "\u0933",
        # Russian print mostly leaves the dots off yo.
        "\u0451": "\u0435",
        "\u0401": "\u0415",
        # The Arabic comma and semicolon, and the ideographic comma.
        **dict.fromkeys("\u060c\u061b\u3001", ","),
    }
)
_OPTIONAL_MARK = regex.compile(r"[\u064b-\u065f\u0670\u0640\u093c\u200c\u200d]")
"""Arabic vowel marks and tatweel, the Devanagari nukta, and the zero-width joiners."""
_OTHER_DIGIT = regex.compile(r"(?![0-9])\d")

_HAN = regex.compile(r"\p{Han}")
_UNSPACED = regex.compile(r"(\p{Han}+|\p{Hiragana}+|[\p{Katakana}\u30fc]+|\p{Thai}+)")
_HAN_DIGITS = "一二三四五六七八九"
_HAN_NUMBER = f"[{_HAN_DIGITS}]?十[{_HAN_DIGITS}]?|[{_HAN_DIGITS}]"
HAN_COUNTERS = "型期级級类類号號章"
"""They follow a serial number, and mean type, stage, grade, class, number and chapter."""
# Elsewhere a numeral is part of a word, as in "triangle"; so too is the "one" that ends "single" and "unified".
_HAN_SERIAL = regex.compile(
    f"第({_HAN_NUMBER})(?![{_HAN_DIGITS}百千])|(?<![{_HAN_DIGITS}十百千单單统統唯同])({_HAN_NUMBER})(?=[{HAN_COUNTERS}]|年[级級])"
)


def unify_letters(text: str) -> str:
    """Give one form to the letters and digits that people type in several. The text must be in NFKC.

    >>> unify_letters("ёж"), unify_letters("कक्षा १२")
    ('еж', 'कक्षा 12')
    """
    text = _OPTIONAL_MARK.sub("", text).translate(_LETTER_FORMS)
    return _OTHER_DIGIT.sub(lambda digit: str(unicodedata.decimal(digit[0], digit[0])), text)


def is_unspaced(word: str) -> bool:
    """Say whether a word is in a script that puts no spaces between words."""
    return not word.isascii() and bool(_UNSPACED.match(word))


def cut_unspaced(token: str) -> list[str]:
    """Cut a run of letters where Chinese, Japanese or Thai script starts or ends, and Han letters into words.

    >>> cut_unspaced("会议论文的作者"), cut_unspaced("维生素A"), cut_unspaced("第十二章")
    (['会议', '论文', '的', '作者'], ['维生素', 'A'], ['12', '章'])
    """
    runs = filter(None, _UNSPACED.split(token))
    return list(chain.from_iterable(_cut_han(run) if _HAN.match(run) else [run] for run in runs))


def _cut_han(run: str) -> list[str]:
    import rjieba  # Only Chinese and Japanese names pay for its dictionary.

    parts = _HAN_SERIAL.sub(_in_digits, run).split()
    return [word for part in parts for word in rjieba.cut(part)]


def _in_digits(serial: regex.Match[str]) -> str:
    numeral = serial[1] or serial[2]
    tens, ten, units = numeral.rpartition("十")
    number = _digit_value(units)
    if ten:
        number += 10 * (_digit_value(tens) or 1)
    return f" {number} "


def _digit_value(digit: str) -> int:
    return _HAN_DIGITS.index(digit) + 1 if digit else 0
