"""Many instances in one call, each with its own share of the arguments."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from typing import TYPE_CHECKING, Any

from ._arrays import only_one
from ._instance import Instance, instance_of

if TYPE_CHECKING:
    from collections.abc import Mapping

    from ._instance import Rules


@contextmanager
def numbered(index: int) -> Iterator[None]:
    """Makes an error say which instance it is about."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"instance {index}: {error}") from None


def is_list(value: object) -> bool:
    is_one = isinstance(value, str | bytes | PathLike) or getattr(value, "ndim", None) == 0
    return isinstance(value, Iterable) and not is_one


def each(keyword: str, values: Any, count: int | None = None) -> list[Any]:
    """One item for each instance. If `count` says how many there are, None stands for all."""
    if values is None and count is not None:
        return [None] * count
    if not is_list(values):
        one = "string" if isinstance(values, str) else type(values).__name__
        raise ValueError(f"{keyword} must have one item for each instance, not be one {one}")
    items = list(values)
    if count is not None and len(items) != count:
        raise ValueError(f"{keyword} has {len(items)} items for {count} instances")
    return items


def shared_or_each(keyword: str, values: Any, count: int) -> list[Any]:
    """For what has an item for each place: one list for all instances, or a list for each."""
    items = each(keyword, values)
    # A tuple may as well be one place's label.
    if any(is_list(it) and (len(items) == count or not isinstance(it, tuple)) for it in items):
        return each(keyword, items, count)
    # A series keeps its index, and an iterator is used up by now.
    return [items if isinstance(values, Iterator) else values] * count


def instances_of(
    sources: Mapping[str, Any], columns: Mapping[str, Any], rules: Rules
) -> list[Instance]:
    """`sources` has `points`, `latlon`, `matrix` and `instances`, of which one is given.

    `columns` has `names`, `groups` and `prizes`.
    """
    kind, batch = only_one(**sources)
    items = each(kind, batch)
    given = {key: values for key, values in columns.items() if values is not None}
    if kind == "instances" and given:
        raise ValueError(f"{', '.join(given)}: files and Instances have their own")
    dealt = {key: shared_or_each(key, values, len(items)) for key, values in given.items()}
    made = []
    for index, item in enumerate(items):
        with numbered(index):
            if kind == "instances":
                made.append(instance_of(item, rules))
            else:
                own = {key: values[index] for key, values in dealt.items()}
                made.append(Instance.places(**{kind: item}, **own, **rules))
    return made
