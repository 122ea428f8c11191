"""One tag for each language, however a file writes it."""

ENGLISH = "en"
UNDETERMINED = "und"

# Three-letter codes, withdrawn codes, and countries' codes that files give for the language.
# A country's code is left alone where it is some other language's tag, as "se" and "kr" are.
_OTHER_CODES = {
    "af": "afr", "am": "amh", "ar": "ara arb", "be": "bel", "bg": "bul", "bn": "ben", "bs": "bos", "ca": "cat",
    "cs": "ces cze cz", "cy": "cym wel", "da": "dan dk", "de": "deu ger", "el": "ell gre gr", "en": "eng",
    "eo": "epo", "es": "spa", "et": "est", "eu": "eus baq", "fa": "fas per pes", "fi": "fin", "fr": "fra fre",
    "ga": "gle", "gl": "glg", "he": "heb iw", "hi": "hin", "hr": "hrv", "hu": "hun", "hy": "hye arm",
    "id": "ind in", "is": "isl ice", "it": "ita", "ja": "jpn jp", "ka": "kat geo", "ko": "kor", "la": "lat",
    "lt": "lit", "lv": "lav", "mk": "mkd mac", "ms": "msa may", "mt": "mlt", "nl": "nld dut", "nn": "nno",
    "no": "nor nob nb", "pl": "pol", "pt": "por", "ro": "ron rum mo", "ru": "rus", "sk": "slk slo", "sl": "slv",
    "sq": "sqi alb", "sr": "srp", "sv": "swe", "sw": "swa", "ta": "tam", "te": "tel", "th": "tha", "tr": "tur",
    "uk": "ukr ua", "ur": "urd", "vi": "vie vn", "yi": "yid ji", "zh": "zho chi cmn cn",
}  # fmt: skip
_TAG_OF_CODE = {code: tag for tag, codes in _OTHER_CODES.items() for code in codes.split()}


def primary_tag(tag: str) -> str:
    """Return a language's usual tag, in lower case and without its region or script. No tag stays no tag.

    >>> [primary_tag(tag) for tag in ("en-GB", "eng", "GER", "cn", "pt_BR", "haw", "")]
    ['en', 'en', 'de', 'zh', 'pt', 'haw', '']
    """
    code = tag.strip().lower().replace("_", "-").partition("-")[0]
    return _TAG_OF_CODE.get(code, code)
