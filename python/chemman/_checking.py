"""Judging routes and checking proofs."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

from . import _native
from ._batches import each, instances_of, is_list, numbered
from ._instance import existing, instance_of
from ._native import Proof
from ._results import Replay, Verification

if TYPE_CHECKING:
    from collections.abc import Iterable

    from numpy.typing import ArrayLike
    from typing_extensions import Unpack

    from ._instance import Instance, Path, Route, Rules


def score(instance: Instance | Path, route: Route, **rules: Unpack[Rules]) -> Replay:
    """Judges a route by the rules of its game.

    route: a string in the game's notation, the places' indices or names in order, or the
        `pathlib.Path` of a route file.
    rules: `no_return`, `first`, `last` and `climb`, if the instance is a file.

    A route that breaks the rules gets a verdict and a reason. Text that is no route, and a place
    that does not exist, raise ValueError.
    """
    instance = instance_of(instance, rules)
    return Replay(**json.loads(instance._native.replay(instance._spell(route))))


def scores(
    routes: Iterable[Route],
    points: Iterable[ArrayLike] | None = None,
    *,
    latlon: Iterable[ArrayLike] | None = None,
    matrix: Iterable[ArrayLike] | None = None,
    instances: Iterable[Instance | Path] | Instance | Path | None = None,
    names: Iterable[Any] | None = None,
    groups: Iterable[Any] | None = None,
    prizes: Iterable[Any] | None = None,
    **rules: Unpack[Rules],
) -> list[Replay]:
    """Judges a route for each of many instances, and returns the results in the same order.

    routes: what `score` takes, one for each instance. An array has a route in each row.
    points, latlon, matrix, instances, names, groups, prizes, rules: as for `tours`. If
        `instances` is one file or Instance and not a list, all routes are of that one.
    """
    listed = each("routes", routes)
    is_one = instances is not None and not is_list(instances)
    batch = [instances] if is_one else instances
    sources = {"points": points, "latlon": latlon, "matrix": matrix, "instances": batch}
    made = instances_of(sources, {"names": names, "groups": groups, "prizes": prizes}, rules)
    made *= len(listed) if is_one else 1
    replays = []
    for index, route in enumerate(each("routes", listed, len(made))):
        with numbered(index):
            replays.append(score(made[index], route))
    return replays


def verify(
    instance: Instance | Path,
    proof: Proof | Path,
    route: Route | None = None,
    **rules: Unpack[Rules],
) -> Verification:
    """Checks a proof or a proof file, in integers and without the solver.

    With a route, in any form that `score` takes, it also says whether that is optimal.
    Raises ProofError unless the proof shows its claim for this very instance and its rules.
    """
    instance = instance_of(instance, rules)
    if proof is None:
        raise TypeError("there is no proof; ask for one with proof=True")
    proof = proof if isinstance(proof, Proof) else Proof.open(existing(proof))
    text = None if route is None else instance._spell(route)
    fields = json.loads(_native.verify(instance._native, proof, text))
    replay = fields.pop("replay")
    return Verification(**fields, replay=replay and Replay(**replay))
