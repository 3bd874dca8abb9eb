"""Shortest tours, paths and Chem-Man routes, with proofs that none is shorter.

>>> import chemman
>>> result = chemman.tour(points=[[0, 0], [3, 4], [3, 0], [0, 4]])
>>> result.status, result.length
('optimal', 14.0)

`tour` takes points or a matrix, `tours` many of them, and `solve` a file or an `Instance`.
`score` judges a route, `scores` many, and `verify` checks a proof. `bound` and `relaxation`
give bounds and the root's LP, and `chemman.plugin` opens the solver to your own ideas.
"""

from . import plugin
from ._bounds import Ladder, Relaxation, bound, relaxation
from ._checking import score, scores, verify
from ._instance import Instance
from ._native import VERSION, Proof, ProofError
from ._results import Progress, Replay, Solution, Verification
from ._solving import Options, solve, tour, tours
from ._warnings import ChemmanWarning

__version__ = VERSION
__all__ = [
    "ChemmanWarning",
    "Instance",
    "Ladder",
    "Options",
    "Progress",
    "Proof",
    "ProofError",
    "Relaxation",
    "Replay",
    "Solution",
    "Verification",
    "bound",
    "plugin",
    "relaxation",
    "score",
    "scores",
    "solve",
    "tour",
    "tours",
    "verify",
]
