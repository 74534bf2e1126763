"""The Gymnasium environment."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, SupportsIndex

import gymnasium
from gymnasium import spaces

from ..cluster import Cluster
from ..commands import Trace
from ..errors import UsageError
from ..results import Run
from . import rewards
from .agent import Agent, AgentPolicy
from .choices import Choices, Controls, Mask
from .live_run import LiveRun
from .observation import BOUND, CLUSTER_FEATURES, Observation
from .workloads import Source, Workloads

# A reset without a seed draws from these, so the smaller seeds are left for workloads that training has not seen.
DRAWN_SEEDS = (1 << 30, 1 << 31)


class ClusterEnv(gymnasium.Env[Observation, SupportsIndex]):
    """An episode is one run, and a step chooses the request that gets room. Other keywords are flags of `run`."""

    def __init__(
        self,
        trace: Source = None,
        *,
        generate: Mapping[str, Any] | None = None,
        reward: str | Callable[[Cluster], float] = "duration",
        slots: int = Controls.slots,
        limits: Sequence[int | None] = Controls.limits,
        patience_ms: int = Controls.patience_ms,
        oracle: bool = Controls.oracle,
        render_mode: None = None,
        **options: Any,
    ) -> None:
        if render_mode is not None:  # Stable-Baselines3 tries one, and takes a TypeError for a no.
            raise TypeError("this environment has no render_mode; an episode's result has a report")
        if "scheduler" in options:
            raise UsageError("the agent is the scheduler; use yarnsim.compare to run another")
        rewards.open_account(reward)  # so that a wrong name fails now
        self.controls = Controls(slots, tuple(limits), patience_ms, oracle)
        self.action_space = spaces.Discrete(self.controls.actions)
        self.observation_space = spaces.Dict(  # type: ignore[assignment]
            cluster=spaces.Box(-BOUND, BOUND, (len(CLUSTER_FEATURES),)),
            requests=spaces.Box(-BOUND, BOUND, (slots, len(self.controls.features))),
        )
        self.result: Run | None = None
        """That of the last episode that was played to its end."""
        self._workloads = Workloads(trace, generate, options)
        self._reward = reward
        self._episode: _Episode | None = None
        self._is_playing = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Begins the episode of a seed. `options` are flags of `run` for this episode alone."""
        super().reset(seed=seed)
        self._stop()
        if {"trace", "scheduler"} & (options or {}).keys():
            raise UsageError("options are flags of run; the seed chooses the trace, and the agent is the scheduler")
        if seed is None:
            seed = int(self.np_random.integers(*DRAWN_SEEDS))
        account = rewards.open_account(self._reward)
        flags = {"seed": seed, **self._workloads.options, **(options or {})}
        run = LiveRun(self.trace(seed), flags, oracle=self.controls.oracle or account.needs_oracle)
        self._episode = episode = _Episode(run, Choices(run.cluster, self.controls), account)
        self._advance(episode)
        return episode.choices.observe(), {"action_mask": self.action_masks(), "time_ms": run.cluster.now, "seed": seed}

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        episode = self._episode
        if not (episode and self._is_playing):
            raise gymnasium.error.ResetNeeded("no episode is under way; call reset")
        was_open = episode.choices.take(action)
        self._advance(episode)
        cluster, result = episode.run.cluster, episode.run.result
        reward = episode.account.pay(cluster, result)
        info = {"action_mask": self.action_masks(), "time_ms": cluster.now, "was_masked": not was_open}
        if result is None:
            return episode.choices.observe(), reward, False, False, info
        self.result, self._is_playing = result, False
        is_cut = rewards.was_cut_short(result)
        info["incomplete"] = int((~result.apps.cancelled & (result.apps.state != "FINISHED")).sum())
        info["stuck"] = result.summary["stuck"]
        return episode.choices.observe(), reward, not is_cut, is_cut, info

    def close(self) -> None:
        self._stop()
        self.result = None  # Its folder goes with it, unless the caller has kept it.

    def action_masks(self) -> Mask:
        """Returns which actions are open, under the name that sb3-contrib looks for."""
        return self._current().choices.mask()

    @property
    def cluster(self) -> Cluster:
        """The state of the episode, to read."""
        return self._current().run.cluster

    def trace(self, seed: int) -> Trace:
        """Returns the workload of a seed."""
        return self._workloads.trace(seed)

    def policy(self, agent: Agent, name: str = "agent") -> AgentPolicy:
        """Returns a scheduler, for `run` and `compare`, that decides as the agent does here."""
        return AgentPolicy(agent, self.controls, name=name)

    def _current(self) -> _Episode:
        if self._episode is None:
            raise gymnasium.error.ResetNeeded("no episode is under way; call reset")
        return self._episode

    def _advance(self, episode: _Episode) -> None:
        """Plays on to the next choice, or to the end."""
        run = episode.run
        try:
            while run.result is None and not episode.choices.advance():
                run.next_turn()
                episode.account.note_turn(run.cluster)
        except BaseException:
            self._stop()  # Half of a message may have been read.
            raise
        self._is_playing = True

    def _stop(self) -> None:
        episode, self._episode = self._episode, None
        if episode:
            episode.run.close()


class _Episode(NamedTuple):
    run: LiveRun
    choices: Choices
    account: rewards.Account
