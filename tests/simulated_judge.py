"""Judges of known habits. Most read the reference, so what they give is never a model's result."""

import random
from difflib import SequenceMatcher

from alignprompt.prompts import Verdict

YES, NO = Verdict("yes", 1.0), Verdict("no", 0.0)


def simulated_judge(problem, reference, accuracy, seed=0):
    """Return a judge that is right about this share of the pairs; `None` always says yes.

    Its errors stay with their pairs, under any names, so that asking again would gain nothing.
    """

    def says_yes(question):
        return accuracy is None or _is_match(problem, reference, question) == (_luck(question, seed) < accuracy)

    return _judge(says_yes)


def spelling_judge(problem, least_likeness):
    """Return a judge that knows nothing but how alike two names are spelled."""
    return _judge(lambda question: _likeness(problem, question) >= least_likeness)


def gullible_judge(problem, reference, least_likeness, seed=0):
    """Return a judge that is always right about names that differ much, and goes by spelling on most look-alikes."""

    def says_yes(question):
        is_taken_in = _likeness(problem, question) >= least_likeness and _luck(question, seed) < 0.8
        return is_taken_in or _is_match(problem, reference, question)

    return _judge(says_yes)


def _judge(says_yes):
    return lambda questions: [YES if says_yes(question) else NO for question in questions]


def _is_match(problem, reference, question):
    return (problem.source.iris[question.source], problem.target.iris[question.target]) in reference


def _luck(question, seed):
    return random.Random(f"{seed} {question.source} {question.target}").random()


def _likeness(problem, question):
    left = question.aliases[0] or problem.source.names[question.source]
    right = question.aliases[1] or problem.target.names[question.target]
    return SequenceMatcher(None, left.casefold(), right.casefold()).ratio()
