"""The scoreboard's arithmetic, on figures and files that are small enough to check by eye."""

from pathlib import Path

import pytest
from samples import turtle, write

import alignprompt
from alignprompt.mappings import mapping_table
from benchmarks import logmap, scoreboard
from benchmarks.calibration import Band, band_numbers, calibration_error, mean_calibration_error, pooled_bands
from benchmarks.grading import Grader
from benchmarks.tracks import TaskFiles, all_tasks

CONTEXT = "<http://oaei.ontologymatching.org/bio-ml/ann/use_in_alignment> false"
ORGANS = {"a": "heart", "b": "liver", "c": "kidney", "d": "lung"}


def mappings(*rows):
    left, right, relations, confidences = zip(*rows, strict=True)
    return mapping_table(
        {
            "source": [f"http://example.org/source#{name}" for name in left],
            "target": [f"http://example.org/target#{name}" for name in right],
            "relation": relations,
            "confidence": confidences,
        }
    )


def task(folder, *reference):
    files = turtle(f"{folder}/source.ttl", ORGANS), turtle(f"{folder}/target.ttl", ORGANS)
    alignprompt.write_mappings(mappings(*((*row, 1.0) for row in reference)), f"{folder}/reference.rdf")
    return TaskFiles(*files, Path(folder, "reference.rdf").resolve())


def test_every_confidence_has_a_band():
    assert band_numbers([0.05, 0.59, 0.6, 0.8, 0.89, 0.9, 1.0]).tolist() == [0, 0, 1, 2, 2, 3, 3]


def test_the_error_weighs_each_band_by_its_mappings():
    too_shy, too_sure = Band(10, 8, 5.0), Band(30, 24, 27.0)
    assert calibration_error([too_shy, Band(), too_sure]) == pytest.approx(0.25 * 0.3 + 0.75 * 0.1)
    assert calibration_error([Band()]) is None


def test_opposite_errors_cancel_when_pooled_but_not_in_the_mean():
    tracks = [[Band(10, 9, 7.0)], [Band(40, 26, 28.0)], [Band()]]
    assert calibration_error(pooled_bands(tracks)) == 0
    assert mean_calibration_error(tracks) == pytest.approx((0.2 + 0.05) / 2)


def test_only_equivalences_count_and_properties_do():
    files = task("t", ("a", "a", "="), ("prop", "prop", "="), ("b", "b", "<"), ("c", "c", "?"))
    offered = mappings(
        ("a", "a", "=", 1.0), ("prop", "prop", "=", 0.5), ("b", "b", "=", 0.9), ("c", "c", "=", 0.4), ("d", "d", "<", 1)
    )
    assert Grader(files, classes_only=False).bands(offered) == [Band(1, 1, 0.5), Band(), Band(), Band(2, 1, 1.9)]


def test_context_classes_count_in_no_band():
    files = task("t", ("a", "a", "="))
    write(files.source, f"{files.source.read_text()}\n:b {CONTEXT} .")
    offered = mappings(("a", "a", "=", 1.0), ("b", "b", "=", 0.9), ("c", "c", "=", 0.5))
    grader = Grader(files, classes_only=True)
    assert grader.bands(offered) == [Band(1, 0, 0.5), Band(), Band(), Band(1, 1, 1.0)]
    assert grader.scores(offered).precision == 0.5


def test_the_fit_is_kept_from_tracks_that_the_scoreboard_does_not_list():
    unlisted = task("tracks/food/one", ("a", "a", "="))
    assert unlisted in all_tasks(Path.cwd())


def test_a_track_is_the_mean_of_its_tasks_and_a_missing_logmap_is_blank(monkeypatch, capsys):
    task("tracks/humanities/all-right", *((name, name, "=") for name in ORGANS))
    task("tracks/humanities/one-right", ("a", "a", "="))
    monkeypatch.setattr(scoreboard, "DATA", Path.cwd())
    monkeypatch.setattr(logmap, "LOGMAP", Path("absent"))
    scoreboard.run(["humanities"], skipped=["default"])
    assert "| humanities | 2 | 0.700 (0.625, 1.000) |  | 0.71 Matcha |" in capsys.readouterr().out
