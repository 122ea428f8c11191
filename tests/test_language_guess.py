# ruff: noqa: RUF001 (the names are in many alphabets)
"""The language of names that carry no tag."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from alignprompt.matching.names.languages import guess_language

ENGLISH = {
    "species": "Homo sapiens|Mus musculus|Danio rerio|Escherichia coli|Quercus robur|Bellis perennis|Rosa canina|"
    "Salmo trutta|Pica pica|Vulpes vulpes|Apis mellifera|Olea europaea",
    "anatomy": "vena cava|dura mater|corpus callosum|substantia nigra|medulla oblongata|fossa ovalis|zona pellucida|"
    "cauda equina|lamina propria|tunica media|aorta|patella",
    "drugs": "imatinib|rituximab|atorvastatin|omeprazole|metformin|lisinopril|amlodipine|losartan|gabapentin|"
    "sertraline|montelukast|escitalopram",
    "chemistry": "2-methylbutan-1-ol|(2S)-naringenin|quercetin 3-glucoside|limonene|pinene|geraniol|taxol|rutin",
    "genes": "BRCA1|TP53|EGFR|Shh|Pax6|Notch1|Wnt3a|KRAS|Sox2|Foxp3|CFTR|APOE",
    "schema": "hasAuthor|isReviewedBy|PaperAbstract|birthDate|ProgramCommittee|submitPaper|dateOfBirth|MetaReview",
    "eponyms": "Sjögren syndrome|Ménière disease|Behçet disease|Guillain-Barré syndrome|Waldenström macroglobulinemia|"
    "Kienböck disease|café au lait spot",
    "symbols": "α|β|γδ|μm|Ω",
    "too few": "Haus|Baum|Katze",
}
OTHERS = {
    "de": "Haus|Baum|Katze|Fluss|Gebirge|Brücke|Kirche|Schule|Bahnhof|Wald|Straße|Krankenhaus",
    "fr": "maison|arbre|chat|fleuve|montagne|pont|église|école|gare|forêt|rue|hôpital",
    "es": "casa|árbol|gato|río|montaña|puente|iglesia|escuela|estación|bosque|calle|hospital",
    "nl": "huis|boom|kat|rivier|gebergte|brug|kerk|school|spoorweg|bos|straat|ziekenhuis",
    "it": "casa|albero|gatto|fiume|montagna|ponte|chiesa|scuola|stazione|bosco|strada|ospedale",
    "ru": "дом|дерево|кошка|река|горы|мост|церковь|школа|вокзал|лес|улица|больница",
    "zh": "房子|树|猫|河流|DNA序列",
    "ja": "家|木|ねこ|河川|データ",
    "ar": "بيت|شجرة|قطة|نهر|جبل|جسر|كنيسة|مدرسة|محطة القطار|غابة|شارع|مستشفى",
}


@pytest.mark.parametrize("names", ENGLISH.values(), ids=ENGLISH)
def test_english_has_the_benefit_of_the_doubt(names):
    assert guess_language(names.split("|")) == "en"


@pytest.mark.parametrize(("language", "names"), OTHERS.items(), ids=OTHERS)
def test_a_dozen_names_show_their_language(language, names):
    assert guess_language(names.split("|")) == language


def test_names_in_capitals_and_camel_case_show_it_too():
    names = ["hatAutor", "wirdBegutachtetVon", "Gutachter", "Beitrag", "Mitglied", "Entscheidung", "Vorsitzender"]
    names += ["Ablehnung", "Verwaltung", "Zusammenfassung", "Veranstaltung", "Teilnehmer"]
    assert guess_language(names) == guess_language([name.upper() for name in names]) == "de"


def test_a_language_without_a_dictionary_is_not_english():
    names = "ngôi nhà|con mèo|dòng sông|trường học|bệnh viện|đường phố|rừng|nhà thờ|thành phố|người|nước|sách"
    assert guess_language(names.split("|")) == "vi"


def test_a_specialists_compounds_show_their_language():
    names = "Flanschdichtung Kolbenringnut Wellenlager Ventilsitzring Pumpenrad Spindelmutter Lagerbock Riemenspanner"
    assert guess_language([*names.split(), "Kettenritzel", "Federteller", "Nockenscheibe", "Zahnflanke"]) == "de"


def test_the_first_names_of_a_long_list_do_not_decide():
    assert guess_language(["heart valve"] * 300 + OTHERS["de"].split("|") * 300) == "de"


@given(st.lists(st.from_regex(r"[A-Z]{2,8}\d{0,2}", fullmatch=True), max_size=40))
def test_acronyms_are_english(names):
    assert guess_language(names) == "en"
