"""What a judge is asked, and what its answers do. The judges here are simulated: most read the answer."""

import random
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matching_parts import TREES, Scored, listed
from simulated_judge import NO, YES, simulated_judge, spelling_judge

from alignprompt.matching.evidence import explained_mappings
from alignprompt.matching.judge.looks import typical_looks
from alignprompt.matching.judge.questions import default_max_questions
from alignprompt.matching.judge.reliability import Reliability
from alignprompt.matching.odds import to_log_odds
from alignprompt.prompts import Verdict

PARTS = ["bark", "root", "leaf", "seed", "branch", "blossom"]
DOUBTED = "narrow cobbled harbour lane", "narrow cobbled harbour alleyway"
BELIEVED = "lunar surface", "moon surface"
HOMONYM = "bass", "bass"
FAR_FETCHED = "harbour master", "harbour warden"
UNFOUND = "quiz", "written exam"
PRIORS = {DOUBTED: 0.3, BELIEVED: 0.7, HOMONYM: 0.95, FAR_FETCHED: 0.02}
MATCHES = [DOUBTED, FAR_FETCHED, UNFOUND]


def with_priors(scored, priors, sure=0.98):
    """Put confidences in place of the scorer's, so that a new fit cannot change what is tested."""
    names, candidates = (scored.source.names, scored.target.names), scored.candidates
    labels = [(names[0][left], names[1][right]) for left, right in candidates.pairs.tolist()]
    confidence = np.array([priors.get(pair, sure if pair[0] == pair[1] else 0.002) for pair in labels])
    steps = {stage: np.zeros(len(labels)) for stage in candidates.steps} | {"names": to_log_odds(confidence)}
    scored.candidates = replace(candidates, steps=steps)
    scored.matcher = replace(scored.matcher, after_stage={"all": scored.candidates})
    return scored


@pytest.fixture(scope="module")
def scored():
    """Many sure matches with other names, for the controls, and a pair of each sort that a judge can turn."""
    parents = {f"{tree} {part}": tree for tree, part in product(TREES, PARTS)}
    classes = [*TREES, *(f"{name}|{name} sample {number}" for number, name in enumerate(parents))]
    source, target = (
        listed(*classes, *own, parents=parents, origin=origin)
        for own, origin in zip(zip(*PRIORS, UNFOUND, strict=True), ("source", "target"), strict=True)
    )
    return with_priors(Scored(source, target, threshold=0.5), PRIORS)


def judge_of(scored, accuracy, seed=0, matches=MATCHES):
    source, target = scored.source, scored.target
    same = [(name, name) for name in source.names if name in target.names and name != HOMONYM[0]]
    reference = {(source.iris[left], target.iris[right]) for left, right in map(scored.numbers, [*same, *matches])}
    return simulated_judge(scored.matcher.context.problem, reference, accuracy, seed)


class Counted:
    """A judge that notes each round."""

    def __init__(self, judge):
        self.judge, self.rounds = judge, []

    def __call__(self, questions):
        self.rounds.append(list(questions))
        return self.judge(questions)

    @property
    def questions(self):
        return [question for questions in self.rounds for question in questions]


def allowing(scored, max_questions):
    return replace(scored.matcher, options=replace(scored.matcher.options, max_questions=max_questions))


def evidence_by_labels(decision):
    table = explained_mappings(decision, np.flatnonzero(decision.chosen), "oracle")
    return table.set_index(["source_label", "target_label"])["evidence"].to_dict()


def test_a_perfect_judge_turns_unsure_pairs_strikes_out_a_homonym_and_maps_a_far_fetched_pair(scored):
    assert scored.mappings() & set(PRIORS) == {BELIEVED, HOMONYM}
    assert scored.mappings(judge_of(scored, 1.0)) & set(PRIORS) == {DOUBTED, FAR_FETCHED}


def test_a_fair_judge_cannot_overturn_strong_evidence(scored):
    fair = judge_of(scored, 0.8)
    contrary = {scored.numbers(FAR_FETCHED): YES, scored.numbers(HOMONYM): NO, scored.numbers(DOUBTED): YES}

    def judge(questions):
        return [contrary.get(asked[:2], own) for asked, own in zip(questions, fair(questions), strict=True)]

    assert scored.mappings(judge) & {FAR_FETCHED, HOMONYM, DOUBTED} == {HOMONYM, DOUBTED}


@pytest.mark.parametrize("accuracy", [None, 0.5, 0.0], ids=["always yes", "coin", "always wrong"])
def test_a_useless_judge_moves_nothing_and_gets_only_the_trial(scored, accuracy):
    judge = Counted(judge_of(scored, accuracy))
    decision = scored.matcher.decide({"useless": judge})
    assert decision.confidence.tolist() == scored.matcher.decide().confidence.tolist()
    assert len(judge.rounds) == 1


@pytest.mark.parametrize("least_likeness", [0.5, 0.7, 0.85, 1.0])
def test_a_judge_that_goes_by_spelling_changes_nothing(scored, least_likeness):
    assert scored.mappings(spelling_judge(scored.matcher.context.problem, least_likeness)) == scored.mappings()


def test_a_judge_earns_trust_on_a_task_without_sure_matches():
    names = [f"{tree} {part}" for tree, part in product(TREES, PARTS)]
    rng = random.Random(0)
    priors = {(name, name): rng.choice([0.2, 0.8]) for name in names}
    unsure = with_priors(Scored(names, names, threshold=0.5), priors)
    matches = {pair for pair, prior in priors.items() if rng.random() < prior}
    reference = {(unsure.source.iris[own], unsure.target.iris[own]) for own, _ in map(unsure.numbers, matches)}
    assert not unsure.matcher.questions().controls.questions
    assert unsure.mappings() != matches
    assert unsure.mappings(simulated_judge(unsure.matcher.context.problem, reference, 1.0)) == matches


def test_the_better_judge_is_the_one_that_is_asked(scored):
    judgement = scored.matcher.decide({"coin": judge_of(scored, 0.5), "good": judge_of(scored, 0.95)}).judgement
    assert judgement.judge == "good"
    assert judgement.trials["good"].auc > 0.8 > judgement.trials["coin"].auc


def test_a_weaker_judge_is_asked_less(scored):
    perfect, weak = Counted(judge_of(scored, 1.0)), Counted(judge_of(scored, 0.7))
    for judge in (perfect, weak):
        allowing(scored, 120).decide({"judge": judge})
    assert len(weak.questions) < len(perfect.questions) - 10


def test_controls_are_true_matches_under_other_names_and_their_relatives(scored):
    controls = scored.matcher.questions().controls
    source, target = scored.source.names, scored.target.names
    assert len(controls.matches) >= len(controls.others) > 0
    assert all(source[question.source] == target[question.target] for question in controls.matches)
    assert all(len(set(question.aliases)) == 2 for question in controls.matches)
    assert all(source[question.source] != target[question.target] for question in controls.others)


@settings(max_examples=12, deadline=None, derandomize=True)
@given(st.integers(0, 400), st.sampled_from([1.0, 0.9, 0.5]), st.integers(1, 3))
def test_questions_keep_to_the_allowance_and_the_plan(scored, max_questions, accuracy, judge_count):
    matcher = allowing(scored, max_questions)
    judges = {str(seed): Counted(judge_of(scored, accuracy, seed)) for seed in range(judge_count)}
    judgement = matcher.decide(judges).judgement
    assert sum(len(judge.questions) for judge in judges.values()) <= max_questions
    assert all(len(judge.rounds) <= 4 for judge in judges.values())
    assert len(set(judgement.asked)) == len(judgement.asked)
    assert set(judgement.asked) <= set(matcher.questions(judge_count).rows)


@settings(max_examples=8, deadline=None, derandomize=True)
@given(st.integers(0, 99), st.sampled_from([1.0, 0.9, 0.6]), st.booleans())
def test_only_a_yes_raises_a_confidence_and_only_a_no_lowers_one(scored, seed, accuracy, always_no):
    plain, rng = judge_of(scored, accuracy, seed), random.Random(seed)

    def graded(questions):
        scores = [(own.score + rng.random() / 2) / (3.1 if always_no else 1.5) for own in plain(questions)]
        return [Verdict("yes" if score > 0.5 else "no", score, score) for score in scores]

    decision = scored.matcher.decide({"graded": graded})
    said = np.full(len(scored.candidates), "nothing")
    said[decision.judgement.asked] = [verdict.outcome for verdict in decision.judgement.verdicts]
    change = decision.confidence - scored.candidates.confidence
    assert set(said[change > 0]) <= {"yes"}
    assert set(said[change < 0]) <= {"no"}


def test_the_default_allowance_grows_with_the_task(scored):
    small = Scored(TREES, TREES).matcher
    assert small.max_questions == default_max_questions(small.context.problem) < scored.matcher.max_questions


def test_nothing_is_asked_where_no_answer_could_matter():
    certain = with_priors(Scored(["oak"], ["oak"]), {}, sure=1 - 1e-8)
    judge = Counted(judge_of(certain, 1.0, matches=[]))
    assert certain.mappings(judge) == {("oak", "oak")}
    assert not judge.rounds


def weights_on_controls(on_matches, on_others):
    verdicts = on_matches + on_others
    priors = np.repeat([6.0, -6.0], [len(on_matches), len(on_others)])
    return dict(zip(verdicts, Reliability.estimate(verdicts, priors, typical_looks(len(priors))).weights, strict=True))


def test_an_answer_weighs_what_the_controls_show():
    right, wrong, refused = 90, 10, Verdict("refused")
    verdicts = [YES] * right + [NO] * wrong + [YES] * wrong + [NO] * right + [YES, NO, refused]
    priors = np.repeat([6.0, -6.0, 0.0], [100, 100, 3])
    *_, yes, no, nothing = Reliability.estimate(verdicts, priors, typical_looks(len(priors))).weights
    assert yes == pytest.approx(np.log(right / wrong), abs=0.3)
    assert no == pytest.approx(-yes, abs=0.1)
    assert nothing == 0


def test_the_weight_grows_with_the_proof():
    def weight_after(count):
        priors = np.repeat([9.0, -9.0, 0.0], [count, count, 1])
        return Reliability.estimate([YES] * count + [NO] * count + [YES], priors, typical_looks(len(priors))).weights[
            -1
        ]

    assert weight_after(1) == 0 < weight_after(10) < weight_after(100) < weight_after(1_000)
    assert weight_after(1_000) > 7


def test_a_weak_no_does_not_speak_for_a_match():
    weak_no = Verdict("no", 0.4)
    weights = weights_on_controls([weak_no] * 100, [NO] * 100)
    assert weights[weak_no] == 0 > weights[NO]


def test_the_evidence_shows_the_calibrated_probability(scored):
    fair = judge_of(scored, 0.8)

    def judge(questions):
        answers = zip(questions, fair(questions), strict=True)
        sure = [YES if asked[:2] == scored.numbers(DOUBTED) else own for asked, own in answers]
        return [replace(own, probability=own.score) for own in sure]

    evidence = evidence_by_labels(scored.matcher.decide({"fair": judge}))[DOUBTED]
    assert 0.65 < float(evidence.partition("oracle: yes, calibrated P(match) ")[2][:4]) < 0.9


class Namer:
    """Gives every entity that it is asked about the same other names."""

    def __init__(self, *names):
        self.names, self.calls = list(names), []

    def __call__(self, side, numbers, language):
        self.calls.append((side, list(numbers), language))
        return [self.names for _ in numbers]


def test_another_name_finds_a_pair_that_is_no_candidate(scored):
    assert scored.numbers(UNFOUND) not in scored.candidates.pairs.tolist()
    namer, judge = Namer("Written exams", "oak"), judge_of(scored, 1.0)
    evidence = evidence_by_labels(scored.matcher.decide({"perfect": judge}, namer))
    assert namer.calls == [("source", [scored.numbers(UNFOUND)[0]], "en")]
    assert evidence.keys() == scored.mappings(judge) | {UNFOUND}
    assert evidence[UNFOUND].startswith("found as 'Written exams', a name that oracle gave, and rests on its word")


def test_another_name_maps_nothing_without_a_yes(scored):
    judge = judge_of(scored, 1.0, matches=[DOUBTED])
    decision = scored.matcher.decide({"perfect": judge}, Namer(*UNFOUND, FAR_FETCHED[1]))
    assert evidence_by_labels(decision).keys() == scored.mappings(judge)
    assert decision.judgement.found_as
    assert decision.confidence[list(decision.judgement.found_as)].max() <= PRIORS[FAR_FETCHED]


def test_a_useless_judge_is_not_asked_for_names(scored):
    namer = Namer(UNFOUND[1])
    scored.matcher.decide({"always yes": judge_of(scored, None)}, namer)
    assert not namer.calls


def test_names_count_towards_the_allowance(scored):
    namer, judge = Namer(UNFOUND[1]), Counted(judge_of(scored, 1.0))
    allowing(scored, 120).decide({"perfect": judge}, namer)
    [(_, named, _)] = namer.calls
    assert len(judge.questions) + len(named) <= 120
