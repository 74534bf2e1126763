"""Makes a scheduler of an agent."""

from collections.abc import Callable
from typing import SupportsIndex, TypeAlias

from ..cluster import Cluster
from ..policy import Policy
from .choices import Choices, Controls, Mask
from .observation import Observation

Agent: TypeAlias = Callable[[Observation, Mask], SupportsIndex]


class AgentPolicy(Policy):
    """Asks an agent what the environment would ask it. `controls` are those that it was trained with."""

    def __init__(self, agent: Agent, controls: Controls | None = None, *, name: str = "agent") -> None:
        self._agent, self._controls = agent, controls or Controls()
        self.name, self.oracle = name, self._controls.oracle

    def start(self, cluster: Cluster) -> None:
        self._choices = Choices(cluster, self._controls)

    def decide(self, cluster: Cluster) -> None:
        choices = self._choices
        while choices.advance():
            choices.take(self._agent(choices.observe(), choices.mask()))
