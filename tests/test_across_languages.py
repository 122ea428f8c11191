"""Ontologies in other languages than English, and in several."""

import logging

import pytest
from matching_parts import Scored, listed

import alignprompt
from alignprompt import defaults
from alignprompt.matching.stages import names

NAMES = {
    "en": "history|music|chemistry|medicine|agriculture|architecture|mathematics|religion|sport|economy|law|language",
    "de": "Geschichte|Musik|Chemie|Medizin|Landwirtschaft|Architektur|"
    "Mathematik|Religion|Sport|Wirtschaft|Recht|Sprache",
    "zh": "历史|音乐|化学|医学|农业|建筑学|数学|宗教|体育|经济|法律|语言",
    "ar": "تاريخ|موسيقى|كيمياء|طب|زراعة|عمارة|رياضيات|دين|رياضة|اقتصاد|قانون|لغة",
    "hi": "इतिहास|संगीत|रसायन विज्ञान|चिकित्सा|कृषि|वास्तुकला|गणित|धर्म|खेल|अर्थव्यवस्था|कानून|भाषा",
}
SUBJECTS = {language: text.split("|") for language, text in NAMES.items()}


def thesaurus(path, *concepts, local_names=None):
    """Each concept is its labels by language."""
    lines = ["@prefix skos: <http://www.w3.org/2004/02/skos/core#> ."]
    for number, labels in enumerate(concepts):
        texts = ", ".join(f'"{text}"@{language}' for language, text in labels.items())
        local_name = local_names[number] if local_names else f"c{number:04}"
        lines.append(f"<http://example.org/{path.stem}/{local_name}> a skos:Concept ; skos:prefLabel {texts} .")
    path.write_text("\n".join(lines), encoding="utf-8")
    return alignprompt.load(path)


def in_language(language):
    return [{language: text} for text in SUBJECTS[language]]


@pytest.mark.parametrize("language", ["de", "zh", "ar", "hi"])
def test_two_languages_are_aligned_by_default_and_that_is_said(tmp_path, caplog, language):
    source, target = (thesaurus(tmp_path / f"{own}.ttl", *in_language(own)) for own in (language, "en"))
    with caplog.at_level(logging.WARNING):
        mappings = alignprompt.align(source, target, model="none").mappings
    found = set(zip(mappings["source_label"], mappings["target_label"], strict=True))
    assert found <= set(zip(SUBJECTS[language], SUBJECTS["en"], strict=True))
    assert len(found) >= 9
    assert f"names are in {language} (100%)" in caplog.text
    assert defaults.MULTILINGUAL_ENCODER in caplog.text


def test_untagged_names_get_their_language():
    scored = Scored(SUBJECTS["de"], SUBJECTS["en"], encoder="auto")
    assert scored.matcher.options.encoder == defaults.MULTILINGUAL_ENCODER
    assert ("Landwirtschaft", "agriculture") in scored.mappings()


def test_english_names_on_both_sides_need_no_multilingual_encoder(tmp_path):
    both = [{"de": german, "en": english} for german, english in zip(SUBJECTS["de"], SUBJECTS["en"], strict=True)]
    scored = Scored(thesaurus(tmp_path / "both.ttl", *both), listed(*SUBJECTS["en"]), encoder="auto")
    assert scored.matcher.options.encoder == defaults.ENCODER
    assert len(scored.mappings()) == len(both)


def test_without_an_encoder_two_languages_give_a_warning(tmp_path, caplog):
    Scored(*(thesaurus(tmp_path / f"{own}.ttl", *in_language(own)) for own in ("zh", "en")))
    assert "little will be found" in caplog.text


def test_a_name_in_any_shared_language_counts(tmp_path):
    source = thesaurus(tmp_path / "a.ttl", {"en": "hearth", "fr": "foyer", "de": "Feuerstellen"}, {"en": "well"})
    target = thesaurus(tmp_path / "b.ttl", {"en": "fireplace", "de": "Feuerstelle"}, {"en": "ditch"})
    assert Scored(source, target).mappings() == {("hearth", "fireplace")}


def test_a_false_friend_is_no_shared_name(tmp_path):
    source = thesaurus(tmp_path / "a.ttl", {"en": "poison", "de": "Gift"}, {"en": "bread", "de": "Brot"})
    target = thesaurus(tmp_path / "b.ttl", {"en": "gift", "de": "Geschenk"}, {"en": "bread", "de": "Brot"})
    scored = Scored(source, target, wanted=[("poison", "gift")])
    assert scored.value(names.shared_names, "poison", "gift") == 0
    assert scored.mappings() == {("bread", "bread")}


def test_english_iris_name_what_has_only_foreign_labels(tmp_path):
    source = thesaurus(tmp_path / "a.ttl", *in_language("zh"), local_names=SUBJECTS["en"])
    assert Scored(source, SUBJECTS["en"]).mappings() == set(zip(SUBJECTS["zh"], SUBJECTS["en"], strict=True))


@pytest.mark.parametrize(
    ("language", "left", "right"), [("de", "Herde", "Horde"), ("fr", "poisson", "poison"), ("hi", "दिन", "दान")]
)
def test_two_words_of_another_language_are_no_typo(tmp_path, language, left, right):
    sides = (thesaurus(tmp_path / f"{n}.ttl", {language: word}) for n, word in enumerate((left, right)))
    assert Scored(*sides, encoder="auto").mappings() == set()


def test_a_background_in_both_languages_translates(tmp_path):
    source, target = (thesaurus(tmp_path / f"{own}.ttl", *in_language(own)) for own in ("zh", "de"))
    both = [{"zh": chinese, "de": german} for chinese, german in zip(SUBJECTS["zh"], SUBJECTS["de"], strict=True)]
    scored = Scored(source, target, [thesaurus(tmp_path / "both.ttl", *both)])
    assert scored.mappings() == set(zip(SUBJECTS["zh"], SUBJECTS["de"], strict=True))


def test_a_few_untagged_names_are_in_the_language_in_which_the_other_side_has_them(tmp_path):
    source = thesaurus(tmp_path / "a.ttl", {"en": "bear", "de": "Bär"}, {"en": "owl", "de": "Eule"})
    assert Scored(source, ["Bär", "Eule"]).mappings() == {("bear", "Bär"), ("owl", "Eule")}
