"""The many ways to write a language's tag."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from alignprompt.ontology.languages import primary_tag

WRITTEN = {"en": "en-GB eng EN en_US", "de": "deu ger de-CH-1996", "zh": "cn zh-Hant chi", "cs": "cz ces", "se": "se"}


@pytest.mark.parametrize(("tag", "ways"), WRITTEN.items())
def test_each_way_to_write_a_tag_gives_the_usual_one(tag, ways):
    assert {primary_tag(way) for way in ways.split()} == {tag}


@given(st.from_regex(r"[a-zA-Z]{2,3}(-[a-zA-Z]{2,4})?", fullmatch=True))
def test_a_primary_tag_stays_as_it_is(tag):
    assert primary_tag(primary_tag(tag)) == primary_tag(tag)
