"""The choices that a turn puts to an agent. The environment and AgentPolicy share this, so they decide alike."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from typing import SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..cluster import ALL, Cluster
from ..errors import UsageError
from ..records import Request
from . import observation
from .gangs import Admission
from .observation import BOUND, Observation

Mask: TypeAlias = NDArray[np.bool_]


@dataclass(frozen=True)
class Controls:
    """What an agent sees and can do. Action `slot * len(limits) + i` grants that slot up to `limits[i]` containers."""

    slots: int = 32
    """How many requests it sees."""
    limits: Sequence[int | None] = (None,)
    """The numbers of containers that it can grant at a step. None is as many as fit."""
    patience_ms: int = 0
    """Above 0, one more action leaves the room free, for at most this long between grants."""
    oracle: bool = False
    """Whether it sees how long tasks take."""

    def __post_init__(self) -> None:
        if self.slots < 2:
            raise UsageError(f"slots must be at least 2, not {self.slots}")
        if not self.limits or any(limit is not None and limit < 1 for limit in self.limits):
            raise UsageError(f"limits must list numbers from 1 up, or None, as in (1, 4, None); not {self.limits}")
        if self.patience_ms < 0:
            raise UsageError(f"patience_ms must be at least 0, not {self.patience_ms}")

    @property
    def features(self) -> tuple[str, ...]:
        """The columns of `observation["requests"]`."""
        return observation.REQUEST_FEATURES + (observation.ORACLE_FEATURES if self.oracle else ())

    @property
    def actions(self) -> int:
        return self.slots * len(self.limits) + (self.patience_ms > 0)


class Choices:
    """Those of one run. In each turn, call `observe`, `mask` and `take` for as long as `advance` returns True."""

    def __init__(self, cluster: Cluster, controls: Controls) -> None:
        self._cluster, self._controls = cluster, controls
        self._fitting: list[Request] = []
        self._others: list[Request] = []
        self._waits_until: int | None = None  # when the agent's patience ends, if it has left room free
        self._has_passed = False  # in this turn

    def advance(self) -> bool:
        """Makes the grants that leave nothing to choose. Returns whether a choice is next, or else the turn is over."""
        if self._has_passed:
            self._has_passed = False
            return False
        while self._list_requests():
            if self._patience() > 0 or (len(self._fitting) > 1 and not self._all_fit_together()):
                return True
            for request in self._fitting:
                self._grant(request, None)
        self._waits_until = None
        return False

    def observe(self) -> Observation:
        """Shows the oldest requests that fit, so each gets a slot in time; and then others, while slots are left."""
        controls, now, requests = self._controls, self._cluster.now, self._fitting + self._others
        rows = np.zeros((controls.slots, len(controls.features)), np.float32)
        for slot, request in enumerate(requests[: controls.slots]):
            fits = slot < len(self._fitting)
            rows[slot] = observation.describe_request(request, now, fits=fits, oracle=controls.oracle)
        whole = np.array(observation.describe_cluster(self._cluster, requests, self._patience()), np.float32)
        return {"cluster": whole.clip(-BOUND, BOUND), "requests": rows.clip(-BOUND, BOUND)}

    def mask(self) -> Mask:
        """Returns which actions are open. Action 0 always is, since no distribution can be made of none."""
        mask = np.zeros(self._controls.actions, np.bool_)
        mask[: max(1, len(self._fitting) * len(self._controls.limits))] = True
        if self._controls.patience_ms:
            mask[-1] = bool(self._fitting) and self._patience() > 0
        return mask

    def take(self, action: SupportsIndex) -> bool:
        """Carries out an action, or action 0 in place of a masked one. Returns whether it was open."""
        controls, number = self._controls, operator.index(action)
        if not 0 <= number < controls.actions:
            raise ValueError(f"the actions are 0 to {controls.actions - 1}, not {number}")
        is_open = bool(self.mask()[number])
        slot, limit = divmod(number if is_open else 0, len(controls.limits))
        if slot == controls.slots:
            # Without the timer, an agent that waits on an idle cluster would never be asked again.
            self._waits_until = self._cluster.now + self._patience()
            self._cluster.wake_at(self._waits_until)
            self._has_passed = True
        elif self._fitting:
            self._grant(self._fitting[slot], controls.limits[limit])
        return is_open

    def _list_requests(self) -> bool:
        """Returns whether any fits."""
        self._fitting, self._others = [], []
        if self._cluster.has_room:
            admission = Admission(self._cluster)
            for job in self._cluster.jobs.values():
                for request in job.requests:
                    fits = self._cluster.fits(request) and (not request.is_am or admission.admits(job, request.size))
                    (self._fitting if fits else self._others).append(request)
        return bool(self._fitting)

    def _all_fit_together(self) -> bool:
        """Returns True only if they would in any order: there is room even if every container is the largest."""
        requests = self._fitting
        if sum(r.is_am for r in requests) > 1 or any(r.job.avoid or r.job.data_centre for r in requests):
            return False  # Room is not all that limits them.
        largest = [max(amounts) for amounts in zip(*(request.size for request in requests), strict=True)]
        room = sum(
            min(max(0, free) // size for free, size in zip(node.free, largest, strict=True) if size)
            for node in self._cluster.nodes.values()
            if node.has_room
        )
        return room >= sum(request.count for request in requests)

    def _patience(self) -> int:
        """Returns for how much longer the room may be left free."""
        if self._waits_until is None:
            return self._controls.patience_ms
        return max(0, self._waits_until - self._cluster.now)

    def _grant(self, request: Request, limit: int | None) -> None:
        self._cluster.fill(request, limit or ALL)
        self._waits_until = None
