"""Finds a tour with one run of LKH 2, whose executable the variable LKH names."""

import re

from executable import PROBLEM, TOUR, fail, session
from peer import say, seconds_left


def main() -> None:
    with session("lkh", __doc__) as run:
        problem = (run.folder / PROBLEM).read_text(errors="replace")
        # Its default candidates take long to find among many points.
        candidates = "DELAUNAY" if re.search(r"\bEUC_2D\b", problem) else "ALPHA"
        (run.folder / "parameters").write_text(
            f"PROBLEM_FILE = {PROBLEM}\nOUTPUT_TOUR_FILE = {TOUR}\nRUNS = 1\n"
            f"SEED = {run.seed}\nCANDIDATE_SET_TYPE = {candidates}\n"
        )
        # Its own time limit leaves out the ascent, but it saves each better tour at once.
        ending = run.execute("parameters", limit=seconds_left(run.args.time_limit))
        saved = run.folder / TOUR
        text = saved.read_text() if saved.exists() else ""
        tour = re.search(r"TOUR_SECTION\s+([\d\s]+)-1", text)
        if tour is not None:
            run.report([int(node) - 1 for node in tour[1].split()])
        if ending.status is None:
            say("timeout")
        elif tour is None:
            fail(ending)


if __name__ == "__main__":
    main()
