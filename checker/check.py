#!/usr/bin/env python3
"""Checks a proof, in format 1, that no route of a Chem-Man maze scores below a bound.

It shares no code with chemman, and follows docs/formats/proofs.md and docs/games/chemman.md.
It does not check format 2, or other games. Exit status: 0 if the proof holds and the route is
valid, 1 if either is rejected, 2 if there is no verdict.
"""

from __future__ import annotations

import argparse
import codecs
import hashlib
import json
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

UNIT = 2**24  # Multipliers count in 1 / UNIT of a cost.
HEADINGS = {"N": (0, -1), "E": (1, 0), "S": (0, 1), "W": (-1, 0)}

State = tuple[int, int, str]  # Column, row and heading.
Legs = dict[tuple[int, int], int]  # The cost from a departure to an arrival.
Count = Callable[[int, int], int]  # A number for the leg or pass between two ends.


class Rejected(Exception):
    """The proof or the route is wrong."""


class NoVerdict(Exception):
    """The input is not something that this program can judge."""


def require(condition: object, fault: str) -> None:
    if not condition:
        raise Rejected(fault)


# The game


def read_text(path: Path) -> str:
    data = path.read_bytes()
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data.decode("utf-16" if wide else "utf-8-sig", errors="replace")


def read_rows(path: Path) -> list[str]:
    lines = enumerate(re.split(r"\r\n|\r|\n", read_text(path).lower()), 1)
    rows = {number: line.strip(" \t") for number, line in lines if line.strip(" \t")}
    first = min(rows, default=1)
    size = re.fullmatch(r"([0-9]{1,9})[ \t]+([0-9]{1,9})", rows.get(first, ""))
    if size:
        del rows[first]
    width = len(next(iter(rows.values()), ""))
    for number, row in rows.items():
        if odd := re.search(r"[^.#cs]", row):
            raise NoVerdict(f"{path}:{number}: {odd[0]!r} is not a tile of a maze")
        if len(row) != width:
            raise NoVerdict(f"{path}:{number}: the row has {len(row)} tiles, not {width}")
    if size and (int(size[1]), int(size[2])) != (width, len(rows)):
        raise NoVerdict(f"{path}:{first}: the maze is {width} wide and {len(rows)} high")
    if (starts := "".join(rows.values()).count("s")) != 1:
        raise NoVerdict(f"{path}: a maze has one start, and this has {starts}")
    return list(rows.values())


class Maze:
    def __init__(self, rows: list[str], climb: int) -> None:
        self.climb = climb
        self.tiles = {(x, y): tile for y, row in enumerate(rows) for x, tile in enumerate(row)}
        self.coins = [place for place, tile in self.tiles.items() if tile == "c"]
        self.start = next((x, y, "N") for (x, y), tile in self.tiles.items() if tile == "s")
        self.stops = 1 + len(self.coins)
        price = [] if climb == 8 else [f"climb {climb}"]
        text = "\n".join(["chemman", f"{len(rows[0])} {len(rows)}", *rows, *price, ""])
        self.hash = hashlib.sha256(text.encode()).hexdigest()

    def moves(self, state: State) -> dict[str, tuple[State, int]]:
        """The rules: each legal move's letter, the state after it and its cost."""
        x, y, heading = state
        legal = {turn: ((x, y, turn), 1) for turn in HEADINGS}
        ahead = (x + HEADINGS[heading][0], y + HEADINGS[heading][1])
        if ahead in self.tiles:
            on_wall, to_wall = self.tiles[x, y] == "#", self.tiles[ahead] == "#"
            letter = "F" if on_wall == to_wall else "U" if to_wall else "D"
            legal[letter] = ((*ahead, heading), 1 if letter == "F" else self.climb)
        return legal

    def score(self, route: str) -> int:
        state, score, left = self.start, 0, set(self.coins)
        for number, letter in enumerate(route, 1):
            require(letter in self.moves(state), f"move {number}, {letter}, is illegal")
            state, cost = self.moves(state)[letter]
            score += cost
            left.discard(state[:2])
        require(not left, f"the route misses {len(left)} of the coins")
        return score


# Stops, ends and legs


def arrivals(stop: int) -> range:
    return range(8 * stop - 6, 8 * stop - 2) if stop else range(0, 1)


def departures(stop: int) -> range:
    return range(8 * stop - 2, 8 * stop + 2) if stop else range(1, 2)


def ends_of(stop: int) -> set[int]:
    return {*arrivals(stop), *departures(stop)}


def stop_of(end: int) -> int:
    return (end + 6) // 8


def passes(stops: range) -> Iterator[tuple[int, int, bool]]:
    """The arrival and departure of each pass of these stops, and whether it is a switch."""
    for stop in stops:
        for (i, a), (j, d) in product(enumerate(arrivals(stop)), enumerate(departures(stop))):
            yield a, d, i != j


def distances(graph: list[list[tuple[int, int]]], source: int) -> list[int]:
    """Dijkstra's algorithm, with a bucket of states for each distance."""
    best = [2**62] * len(graph)
    best[source] = 0
    buckets = defaultdict(list, {0: [source]})
    while buckets:
        distance = min(buckets)
        for state in buckets.pop(distance):
            if best[state] == distance:
                for after, cost in graph[state]:
                    if distance + cost < best[after]:
                        best[after] = distance + cost
                        buckets[distance + cost].append(after)
    return best


def find_legs(maze: Maze) -> Legs:
    states = [(x, y, heading) for x, y in maze.tiles for heading in HEADINGS]
    index = {state: number for number, state in enumerate(states)}
    graph = [[(index[to], cost) for to, cost in maze.moves(s).values() if to != s] for s in states]
    ports = [[index[maze.start]]] + [[index[x, y, h] for h in HEADINGS] for x, y in maze.coins]
    legs: Legs = {}
    for stop in range(maze.stops):
        found = {d: distances(graph, port) for d, port in zip(departures(stop), ports[stop])}
        if stop or not maze.coins:
            legs.update({(d, 0): 0 for d in found})
        for other in range(1, maze.stops):
            if other != stop:
                targets = list(zip(arrivals(other), ports[other]))
                legs.update(kept({(d, a): found[d][port] for d in found for a, port in targets}))
    return legs


def kept(legs: Legs) -> Legs:
    """Those of the legs from one stop to another that are not left out."""
    return {
        (d, a): cost
        for (d, a), cost in legs.items()
        if not any(c < cost and c + (d != e) + (a != b) <= cost for (e, b), c in legs.items())
    }


# The shapes of JSON values


def parse(line: bytes) -> Any:
    def distinct(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        require(len(dict(pairs)) == len(pairs), "a key is repeated")
        return dict(pairs)

    try:
        return json.loads(line.decode(), object_pairs_hook=distinct)
    except (ValueError, RecursionError) as error:
        raise Rejected(f"the line is not JSON: {getattr(error, 'msg', error)}") from None


def integer(value: Any, what: str, low: int, high: int) -> int:
    require(type(value) is int, f"{what} is not an integer")
    require(low <= value <= high, f"{what} is {value}, and must be from {low} to {high}")
    return int(value)


def items(value: Any, what: str, length: int | None = None) -> list[Any]:
    require(type(value) is list, f"{what} is not a list")
    require(length in (None, len(value)), f"{what} has {len(value)} entries, not {length}")
    return list(value)


def pairs(value: Any, what: str) -> list[list[Any]]:
    return [items(pair, f"an entry of {what}", 2) for pair in items(value, what)]


def fields(value: Any, required: str, optional: str = "") -> list[Any]:
    """An object's values, in the order of these keys. One that is left out is an empty list."""
    keys = required.split() + optional.split()
    if type(value) is list and len(value) <= len(keys):
        value = dict(zip(keys, value))
    require(type(value) is dict, f"expected an object with the keys {', '.join(keys)}")
    for key in value:
        require(key in keys, f"the key {key!r} is unknown")
    for key in required.split():
        require(key in value, f"the key {key!r} is missing")
    return [value.get(key, []) for key in keys]


def variant(value: Any, *kinds: str) -> tuple[str, Any]:
    known = type(value) is dict and len(value) == 1 and next(iter(value)) in kinds
    require(known, f"expected an object with one key, which is one of {', '.join(kinds)}")
    [(kind, body)] = value.items()
    return kind, body


# Rows


class Row(NamedTuple):
    """The sum of leg(departure, arrival) x(leg) and switches[stop] switch(stop) >= right."""

    leg: Count
    switches: dict[int, int]
    right: int


def crosses(ends: set[int], one: int, other: int) -> bool:
    return (one in ends) != (other in ends)


def joins(first: set[int], second: set[int], one: int, other: int) -> bool:
    return (one in first and other in second) or (one in second and other in first)


class Rows:
    """Turns cuts and branches into rows, once their conditions are seen to hold."""

    def __init__(self, stops: int) -> None:
        self.stops = range(stops)

    def stop(self, value: Any) -> int:
        return integer(value, "a stop", 0, self.stops[-1])

    def end(self, value: Any) -> int:
        return integer(value, "an end", 0, departures(self.stops[-1])[-1])

    def rising(self, value: Any, what: str) -> list[int]:
        stops = [self.stop(stop) for stop in items(value, what)]
        require(stops == sorted(set(stops)), f"{what} are not in strictly rising order")
        return stops

    def ends(self, value: Any) -> set[int]:
        stops, ends = fields(value, "", "stops ends")
        whole = {end for stop in self.rising(stops, "stops") for end in ends_of(stop)}
        return whole | {self.end(end) for end in items(ends, "ends")}

    def with_fees(self, fees: Any, leg: Count, through: Count, right: int) -> Row:
        def fee(value: Any) -> int:
            return integer(value, "a fee", -(2**31), 2**31 - 1)

        switches, ends = fields(fees, "", "switches ends")
        at_stop = {self.stop(stop): fee(value) for stop, value in pairs(switches, "switches")}
        at_end = {self.end(end): fee(value) for end, value in pairs(ends, "ends")}
        for a, d, switch in passes(self.stops):
            paid = at_end.get(a, 0) + at_end.get(d, 0) + switch * at_stop.get(stop_of(a), 0)
            require(through(a, d) <= paid, f"the fees do not cover the pass from end {a} to {d}")
        return Row(lambda d, a: leg(d, a) + at_end.get(d, 0) + at_end.get(a, 0), at_stop, right)

    def subtour(self, body: Any) -> Row:
        members, inside, outside, fees = fields(body, "set inside outside", "fees")
        ends = self.ends(members)
        require(ends_of(self.stop(inside)) <= ends, "an end of `inside` is not in the set")
        require(not ends_of(self.stop(outside)) & ends, "an end of `outside` is in the set")

        def count(one: int, other: int) -> int:
            return crosses(ends, one, other)

        return self.with_fees(fees, count, count, 2)

    def switch(self, body: Any) -> Row:
        members, stop = fields(body, "set stop")
        ends = self.ends(members)
        for a, d in zip(arrivals(self.stop(stop)), departures(stop)):
            require(a in ends or d in ends, f"the straight pass from end {a} misses the set")
        return Row(lambda d, a: (d in ends) + (a in ends), {stop: 1}, 1)

    def tooth(self, halves: list[Any]) -> tuple[set[int], set[int], set[int]]:
        first, second = map(self.ends, halves)
        union = first | second
        require(not first & second, "the halves of a tooth share an end")
        require(all(fields(h, "", "stops ends")[0] for h in halves), "a half lists no stop")
        require(any(not ends_of(s) & union for s in self.stops), "no stop is outside a tooth")
        return first, second, union

    def comb(self, body: Any) -> Row:
        members, halves, split, fees = fields(body, "handle teeth splits", "fees")
        handle, splits = self.ends(members), set(self.rising(split, "splits"))
        teeth = [self.tooth(pair) for pair in pairs(halves, "teeth")]
        require(len(teeth) <= 64, "the comb has more than 64 teeth")
        require((len(teeth) + len(splits)) % 2, "the number of teeth and splits is even")

        def count(one: int, other: int, flipped: bool = False) -> int:
            t = sum(crosses(union, one, other) for _, _, union in teeth)
            b = sum(joins(first, second, one, other) for first, second, _ in teeth)
            h = crosses(handle, one, other) != flipped
            return t + b + (h + b) % 2

        def through(a: int, d: int) -> int:
            return count(a, d, flipped=stop_of(a) in splits)

        return self.with_fees(fees, count, through, 3 * len(teeth) + 1)

    def cut(self, value: Any) -> Row:
        kind, body = variant(value, "subtour", "switch", "comb")
        return {"subtour": self.subtour, "switch": self.switch, "comb": self.comb}[kind](body)

    def branch(self, value: Any) -> tuple[Row, Row]:
        """The rows of the lower and the upper child."""
        kind, body = variant(value, "between", "crossings")
        if kind == "between":
            one, two = map(self.ends, items(body, "between", 2))
            require(not one & two, "the sets of the branch share an end")
            lower = Row(lambda d, a: -joins(one, two, d, a), {}, 0)
            return lower, Row(lambda d, a: joins(one, two, d, a), {}, 1)
        members, at_most = fields(body, "set at_most")
        ends = self.ends(members)
        require(integer(at_most, "at_most", 0, 2**32 - 1) % 2 == 0, "at_most is odd")
        for a, d, _ in passes(self.stops):
            require(not crosses(ends, a, d), f"the pass from end {a} to {d} crosses the set")
        lower = Row(lambda d, a: -crosses(ends, d, a), {}, -at_most)
        return lower, Row(lambda d, a: crosses(ends, d, a), {}, at_most + 2)


# The proof


def price(body: Any, stops: int, cuts: list[Row], path: list[Row], live: Legs) -> tuple[int, Legs]:
    """V, and the reduced cost of each live leg."""

    def multiplier(value: Any, signed: bool = True) -> int:
        y = integer(value, "a multiplier", -(2**127), 2**127 - 1)
        require(signed or y >= 0, "the multiplier of a cut or a branch is negative")
        return y

    def degrees(value: Any, what: str) -> list[int]:
        return [0] * stops if value == [] else [multiplier(y) for y in items(value, what, stops)]

    enter, leave, of_cuts, of_branches = fields(body, "", "enter leave cuts branches")
    enter, leave = degrees(enter, "enter"), degrees(leave, "leave")
    totals: dict[int, int] = defaultdict(int)
    for number, y in pairs(of_cuts, "cuts"):
        require(type(number) is int and 0 <= number < len(cuts), f"cut {number} is not defined")
        totals[number] += multiplier(y, signed=False)
    rows = [(cuts[number], y) for number, y in totals.items()]
    for row, y in zip(path, items(of_branches, "branches", len(path))):
        rows.append((row, multiplier(y, signed=False)))

    value = sum(enter) + sum(leave) + sum(y * row.right for row, y in rows)
    for coin in range(1, stops):
        value += min(UNIT - sum(y * row.switches.get(coin, 0) for row, y in rows), 0)
    reduced: Legs = {}
    least: dict[tuple[int, ...], int] = defaultdict(int)
    for (d, a), cost in live.items():
        taken = leave[stop_of(d)] + enter[stop_of(a)] + sum(y * row.leg(d, a) for row, y in rows)
        reduced[d, a] = UNIT * cost - taken
        pair = (stop_of(d), stop_of(a))
        group = tuple(sorted(pair)) if stops > 2 else pair
        least[group] = min(least[group], reduced[d, a])
    return value + sum(least.values()), reduced


def read_header(header: Any, maze: Maze) -> int:
    require(type(header) is dict and header.get("format") == "chemman-proof", "this is no proof")
    if integer(header.get("version"), "the version", 1, 3) > 1:
        raise NoVerdict("this program checks only format 1; `chemman verify` does")
    require(header.get("game") == "chemman", "the proof is not for the game chemman")
    climb = integer(header.get("climb", 8), "the climb price", 1, 1000)
    require(climb == maze.climb, f"the proof is for --climb {climb}")
    require(header.get("instance") == maze.hash, "the proof is for another maze")
    return integer(header.get("bound"), "the bound", -(2**60), 2**60)


def check_steps(steps: Iterator[Any], stops: int, legs: Legs, bound: int) -> None:
    ceiling = (bound - 1) * UNIT  # C
    rows = Rows(stops)
    cuts: list[Row] = []
    # The unfinished nodes, with the current one last: the branch rows above it, and its live legs.
    nodes: list[tuple[list[Row], Legs]] = [([], legs)]
    while nodes:
        step = next(steps, "end")
        require(step != "end", "the proof ends before its tree is complete")
        kind, body = variant(step, "cut", "reduce", "branch", "leaf")
        if kind == "cut":
            cuts.append(rows.cut(body))
            continue
        path, live = nodes.pop()
        if kind == "branch":
            lower, upper = rows.branch(body)
            nodes += [([*path, upper], live), ([*path, lower], live)]
            continue
        value, r = price(body, stops, cuts, path, live)
        if kind == "reduce":
            live = {leg: cost for leg, cost in live.items() if value + max(r[leg], 0) <= ceiling}
            nodes.append((path, live))
        else:
            require(value > ceiling, f"the leaf has V = {value}, which is not above C = {ceiling}")
    require(next(steps, None) == "end", 'the tree is complete, so "end" must come next')
    require(not any(True for _ in steps), 'there is more after "end"')


def check_proof(path: Path, maze: Maze) -> int:
    """The bound that the proof shows."""
    number = 1

    def values() -> Iterator[Any]:
        nonlocal number
        for at, line in enumerate(path.read_bytes().removeprefix(codecs.BOM_UTF8).split(b"\n"), 1):
            if line.strip():
                number = at
                yield parse(line)

    lines = values()
    try:
        bound = read_header(next(lines, None), maze)
        check_steps(lines, maze.stops, find_legs(maze), bound)
    except (Rejected, NoVerdict) as error:
        raise type(error)(f"{path}:{number}: {error}") from None
    return bound


def score_route(path: Path, maze: Maze) -> int:
    route = "".join(read_text(path).split())
    if odd := re.search(r"[^NESWFUDneswfud]", route):
        raise NoVerdict(f"{path}: move {odd.start() + 1}, {odd[0]!r}, is not a move of the game")
    try:
        return maze.score(route.upper())
    except Rejected as error:
        raise Rejected(f"{path}: {error}") from None


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("maze", type=Path)
    parser.add_argument("proof", type=Path)
    parser.add_argument("--route", type=Path, help="replay this route, and compare its score")
    parser.add_argument("--climb", type=int, default=8, metavar="N", help="the cost of U and D (8)")
    options = parser.parse_args(arguments)
    if not 1 <= options.climb <= 1000:
        parser.error("--climb must be from 1 to 1000")
    try:
        maze = Maze(read_rows(options.maze), options.climb)
        score = score_route(options.route, maze) if options.route else None
        bound = check_proof(options.proof, maze)
    except Rejected as error:
        print(f"rejected: {error}", file=sys.stderr)
        return 1
    except (NoVerdict, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    print(f"verified: no route scores below {bound}")
    if score is not None:
        print(f"{'optimal' if score == bound else 'valid'}: the route scores {score}")
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
