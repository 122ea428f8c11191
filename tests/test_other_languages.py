# ruff: noqa: RUF001 (the names are in many alphabets)
"""How names are read in languages other than English."""

import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from alignprompt.matching.names.contradictions import Difference, contradictions
from alignprompt.matching.names.kinds import Kind, is_acronym, is_placeholder
from alignprompt.matching.names.reading import Reading
from alignprompt.matching.names.small_words import SMALL_WORDS
from alignprompt.matching.names.words import content_words, is_serial, words_of

SAME = [
    ("de", "Bücher", "Buch"),
    ("de", "Buecher", "Bücher"),
    ("de", "Größe", "Groeße"),
    ("de", "Bär", "Baer"),
    ("de", "Straßen", "STRASSE"),
    ("de", "Ontologieabbildungen", "Ontologieabbildung"),
    ("de", "Geschichte der Kunst", "Geschichte von Kunst"),
    ("de", "Typ X", "Typ 10"),
    ("fr", "histoire de l’art", "Histoire des arts"),
    ("fr", "espèces", "espèce"),
    ("fr", "especes", "espèce"),
    ("fr", "chevaux", "cheval"),
    ("fr", "œuvre", "oeuvre"),
    ("es", "ciencias políticas", "ciencia politica"),
    ("es", "organizaciones", "organización"),
    ("es", "ciencia y tecnología", "ciencia, tecnología"),
    ("it", "storia dell'arte", "storia di arte"),
    ("it", "tipo i grave", "tipo 1 grave"),
    ("nl", "scholen", "school"),
    ("ru", "научные статьи", "научная статья"),
    ("ru", "ёлка", "Елка"),
    ("tr", "İLAÇ", "ilaç"),
    ("tr", "IŞIK", "ışık"),
    ("el", "ΘΑΛΑΣΣΑ", "θάλασσα"),
    ("zh", "会议的论文", "会议论文"),
    ("zh", "二型糖尿病", "糖尿病2型"),
    ("zh", "第二十一章", "21章"),
    ("ar", "الْمَدْرَسَة", "مدرســه"),
    ("ar", "الالتهاب", "إلتهاب"),
    ("ar", "مستوى ٣", "مستوي 3"),
    ("fa", "کتاب\u200cهای", "كتابهاي"),
    ("hi", "\u095bमीन।", "जमीन"),
    ("hi", "क्\u200dषेत्र २", "क्षेत्र 2"),
    ("xx", "Fase IV", "fase 4"),
]
OTHER_WORDS = [
    ("de", "Medizin", "Mediziner"),
    ("de", "Reis", "Reise"),
    ("de", "Buch", "Bucht"),
    ("de", "Daten", "Datum"),
    ("de", "Bär", "Bar"),
    ("fr", "cours", "cour"),
    ("fr", "journal", "journaliste"),
    ("es", "banca", "banco"),
    ("es", "vitamina E natural", "vitamina natural"),
    ("es", "cromosoma y", "cromosoma"),
    ("it", "batteria", "batterio"),
    ("sv", "läsa", "låsa"),
    ("tr", "sınır", "sinir"),
    ("ru", "мой", "мои"),
    ("hi", "कुल", "काल"),
]
CONTRADICTORY = [
    ("de", "Geschichte der Kunst", "Kunst der Geschichte", "words in other roles"),
    ("fr", "histoire de l'art", "art des histoires", "words in other roles"),
    ("zh", "会议的论文", "论文的会议", "words in other roles"),
    ("zh", "会议论文", "论文会议", "another head noun"),
    ("de", "rostender Stahl", "nicht rostender Stahl", "one is negated"),
    ("es", "café con leche", "café sin leche", "one is negated"),
    ("ru", "чай", "чай без сахара", "one is negated"),
    ("und", "métal ferreux", "métal non ferreux", "one is negated"),
    ("zh", "金属材料", "非金属材料", "one is negated"),
    ("zh", "有机化学", "无机化学", "one is negated"),
    ("en", "脊椎动物", "无脊椎动物", "one is negated"),
    ("de", "gesättigte Fette", "ungesättigte Fette", "opposites"),
    ("fr", "chimie organique", "chimie inorganique", "opposites"),
    ("ru", "органическая химия", "неорганическая химия", "opposites"),
    ("es", "hipertensión", "hipotensión", "opposites"),
    ("ru", "витамин А", "витамин В", "other numbers, letters or signs"),
    ("zh", "一型糖尿病", "二型糖尿病", "other numbers, letters or signs"),
    ("ar", "فصل ٣", "فصل 4", "other numbers, letters or signs"),
    ("es", "año", "ano", "other symbols"),
    ("fr", "élève", "élevé", "other symbols"),
]
NOT_CONTRADICTORY = [
    ("pt", "vida no campo", "vida campestre"),
    ("de", "Not", "Notlage"),
    ("nl", "top", "bottom"),
    ("zh", "猫", "狗"),
    ("zh", "非洲历史", "阿非利加历史"),
    ("zh", "无脊椎动物", "非脊椎动物"),
    ("zh", "非金属", "非 金属"),
]


def bag(name, language):
    return sorted(content_words(words_of(name, language), language))


def against(left, right, language, right_language=None):
    return contradictions(Difference(Reading.of(left, {}, language), Reading.of(right, {}, right_language or language)))


@pytest.mark.parametrize(("language", "left", "right"), SAME)
def test_two_ways_to_write_a_name_meet(language, left, right):
    assert bag(left, language) == bag(right, language)
    assert against(left, right, language) == []


@pytest.mark.parametrize(("language", "left", "right"), OTHER_WORDS)
def test_other_words_stay_apart(language, left, right):
    assert bag(left, language) != bag(right, language)


@pytest.mark.parametrize(("language", "left", "right", "reason"), CONTRADICTORY)
def test_a_contradiction_is_named(language, left, right, reason):
    assert reason in against(left, right, language)
    assert reason in against(right, left, language)


@pytest.mark.parametrize(("language", "left", "right"), NOT_CONTRADICTORY)
def test_no_contradiction_is_made_up(language, left, right):
    assert against(left, right, language) == []


@pytest.mark.parametrize(
    ("language", "name"),
    [("de", "Aas Oboe Poesie Preis"), ("fr", "nouvel an"), ("nl", "ten dele"), ("xx", "the two colours")],
)
def test_english_rules_are_for_english_alone(language, name):
    assert bag(name, language) == sorted(name.lower().split())


@pytest.mark.parametrize("language", ["en", "zh", "und"])
def test_scripts_without_spaces_are_cut_whatever_the_tag(language):
    assert words_of("程序委员会成员", language) == ("程序", "委员会", "成员")
    assert words_of("データベースの管理", language) == ("データベース", "の", "管理")
    assert words_of("วิตามินC", language) == ("วิตามิน", "c")


def test_only_numbers_contradict_across_languages():
    assert against("second stage", "Stufe III", "en", "de") == ["other numbers, letters or signs"]
    assert against("second stage", "Stufe II", "en", "de") == []
    assert against("non-metal", "Nichtmetall", "en", "de") == []


@pytest.mark.parametrize(("language", "word"), [("zh", "猫"), ("zh", "会议"), ("ar", "دم"), ("hi", "माँ")])
def test_a_short_word_is_no_symbol(language, word):
    assert not is_acronym(word, language)
    assert not is_serial(word)
    assert not is_placeholder(word, Kind.SYNONYM, language)


def test_acronyms_and_placeholders_are_known_in_their_language():
    assert [is_acronym(text, "de") for text in ("ÖPNV", "HAUS", "Öl")] == [True, False, False]
    assert [is_acronym(text, "ru") for text in ("ДНК", "КНИГА")] == [True, False]
    assert [is_placeholder("keine", kind, "de") for kind in (Kind.SYNONYM, Kind.LABEL)] == [True, False]


@pytest.mark.parametrize(("language", "head"), [("fr", "chimie"), ("de", "organique")])
def test_the_head_stands_where_the_language_puts_it(language, head):
    assert Reading.of("chimie organique", {}, language).head == head


languages = st.sampled_from(["en", "und", "de", "fr", "zh", "ar", "hi", "tr", "el"])
texts = st.text(st.sampled_from("adeilnsuxIİßäé 2٣,-'的非一型会议のー\u0627\u0644\u0640\u064e\u200dक़ि।ёά"), max_size=12)


@given(texts | st.text(max_size=12), languages)
def test_no_word_is_empty(text, language):
    assert all(words_of(text, language))


@given(texts, texts, languages, languages)
def test_contradiction_goes_both_ways(left, right, language, other_language):
    assert against(left, right, language) == against(right, left, language)
    assert against(left, right, language, other_language) == against(right, left, other_language, language)


@pytest.mark.parametrize("language", SMALL_WORDS)
def test_no_negation_is_dropped_or_changed(language):
    assert Reading.of("非", {}, language).is_negated
    assert all(Reading.of(f"{word} 7", {}, language).is_negated for word in SMALL_WORDS[language].negations.split())


def test_english_loads_no_library_for_other_languages():
    program = (
        "import sys; from alignprompt.matching.names import contradictions, languages, words;"
        "words.words_of('β cells of the café');"
        "languages.guess_language('heart lung liver kidney brain bone skin blood nerve'.split());"
        "print(sorted({'rjieba', 'simplemma', 'py3langid'} & sys.modules.keys()))"
    )
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, cwd=Path(__file__).parents[1])
    assert ran.stdout.strip() == "[]"
