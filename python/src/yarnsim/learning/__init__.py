"""A Gymnasium environment, which needs the extra `gym`. The manual is docs/learning.md."""

from .agent import Agent, AgentPolicy
from .choices import Controls, Mask
from .environment import ClusterEnv
from .observation import CLUSTER_FEATURES, ORACLE_FEATURES, REQUEST_FEATURES, Observation

__all__ = [
    "CLUSTER_FEATURES",
    "ORACLE_FEATURES",
    "REQUEST_FEATURES",
    "Agent",
    "AgentPolicy",
    "ClusterEnv",
    "Controls",
    "Mask",
    "Observation",
]
