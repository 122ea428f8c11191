# ruff: noqa: RUF001 (the words are in many alphabets)
"""Short lists of the words that hold a name together, for the commonest languages other than English."""

from typing import NamedTuple


class SmallWords(NamedTuple):
    """Each list is parted by spaces. A word that is also a common noun is left out, and so stays a content word."""

    of: str = ""
    """The ways to say "of". All are read as the first."""
    fillers: str = ""
    """Articles, and words for "and", "in" and "for". They are dropped, as those for "of" are."""
    links: str = ""
    """Words other than "of" whose two sides cannot change places."""
    negations: str = ""
    negating_prefixes: str = ""
    elided: str = ""
    """Words that an apostrophe joins to the next, each with its full form after a colon."""
    no_answers: str = ""
    """What people write in a column of synonyms when there is none."""


UNKNOWN_LANGUAGE = SmallWords(negations="nicht non sans ohne senza не без", negating_prefixes="un in non не")
"""Only what means the same wherever it is a word: "no" is Portuguese for "in the", and "sin" Swedish for "his"."""

SMALL_WORDS = {
    "ar": SmallWords(fillers="في و", links="في من إلى", negations="غير لا بدون بلا عدم", negating_prefixes="لا"),
    "ca": SmallWords("de del dels", "el la els les i en", "per", "no sense", "in im ir des", "l:el d:de"),
    "cs": SmallWords(fillers="a v ve pro", links="do z na pro", negations="ne bez", negating_prefixes="ne bez"),
    "da": SmallWords("af", "en et den det og i for", "til fra for", "ikke uden", "u ikke"),
    "de": SmallWords(
        of="der des von vom",
        fillers="die das dem den ein eine einer eines einem einen und in im für",
        links="in im für zu zum zur nach aus vor durch pro ohne",
        negations="nicht non ohne kein keine keiner keinen keinem keines außer",
        negating_prefixes="un in im ir il nicht non an",
        no_answers="kein keine unbekannt sonstige sonstiges andere",
    ),
    "es": SmallWords(
        of="de del",
        fillers="el la los las un una y e en para",
        links="a al en para por hacia desde sin",
        negations="no sin ni excepto",
        negating_prefixes="in im ir i des",
        no_answers="ninguno ninguna desconocido otro otros",
    ),
    "fa": SmallWords(fillers="و", links="از به در", negations="غیر بدون بی عدم", negating_prefixes="غیر نا بی"),
    "fr": SmallWords(
        of="de du des",
        fillers="le la les un une et en à au aux pour",
        links="à au aux en pour par vers avant après sans",
        negations="non sans pas ni sauf",
        negating_prefixes="in im ir il non",
        elided="l:le d:de qu:que",
        no_answers="aucun aucune inconnu autre autres néant",
    ),
    "hi": SmallWords("का की के", "और में", "से में", "नहीं गैर बिना", "अ अन गैर"),
    "it": SmallWords(
        of="di del dello della dei degli delle",
        fillers="il lo la i gli le un una e ed in nel nella per",
        links="a al alla da dal dalla in per senza",
        negations="non senza",
        negating_prefixes="in im ir il non dis",
        elided="l:lo d:di dell:della nell:nella all:alla dall:dalla un:una",
        no_answers="nessuno sconosciuto altro altri",
    ),
    "ja": SmallWords(no_answers="なし 無し 不明 その他"),
    "nl": SmallWords(
        of="van der",
        fillers="de het een en in voor",
        links="in voor naar uit door per zonder",
        negations="niet non geen zonder",
        negating_prefixes="on in niet non",
        no_answers="geen onbekend overig overige",
    ),
    "no": SmallWords("av", "en et den det og i for", "til fra for", "ikke uten", "u ikke"),
    "pl": SmallWords(fillers="i w dla", links="w z do od dla", negations="nie bez", negating_prefixes="nie bez"),
    "pt": SmallWords(
        of="de do da dos das",
        fillers="o os as um uma e em no na nas para",
        links="a ao em para por sem",
        negations="não sem nem exceto",
        negating_prefixes="in im ir i des",
        elided="d:de",
        no_answers="nenhum nenhuma desconhecido outro outros",
    ),
    "ru": SmallWords(
        fillers="и в для",
        links="в на из от к с для до после без",
        negations="не без кроме",
        negating_prefixes="не без бес",
        no_answers="нет неизвестно другое прочее",
    ),
    "sv": SmallWords("av", "en ett den det och i för", "till från för", "inte icke ej utan", "o icke"),
    "tr": SmallWords(fillers="ve", negations="değil olmayan"),
    "uk": SmallWords(fillers="і та в у для", links="на з до від для", negations="не без", negating_prefixes="не без"),
    "zh": SmallWords(no_answers="无 無 未知 不详 其他"),
}
