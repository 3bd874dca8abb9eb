"""Arrays as people have them, and bad ones."""

import tracemalloc
from decimal import Decimal
from itertools import repeat
from typing import Any

import numpy as np
import pytest
from support import MAZES, square

import chemman

POINTS = np.array([[0, 0], [9, 1], [3, 7], [8, 8], [1, 4], [5, 2]])
# It is asymmetric, so a layout that is read transposed gives another order.
MATRIX = np.array([[0, 1, 9, 7], [8, 0, 2, 9], [9, 7, 0, 3], [4, 9, 8, 0]])


def forms(array: Any) -> list[Any]:
    types = ["i1", "u2", "i4", "u8", "f2", "f4", ">f8", ">i4", "g", "O"]
    doubles = array.astype(float)
    return [
        *(array.astype(name) for name in types),
        array.tolist(),
        tuple(map(tuple, array)),
        list(array),
        [[Decimal(cell) for cell in row] for row in array.tolist()],
        np.asfortranarray(doubles),
        doubles[::-1].copy()[::-1],
        np.repeat(doubles, 2, axis=1)[:, ::2],
        np.frombuffer(b"\0" + doubles.tobytes(), offset=1).reshape(array.shape),
        np.ma.masked_array(array),
        doubles.view(np.matrix),
    ]


def test_every_type_and_layout_gives_the_same_tour() -> None:
    plain = chemman.tour(POINTS, threads=1)
    for form in forms(POINTS):
        result = chemman.tour(points=form, threads=1)
        assert (result.order, result.length) == (plain.order, plain.length)
    for form in forms(MATRIX):
        result = chemman.tour(matrix=form, first=np.int64(0))
        assert (result.order, result.length) == ([0, 1, 2, 3], 10)


def test_a_masked_cell_is_no_leg() -> None:
    result = chemman.tour(matrix=np.ma.masked_equal(MATRIX, 1), first=0)
    assert result.order is not None and result.order[1] != 1


def test_the_diagonal_is_ignored() -> None:
    assert chemman.tour(matrix=np.where(np.eye(4), np.nan, MATRIX)).length == 10


def test_one_place_and_two_have_a_tour() -> None:
    assert (chemman.tour([[1, 2]]).order, chemman.tour([[0, 0], [3, 4]]).length) == ([0], 10)


def test_names_groups_and_prizes_may_be_arrays() -> None:
    result = chemman.tour(
        POINTS,
        names=np.array(list("abcdef")),
        groups=np.array([np.nan, np.nan, 1, 1, 1, np.nan]),
        prizes=np.full(6, 100, dtype="f4"),
        first="f",
    )
    assert result.order is not None and result.order[0] == 5
    assert len(result.order) == 4 and {0, 1, 5} < set(result.order)


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({}, "exactly one of points, latlon, matrix"),
        ({"points": POINTS, "matrix": MATRIX}, "exactly one of"),
        ({"points": [[0, 0], [1, np.nan]]}, "index 1: y is NaN"),
        ({"points": [[0, 0], [None, 1]]}, "index 1: x is NaN"),
        ({"points": [[np.inf, 0]]}, "index 0: x is inf"),
        ({"points": POINTS.T}, r"shape \(n, 2\), not \(2, 6\)"),
        ({"points": [1, 2]}, r"not \(2,\)"),
        ({"points": 7}, r"not \(\)"),
        ({"points": [POINTS]}, "`tours` takes many"),
        ({"points": np.empty((0, 2))}, "no places"),
        ({"points": np.zeros((100_001, 2))}, "beyond the limit"),
        ({"points": [[0, 0], [1]]}, "array of real numbers"),
        ({"points": [["1", "2"]]}, "real numbers"),
        ({"points": POINTS * 1j}, "complex"),
        ({"points": [[10**400, 0]]}, "too large"),
        ({"latlon": [[91, 0]]}, "latitude 91"),
        ({"matrix": np.zeros((2, 8))}, r"shape \(n, n\), not \(2, 8\)"),
        ({"matrix": [[0, np.nan], [1, 0]]}, "index 0: the leg to index 1 is NaN"),
        ({"matrix": [[0, 1], [-np.inf, 0]]}, "is -inf"),
        ({"points": POINTS, "names": ["a"]}, "6 places, but 1 names"),
        ({"points": POINTS, "names": "abcdef"}, "one string"),
        ({"points": POINTS, "prizes": [np.nan] * 6}, "prize is NaN"),
        ({"points": POINTS, "first": 6}, "6"),
        ({"points": POINTS, "last": -1}, "last is -1: negative"),
        ({"points": POINTS, "first": "Rome"}, "Rome"),
        ({"points": POINTS, "time_limit": -1}, "time_limit: it must be 0 seconds or more"),
        ({"points": POINTS, "time_limit": np.nan}, "time_limit"),
        ({"points": POINTS, "threads": -1}, "threads: it is -1"),
        ({"points": POINTS, "threads": 0}, "threads: it must be 1 or more"),
        ({"points": POINTS, "names": repeat("a")}, "names has more items than the limit"),
        ({"points": POINTS, "prizes": repeat(1)}, "prizes has more items than the limit"),
        ({"points": POINTS, "start": repeat(0)}, "route has more items than the limit"),
        ({"points": POINTS, "gap": -1}, "gap"),
        ({"points": POINTS, "method": "magic"}, "magic"),
        ({"points": POINTS, "settings": {"cuts.cmb": False}}, "cuts.comb"),
        ({"points": POINTS, "start": [0, 1]}, "not valid"),
    ],
)
def test_bad_input_names_its_cause(keywords: dict[str, Any], cause: str) -> None:
    with pytest.raises(ValueError, match=cause):
        chemman.tour(**keywords)


def test_an_array_is_not_copied_before_its_shape_is_checked() -> None:
    def view(*shape: int) -> Any:
        return np.broadcast_to(np.int8(1), shape)

    cases: list[tuple[Any, str]] = [
        ({"points": view(10**7, 2)}, "10000000 places are beyond the limit of 100000"),
        ({"latlon": view(2, 10**7)}, "must have the shape"),
        ({"matrix": view(5_001, 5_001)}, "beyond the limit of 5000 for a matrix"),
        ({"matrix": [[1] * 5_001] * 5_001}, "beyond the limit of 5000 for a matrix"),
        ({"points": [view(10**7)] * 2}, "must have the shape"),
        ({"points": range(10**7)}, "must have the shape"),
    ]
    tracemalloc.start()
    try:
        for keywords, cause in cases:
            with pytest.raises(ValueError, match=cause):
                chemman.tour(**keywords)
        assert tracemalloc.get_traced_memory()[1] < 2**20
    finally:
        tracemalloc.stop()
    assert len(chemman.Instance.places(view(100_000, 2)).names or []) == 100_000


def test_a_wrong_keyword_or_type_is_a_type_error() -> None:
    wrong: list[Any] = [{"timelimit": 1}, {"time_limit": "1"}, {"seed": 0.5}, {"first": 0.5}]
    for keywords in wrong:
        with pytest.raises(TypeError, match=next(iter(keywords))):
            chemman.tour(POINTS, **keywords)
    with pytest.raises(TypeError, match="frist"):
        chemman.score(MAZES / "example.tsp", [0], frist=0)  # type: ignore[call-arg]
    with pytest.raises(TypeError, match="`tour` takes arrays"):
        chemman.solve(POINTS)  # type: ignore[arg-type]


def test_a_bad_instance_of_a_batch_is_named() -> None:
    batch = np.stack([square(5)] * 3)
    batch[2, 4, 0] = np.nan
    with pytest.raises(ValueError, match="instance 2: index 4: x is NaN"):
        chemman.tours(batch)
    with pytest.raises(ValueError, match="instance 1: "):
        chemman.tours([square(5), square(90)], method="dp")
    assert chemman.tours([]) == []
