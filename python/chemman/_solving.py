"""Solving a file, one set of places, or many."""

from __future__ import annotations

import operator
import os
from typing import TYPE_CHECKING, Any

from . import _native
from ._batches import each, instances_of, numbered
from ._instance import Instance, Rules, instance_of, pop_rules
from ._plugins import Plugin, adapters
from ._results import Progress, Solution
from ._warnings import warn

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping

    from numpy.typing import ArrayLike
    from typing_extensions import Unpack

    from ._instance import Path, Route


class Options(Rules, total=False):
    """The keywords that `solve`, `tour` and `tours` share. `solve` explains them."""

    method: str | None
    time_limit: float | None
    gap: float | None
    node_limit: int | None
    threads: int | None
    seed: int | None
    proof: bool
    settings: dict[str, Any] | None
    plugins: Iterable[Plugin] | None


class RunOptions(Options, total=False):
    """Those, and the ones that apply to a single run."""

    start: Route | None
    checkpoint: Path | None
    checkpoint_interval: float | None


def solve(
    instance: Instance | Path,
    *,
    progress: Callable[[Progress], object] | None = None,
    **options: Unpack[RunOptions],
) -> Solution:
    """Finds the best route of a file or an Instance, and a bound that shows how good it is.

    no_return, first, last, revisit, climb, columns, no_leg, one_way: as for `Instance`.
    progress: called on this thread whenever the score or the bound improves. If it raises
        StopIteration, the run ends and returns the best route so far.
    method: a name that `chemman solve --help` lists. The default is exact.
    time_limit: seconds, after which the best route so far and a true bound are returned.
    gap: end once |score - bound| / |score| is at most this.
    node_limit: end after this many nodes of the search tree.
    threads: the default and the most is all cores. One thread gives repeatable results.
    seed: of all random choices. The default is 0.
    proof: whether the solution gets a proof of its bound.
    settings: those of `--set`, such as {"cuts.comb": False}.
    plugins: your own separators, constraints, branchers and heuristics: see `chemman.plugin`.
    start: a valid route, in any form that `score` takes. The result is never worse.
    checkpoint: a file that the search is saved to, and resumed from if it exists.
    checkpoint_interval: the seconds between savings. The default is 60.

    Ctrl-C raises KeyboardInterrupt, whose attribute `result` has the best solution so far.
    Bad input raises ValueError, and a file that cannot be read or written OSError.
    """
    opened = instance_of(instance, pop_rules(options))
    start = options.get("start")
    native = native_options(options, start=None if start is None else opened._spell(start))
    warn_of_percent(options.get("gap"))
    result: Solution | None = None

    def keep(_index: int, solution: _native.Solution) -> None:
        nonlocal result
        result = Solution._of(opened, solution)

    tell = None if progress is None else lambda *step: progress(Progress(*step))
    try:
        _native.solve([(opened._native, native)], 1, keep, tell, None)
    except (KeyboardInterrupt, OSError, StopIteration) as error:
        if not isinstance(error, StopIteration) or result is None:
            vars(error)["result"] = result
            raise
    assert result is not None
    warn(result._run_warnings(), result)
    return result


def tour(
    points: ArrayLike | None = None,
    *,
    latlon: ArrayLike | None = None,
    matrix: ArrayLike | None = None,
    names: Iterable[object] | None = None,
    groups: Iterable[object] | None = None,
    prizes: Iterable[float | None] | None = None,
    progress: Callable[[Progress], object] | None = None,
    **options: Unpack[RunOptions],
) -> Solution:
    """Finds the shortest tour or path through places: see `order`, `length` and `length_bound`.

    Give one of these, as an array or as lists, or as a data frame that is read like its `to_csv`:

    points: n rows of x and y.
    latlon: n rows of latitude and longitude in degrees. Lengths are great circles in kilometres.
    matrix: n by n, where row i holds the legs from place i. `inf` or a masked cell means no leg.
        The diagonal is ignored.

    names: one for each place, for pictures, files, `first` and `last`.
    groups: one for each place. The route visits one place of each group, and None means no group.
    prizes: what leaving each place out costs, or None if it must be visited.
    no_return: ask for an open path.
    first: the index or name of the place at which the route begins.
    last: that of the place at which it ends, which implies `no_return`.
    revisit: let the route pass a place again, as on a road network.
    progress, options: as for `solve`, such as `time_limit`, `threads` and `proof`.

    Raises ValueError with the cause for NaN, a wrong shape or any other bad input.
    """
    rules = pop_rules(options)
    instance = Instance.places(
        points, latlon=latlon, matrix=matrix, names=names, groups=groups, prizes=prizes, **rules
    )
    return solve(instance, progress=progress, **options)


def tours(
    points: Iterable[ArrayLike] | None = None,
    *,
    latlon: Iterable[ArrayLike] | None = None,
    matrix: Iterable[ArrayLike] | None = None,
    instances: Iterable[Instance | Path] | None = None,
    names: Iterable[Any] | None = None,
    groups: Iterable[Any] | None = None,
    prizes: Iterable[Any] | None = None,
    start: Iterable[Route | None] | None = None,
    checkpoint: Iterable[Path | None] | None = None,
    checkpoint_interval: float | None = None,
    progress: Callable[[int, Solution], object] | None = None,
    **options: Unpack[Options],
) -> list[Solution]:
    """Solves many instances, each on one thread, and returns their solutions in the same order.

    Give one of these. The instances may differ in size, and all are checked before any is solved.

    points, latlon, matrix: what `tour` takes, with one more axis in front, or a list of those.
    instances: files or Instances, which may have groups, prizes and rules of their own.

    names, groups, prizes: one list for all instances, or a list for each.
    start, checkpoint: a route or a file for each instance, or None for one that has none.
    no_return, first, last, revisit: as for `tour`, for every instance.
    progress: called on this thread with the index and the solution of each instance as it ends.
    threads: how many are solved at a time, by default and at most all cores. It changes no result.
    options: as for `solve`. The limits apply to each instance.

    Ctrl-C raises KeyboardInterrupt, whose attribute `result` has the list so far, with None for
    each instance that was not begun.
    """
    sources = {"points": points, "latlon": latlon, "matrix": matrix, "instances": instances}
    columns = {"names": names, "groups": groups, "prizes": prizes}
    rules = pop_rules(options)
    plugins = adapters(options.pop("plugins", None))
    # This checks `threads`, which the runs do not get.
    native_options(options)
    warn_of_percent(options.get("gap"))
    made = instances_of(sources, columns, rules)
    starts, files = each("start", start, len(made)), each("checkpoint", checkpoint, len(made))
    paths = [os.path.realpath(file) for file in files if file is not None]
    if len(set(paths)) < len(paths):
        raise ValueError("checkpoint: each instance needs a file of its own")
    jobs = []
    for index, (instance, route, file) in enumerate(zip(made, starts, files, strict=True)):
        with numbered(index):
            own = {
                "start": None if route is None else instance._spell(route),
                "checkpoint": file,
                "checkpoint_interval": checkpoint_interval,
            }
        jobs.append((instance._native, native_options(options, threads=1, plugins=plugins, **own)))
    results: list[Any] = [None] * len(made)

    def keep(index: int, solution: _native.Solution) -> None:
        results[index] = Solution._of(made[index], solution)

    tell = None if progress is None else lambda index: progress(index, results[index])
    workers = operator.index(options.get("threads") or 0)
    try:
        _native.solve(jobs, workers, keep, None, tell)
    except (KeyboardInterrupt, OSError) as error:
        vars(error)["result"] = results
        raise
    for index, result in enumerate(results):
        warn((f"instance {index}: {warning}" for warning in result._run_warnings()), results)
    return results


def native_options(options: Mapping[str, Any], **overrides: object) -> _native.Options:
    return _native.Options({**options, "plugins": adapters(options.get("plugins")), **overrides})


def warn_of_percent(gap: float | None) -> None:
    if gap is not None and gap >= 1:
        warn([f"gap={gap:g} means {100 * gap:g}%; for {gap:g}% give {gap / 100:g}"])
