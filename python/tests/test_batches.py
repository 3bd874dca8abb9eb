"""`tours` and `scores`, against `tour` and `score` on each instance alone."""

from pathlib import Path
from typing import Any

import numpy as np
import pytest
from support import MAZES, square

import chemman

BATCH = np.stack([square(6, seed) for seed in range(3)])
NAMES = list("abcdef")


def test_tours_takes_names_groups_and_prizes_for_all_or_for_each() -> None:
    groups = [None, "x", "x", None, None, None]
    prizes = [[None, None, None, 0.01 * index, 9, None] for index in range(3)]
    found = chemman.tours(BATCH, names=iter(NAMES), groups=groups, prizes=prizes, first="f")
    for points, own, result in zip(BATCH, prizes, found, strict=True):
        alone = chemman.tour(points, names=NAMES, groups=groups, prizes=own, first="f", threads=1)
        assert (result.route, result.score) == (alone.route, alone.score)
        assert result.order is not None and len(result.order) < 6


def test_tuples_and_masked_cells_are_labels_and_prizes_as_in_tour() -> None:
    keywords: dict[str, Any] = {
        "groups": [(place // 2, 0) for place in range(6)],
        "prizes": np.ma.masked_equal([0, 0, 0, 0, 9.0, 9.0], 0),
    }
    alone = [chemman.tour(points, **keywords).score for points in BATCH]
    assert [result.score for result in chemman.tours(BATCH, **keywords)] == alone


def test_each_tour_has_its_own_start_and_checkpoint(tmp_path: Path) -> None:
    batch = [square(60, seed) for seed in range(2)]
    files = [tmp_path / "first.checkpoint", None]
    best = chemman.tours(batch, checkpoint=files)
    assert [result.checkpoint is not None for result in best] == [True, False]
    assert list(tmp_path.iterdir()) == files[:1]
    started = chemman.tours(batch, method="nearest", start=[None, best[1].order])
    assert [a.score == b.score for a, b in zip(started, best, strict=True)] == [False, True]


def test_scores_judges_a_route_for_each_instance_or_many_for_one() -> None:
    best = chemman.tours(BATCH)
    orders = np.array([result.order for result in best])
    assert [it.length for it in chemman.scores(orders, BATCH)] == [it.length for it in best]
    verdicts = [it.verdict for it in chemman.scores([NAMES, NAMES[1:], NAMES], BATCH, names=NAMES)]
    assert verdicts == ["valid", "incomplete", "valid"]
    routes = ["EFFFFFFFSFFFWFFFFFFNF", "SUDEFSFEFFFF"]
    replays = chemman.scores(routes, instances=MAZES / "example1.in", climb=2)
    assert [it.score for it in replays] == [21, 14]
    with pytest.raises(ValueError, match="routes has 2 items for 3 instances"):
        chemman.scores(orders[:2], BATCH)
    with pytest.raises(ValueError, match="instance 1: "):
        chemman.scores([[0], [7], [0]], BATCH)


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"checkpoint": "file"}, "checkpoint must have one item for each instance"),
        ({"checkpoint": ["a", "./a", None]}, "a file of its own"),
        ({"start": [range(6)]}, "start has 1 items for 3 instances"),
        ({"names": [NAMES] * 2}, "names has 2 items for 3 instances"),
        ({"prizes": [1, 2, 3]}, "instance 0: "),
    ],
)
def test_arguments_that_do_not_fit_the_batch_are_refused(keywords: Any, cause: str) -> None:
    with pytest.raises(ValueError, match=cause):
        chemman.tours(BATCH, **keywords)
