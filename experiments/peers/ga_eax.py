"""Finds a tour with one run of Nagata's GA-EAX, whose executable the variable GA_EAX names."""

import re

from executable import PROBLEM, TOUR, session

POPULATION, CHILDREN = 100, 30


def main() -> None:
    with session("ga_eax", __doc__) as run:
        # It crashes unless each colon of the header stands between spaces.
        problem = run.folder / PROBLEM
        problem.write_bytes(re.sub(rb"(?m)^(\w+) *: *", rb"\1 : ", problem.read_bytes()))
        ending = run.execute("1", TOUR, str(POPULATION), str(CHILDREN), PROBLEM)
        # The number of nodes and the length come first.
        run.report([node - 1 for node in run.tour_file(ending, f"{TOUR}_BestSol")[2:]])


if __name__ == "__main__":
    main()
