"""Replies to each kind of question. The texts and probabilities are made up, and are no model's."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from alignprompt.models import Reply
from alignprompt.models.answer_words import RELATIONS
from alignprompt.models.hosted.logprobs import listed_answer_words, yes_probability
from alignprompt.prompts import Verdict, read_relation, read_verdict
from alignprompt.prompts.names_parser import parse_names
from alignprompt.prompts.option_parser import parse_choice, parse_relation
from alignprompt.prompts.orders import combined, mirrored
from alignprompt.prompts.verdict import read_choice

TREES = {"A": "oak", "B": "elm", "C": "none of them"}
PIECES = [*RELATIONS, *"ABCDI(): ,.\n*'?", "yes", "no", "none", "Final answer:", "0.8", " is ", "\u017fame", "\u0130"]
texts = st.lists(st.sampled_from(PIECES)).map("".join)


def served(*pieces, status="complete"):
    """A reply from its tokens. A mapping is a token's alternatives, of which the first was written."""
    tokens = []
    for piece in pieces:
        shares = {piece: 1.0} if isinstance(piece, str) else piece
        listed = [{"token": token, "logprob": math.log(share)} for token, share in shares.items()]
        tokens.append({**listed[0], "top_logprobs": listed})
    text = "".join(token["token"] for token in tokens)
    return Reply(text, yes_probability(tokens), status=status, answer_words=listed_answer_words(text, tokens))


@pytest.mark.parametrize(
    ("text", "answer", "confidence"),
    [
        ("same", "same", None),
        ("**Narrower**:0.7", "narrower", 0.7),
        ("'different: Very Confident'", "different", 0.9),
        ('{"relation": "broader", "confidence": 0.6}', "broader", 0.6),
        ("<think>same?</think>Broader.", "broader", None),
        ("Different names, one tree. Final answer: same", "same", None),
        ("They are the same.", "same", None),
        ("'oak' is narrower than 'tree'.", "narrower", None),
        ("'tree' is broader than 'oak'.", None, None),
        ("They are not the same.", None, None),
        ("They are the same colour.", None, None),
        ("same, narrower, broader or different", None, None),
        ("It is the same as, narrower than, broader than or different from it.", None, None),
        ("same-day delivery", None, None),
        ("yes", None, None),
    ],
)
def test_relations(text, answer, confidence):
    parsed = parse_relation(text, "oak")
    assert (parsed.answer, parsed.confidence) == (answer, confidence)


@pytest.mark.parametrize(
    ("text", "answer", "confidence"),
    [
        ("B", "B", None),
        ("A:0.8", "A", 0.8),
        ("(A) 'oak'", "A", None),
        ("**B**. Elms are meant.", "B", None),
        ("The answer is (B), confidence 70%", "B", 0.7),
        ("A tree is meant. Answer: B", "B", None),
        ("I would take option A here.", "A", None),
        ("None of them", "C", None),
        ("'elm'", "B", None),
        ("A tree is meant.", None, None),
        ("It is not (A).", None, None),
        ("A or B", None, None),
        ("(A) 'oak'\n(B) 'elm'", None, None),
        ("F", None, None),
        ("I cannot tell.", None, None),
    ],
)
def test_choices(text, answer, confidence):
    parsed = parse_choice(text, TREES)
    assert (parsed.answer, parsed.confidence) == (answer, confidence)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Sure!\nHere are some:\n- Eiche\n* **Eichbaum** (old)\n3) eiche", ["Eiche", "Eichbaum"]),
        ("Other names are: holm oak, holly oak, ilex.", ["holm oak", "holly oak", "ilex"]),
        ("oak, white", ["oak, white"]),
        ('```json\n["chêne", 3, "橡树"]\n```', ["chêne", "橡树"]),
        ("poly(A) tail\n1,2-dioxane\nI-beam", ["poly(A) tail", "1,2-dioxane", "I-beam"]),
        ("It is a tree.\nFinal answer:\nilex", ["ilex"]),
        ("I do not know any.", []),
        ("None.", []),
    ],
)
def test_names(text, names):
    assert parse_names(text) == names


def test_a_name_that_was_cut_off_is_dropped():
    assert parse_names("holm oak\nholly o", cut_off=True) == ["holm oak"]
    assert parse_names("holm oak\n", cut_off=True) == ["holm oak"]


@given(st.text() | texts)
def test_names_are_short_printable_and_distinct(text):
    names = parse_names(text)
    assert all(name.isprintable() and 0 < len(name) <= 100 for name in names)
    assert len({name.casefold() for name in names}) == len(names)


@given(st.lists(st.sampled_from(PIECES)), st.booleans())
def test_any_reply_gives_a_verdict_on_its_own_side(pieces, reasoned):
    reply = served(*pieces)
    relation = read_relation(reply, reasoned=reasoned)
    choices = [read_choice(reply, TREES, letter, reasoned=reasoned) for letter in "AB"]
    assert relation.relation in (RELATIONS if relation.answered else [None])
    assert [verdict.outcome for verdict in choices] != ["yes", "yes"]
    for verdict in (read_verdict(reply, reasoned=reasoned), relation, *choices):
        assert (verdict.score > 0.5, verdict.score < 0.5) == (verdict.outcome == "yes", verdict.outcome == "no")
        assert verdict.probability is None or 0 <= verdict.probability <= 1


@given(texts, st.sampled_from(RELATIONS), st.sampled_from("AB"))
def test_the_final_answer_counts_whatever_came_before(reasoning, relation, letter):
    def after(answer):
        return Reply(f"{reasoning}\nFinal answer: {answer}")

    assert read_relation(after(relation), reasoned=True).relation == relation
    assert read_choice(after(letter), TREES, letter, reasoned=True).outcome == "yes"
    assert read_verdict(after("no"), reasoned=True).outcome == "no"


def test_the_probability_is_that_of_the_final_answer():
    opening = {"No": 0.9, "Yes": 0.1}
    reply = served(opening, ", wait. Final answer:", {" yes": 0.7, " no": 0.3}, ". I would not say", " yes", " twice")
    assert read_verdict(reply).probability == pytest.approx(0.7)
    assert read_verdict(served(opening, ", there is", {" no": 0.6, " yes": 0.4}, " link.")).probability == (
        pytest.approx(0.1)
    )


@pytest.mark.parametrize("text", ["No, wait. Final answer: yes", "Both are trees. So, yes."])
def test_a_stored_first_token_does_not_speak_for_a_later_answer(text):
    assert read_verdict(Reply(text, 0.1)) == Verdict("yes", 1.0)


def test_reasoning_that_was_cut_off_has_no_answer():
    reply = served({"Yes": 0.9, "No": 0.1}, ", both are trees, but", status="cut_off")
    assert (read_verdict(reply).outcome, read_verdict(reply, reasoned=True).outcome) == ("yes", "cut_off")


def test_each_relation_has_its_probability():
    verdict = read_relation(served("**", {"Narrow": 0.6, "same": 0.2, " Same": 0.1, "bro": 0.1}, "er**"))
    assert (verdict.outcome, verdict.relation) == ("no", "narrower")
    assert (verdict.score, verdict.probability) == pytest.approx((0.3, 0.3))
    assert verdict.relation_probabilities == pytest.approx(dict(zip(RELATIONS, [0.3, 0.6, 0.1, 0], strict=True)))


def test_a_choice_shares_its_probability_among_the_options_that_were_offered():
    reply = served("(", {"B": 0.4, "A": 0.2, "none": 0.1, "C": 0.1, "D": 0.2}, ")")
    verdicts = [read_choice(reply, TREES, letter) for letter in "AB"]
    assert [verdict.outcome for verdict in verdicts] == ["no", "yes"]
    assert [verdict.probability for verdict in verdicts] == pytest.approx([0.25, 0.5])
    assert [read_choice(Reply("B:0.8"), TREES, own).probability for own in "AB"] == pytest.approx([0.1, 0.8])


def test_tokens_are_laid_over_a_text_that_lacks_the_thoughts_and_splits_a_character():
    pieces = [b"no?", b"\xc3", b"\xa9: ", b"same"]
    tokens = [{"token": piece.decode(errors="replace"), "bytes": list(piece), "logprob": -0.1} for piece in pieces]
    [word] = listed_answer_words("é: same", tokens)
    assert (word.start, word.probabilities["same"]) == (3, pytest.approx(math.exp(-0.1)))
    assert listed_answer_words("not the same", tokens) == ()


@pytest.mark.parametrize(
    ("forwards", "backwards", "relation"),
    [
        ("narrower", "broader", "narrower"),
        ("same", "same", "same"),
        ("same", "narrower", "broader"),
        ("narrower", "narrower", "different"),
        ("same:0.9", "different:0.6", "same"),
        ("narrower:0.9", "different:0.6", "narrower"),
        ("pardon?", "narrower", "broader"),
    ],
)
def test_both_orders(forwards, backwards, relation):
    verdict = combined(read_relation(Reply(forwards)), mirrored(read_relation(Reply(backwards))))
    assert (verdict.relation, verdict.outcome) == (relation, "yes" if relation == "same" else "no")


def test_both_orders_average_their_probabilities():
    forwards = read_relation(served({"same": 0.5, "narrower": 0.4, "broader": 0.1}))
    backwards = read_relation(served({"broader": 0.8, "same": 0.2}))
    verdict = combined(forwards, mirrored(backwards))
    assert (verdict.relation, verdict.probability) == ("narrower", pytest.approx(0.35))
    assert verdict.relation_probabilities["narrower"] == pytest.approx(0.6)
