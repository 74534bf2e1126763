"""Simulate a Hadoop YARN cluster, with DataFrames in and out. The manual is docs/python.md."""

# A policy's program imports this package once for each run, so no module imports pandas or pyarrow at its top.
from importlib.util import find_spec

from .cluster import Cluster
from .commands import compare, explain, generate, run, sweep
from .errors import UsageError, YarnsimError, YarnsimWarning
from .policy import Policy
from .records import MEMORY, VCORES, Container, Job, Node, Request, Stage
from .results import Comparison, Explanation, Result, Run, Sweep, load

__all__ = [
    "MEMORY",
    "VCORES",
    "Cluster",
    "Comparison",
    "Container",
    "Explanation",
    "Job",
    "Node",
    "Policy",
    "Request",
    "Result",
    "Run",
    "Stage",
    "Sweep",
    "UsageError",
    "YarnsimError",
    "YarnsimWarning",
    "compare",
    "explain",
    "generate",
    "load",
    "run",
    "sweep",
]

if find_spec("gymnasium"):  # It is an extra.
    import gymnasium

    gymnasium.register("yarnsim/Cluster-v0", entry_point="yarnsim.learning:ClusterEnv")
