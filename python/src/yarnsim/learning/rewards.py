"""Rewards. One with a name is the fall in a cost, so an episode's rewards add up to minus its final cost."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, Protocol

from ..cluster import Cluster
from ..errors import UsageError
from ..records import Job
from ..results import Run

SECOND = 1000
SLOWDOWN_BOUND = 10 * SECOND  # as in the measure bounded_slowdown
TASK_OVERHEAD = 60 * SECOND  # far more than it takes to ask for a container and start it


class Times(NamedTuple):
    """A job's, in milliseconds. One that is not over is taken to finish now."""

    submit: int
    finish: int
    deadline: int | None
    critical_path: int


def _slowdown(job: Times) -> float:
    return (job.finish - job.submit) / job.critical_path if job.critical_path else 0.0


def _bounded_slowdown(job: Times) -> float:
    return max(1.0, (job.finish - job.submit) / max(job.critical_path, SLOWDOWN_BOUND))


def _tardiness(job: Times) -> float:
    return 0.0 if job.deadline is None else max(0, job.finish - job.deadline) / SECOND


class Cost(NamedTuple):
    of: Callable[[Times], float]
    combine: Callable[[Iterable[float]], float] = sum
    needs_oracle: bool = False
    counts_cancelled: bool = True  # a job that its owner kills, up to that moment


COSTS = {
    "duration": Cost(lambda job: (job.finish - job.submit) / SECOND),
    "slowdown": Cost(_slowdown, needs_oracle=True, counts_cancelled=False),
    "bounded_slowdown": Cost(_bounded_slowdown, needs_oracle=True, counts_cancelled=False),
    "tardiness": Cost(_tardiness),
    "makespan": Cost(lambda job: job.finish / SECOND, combine=max),
}


class Account(Protocol):
    """The rewards of one episode."""

    needs_oracle: bool

    def note_turn(self, cluster: Cluster) -> None:
        """Is called whenever the simulator has told of changes."""

    def pay(self, cluster: Cluster, result: Run | None) -> float:
        """Returns the reward since the last call. There is a result once the run is over."""


def open_account(reward: str | Callable[[Cluster], float]) -> Account:
    if callable(reward):
        return _OwnAccount(reward)
    if reward not in COSTS:
        raise UsageError(f"the reward must be a function of the cluster, or one of {', '.join(COSTS)}; not {reward!r}")
    return _CostAccount(COSTS[reward])


def was_cut_short(result: Run) -> bool:
    """Returns whether `until` has ended the run."""
    until = result.summary["inputs"]["scenario"].get("until_ms")
    return bool(until and result.summary["end_ms"] >= until and not result.summary["stuck"])


class _OwnAccount:
    needs_oracle = False

    def __init__(self, function: Callable[[Cluster], float]) -> None:
        self._function, self._due = function, 0.0

    def note_turn(self, cluster: Cluster) -> None:
        self._due += float(self._function(cluster))

    def pay(self, cluster: Cluster, result: Run | None) -> float:
        due, self._due = self._due, 0.0
        return due


class _CostAccount:
    def __init__(self, cost: Cost) -> None:
        self.needs_oracle = cost.needs_oracle
        self._cost = cost
        self._of_ended = 0.0
        self._charged = 0.0
        self._tasks: dict[int, int] = {}  # by job

    def note_turn(self, cluster: Cluster) -> None:
        for job in cluster.arrived:
            self._tasks[job.id] = sum(stage.tasks for stage in job.stages.values())
        if cluster.ended:
            self._of_ended = self._so_far(cluster.ended, cluster.now)

    def pay(self, cluster: Cluster, result: Run | None) -> float:
        before = self._charged
        self._charged = self._final(result) if result else self._so_far(cluster.jobs.values(), cluster.now)
        return before - self._charged

    def _so_far(self, jobs: Iterable[Job], now: int) -> float:
        times = (Times(j.submit_ms, j.finish_ms or now, j.deadline_ms, j.critical_path_ms or 0) for j in jobs)
        return self._cost.combine([self._of_ended, *map(self._cost.of, times)])

    def _final(self, result: Run) -> float:
        """Goes by the table, which also has the jobs that never reached the scheduler."""
        end, is_cut = result.summary["end_ms"], was_cut_short(result)
        columns = ["state", "cancelled", "submit_ms", "finish_ms", "deadline_ms", "critical_path_ms"]
        rows = [row.values() for row in result.apps[columns].to_dict("records")]  # with None for an empty cell
        jobs, lost = [], {}
        for id, (state, cancelled, submit, finish, deadline, path) in enumerate(rows):
            if cancelled and not self._cost.counts_cancelled:
                continue
            if state == "FINISHED" or cancelled:
                jobs.append(Times(finish if submit is None else submit, finish, deadline, path))
            elif state in ("FAILED", "KILLED") or not is_cut:
                # It misses a deadline even if it had none, and has a slowdown even if it had no work.
                due = end if deadline is None else min(deadline, end)
                lost[id] = Times(end if submit is None else submit, end, due, path or SLOWDOWN_BOUND)
            elif submit is not None:
                jobs.append(Times(submit, end, deadline, path))
        # No job may be cheaper to lose than to run last. So these finish once all their tasks have run one by one.
        delay = sum((1 + self._tasks.get(id, 0)) * (job.critical_path + TASK_OVERHEAD) for id, job in lost.items())
        jobs += [job._replace(finish=end + delay) for job in lost.values()]
        return float(self._cost.combine([0.0, *map(self._cost.of, jobs)]))
