"""Runs a TSP solver that the user supplies, on a TSPLIB file or on the export of any other."""

import argparse
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple, NoReturn

from peer import USUAL_CLIMB, parser_for, say

PROBLEM, TOUR = "problem.tsp", "tour"
LAST_LINES = 5


class Ending(NamedTuple):
    log: str
    # None if the wrapper's own limit ended the solver.
    status: int | None
    seconds: float


class Session:
    """One run of the solver, in a folder of its own."""

    def __init__(self, program: str, args: argparse.Namespace, folder: Path) -> None:
        self.program, self.args, self.folder = program, args, folder
        # A positive C int, so that no seed can mean "none".
        self.seed = args.seed % (2**31 - 1) + 1
        self.is_export = args.instance.suffix.lower() != ".tsp"
        if self.is_export:
            self.chemman("export", "--out", folder / PROBLEM)
        else:
            shutil.copyfile(args.instance, folder / PROBLEM)

    def chemman(self, command: str, *words: str | Path) -> Any:
        climb = [f"--climb={self.args.climb}"] if self.args.climb != USUAL_CLIMB else []
        line = [self.args.chemman, command, self.args.instance, *words, *climb, "--json"]
        done = subprocess.run(line, stdout=subprocess.PIPE)
        if done.returncode != 0:
            sys.exit(f"chemman {command} failed")
        return json.loads(done.stdout)

    def execute(self, *words: str, limit: float | None = None) -> Ending:
        """Reports the time of the solver's process alone, also if a limit ends it."""
        started = time.perf_counter()
        status: int | None = None
        log = b""
        try:
            with suppress(subprocess.TimeoutExpired):
                done = subprocess.run(
                    [self.program, *words],
                    cwd=self.folder,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT,
                    timeout=limit,
                )
                status, log = done.returncode, done.stdout
        finally:
            seconds = time.perf_counter() - started
            say("seconds", seconds)
        return Ending(log.decode(errors="replace"), status, seconds)

    def solve(self, *flags: str) -> Ending:
        """Runs a program that takes its arguments as Concorde does."""
        return self.execute("-s", str(self.seed), *flags, "-o", TOUR, PROBLEM)

    def tour_file(self, ending: Ending, name: str = TOUR) -> list[int]:
        """The numbers that the solver saved."""
        if not (self.folder / name).exists():
            fail(ending)
        return [int(word) for word in (self.folder / name).read_text().split()]

    def report(self, tour: list[int]) -> int | None:
        """Prints the route of a tour whose nodes count from 0. Gives its score, if imported."""
        if not self.is_export:
            say("route", " ".join(str(node + 1) for node in tour))
            return None
        saved = self.folder / "tour.sol"
        saved.write_text(f"{len(tour)}\n{' '.join(map(str, tour))}\n")
        imported = self.chemman("import", saved)
        say("route", imported["route"])
        return int(imported["score"])


def fail(ending: Ending) -> NoReturn:
    tail = "\n".join(ending.log.splitlines()[-LAST_LINES:])
    sys.exit(f"{tail}\nthe solver ended with status {ending.status} and no result")


def leave(_signal: int, _frame: FrameType | None) -> NoReturn:
    """Unwinds at the time limit, which ends the solver and removes its folder."""
    say("timeout")
    sys.exit(0)


@contextmanager
def session(name: str, about: str | None) -> Iterator[Session]:
    """The variable `name` in capitals holds the executable, or else it is on the PATH."""
    parser = parser_for(about)
    parser.add_argument("--chemman", default="chemman", help="for export and import")
    args = parser.parse_args()
    program = shutil.which(os.environ.get(name.upper(), name))
    if program is None:
        sys.exit(f"no {name} found; set {name.upper()} to the absolute path of its executable")
    signal.signal(signal.SIGTERM, leave)
    with tempfile.TemporaryDirectory(prefix=f"{name}-") as folder:
        yield Session(os.path.abspath(program), args, Path(folder))
