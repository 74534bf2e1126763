"""What a policy sees. It may read these records and keep them, and changes them only through its Cluster."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TypeAlias

Amounts: TypeAlias = tuple[int, ...]
"""Megabytes, vcores, and then any custom resources, as in `Cluster.resources`."""

MEMORY, VCORES = 0, 1


@dataclass(slots=True, eq=False)
class Node:
    id: int
    name: str
    rack: str
    data_centre: str
    total: Amounts
    free: Amounts
    usable: bool = False  # its heartbeats are coming
    has_room: bool = False  # it is usable, and the smallest container would fit
    reservation: Request | None = field(default=None, repr=False)
    containers: dict[int, Container] = field(default_factory=dict, repr=False)  # by id, oldest first


@dataclass(slots=True, eq=False)
class Stage:
    name: str
    after: list[str]
    tasks: int
    size: Amounts
    duration_ms: int | None  # the mean of its tasks, for an oracle
    done: int = 0  # its containers that have succeeded


@dataclass(slots=True, eq=False)
class Job:
    id: int  # its row in the result's apps table
    name: str
    app_type: str
    user: str
    queue: str
    priority: int
    tags: str
    data_centre: str
    submit_ms: int
    deadline_ms: int | None
    estimate_ms: int | None
    stages: dict[str, Stage] = field(repr=False)
    work_mb_ms: int | None  # for an oracle
    critical_path_ms: int | None  # for an oracle; what a slowdown divides by
    used: Amounts  # with its ApplicationMaster
    start_ms: int | None = None  # of its first container
    finish_ms: int | None = None
    state: str | None = None  # FINISHED, FAILED or KILLED, once it has ended
    requests: list[Request] = field(default_factory=list, repr=False)  # the most urgent first
    containers: dict[int, Container] = field(default_factory=dict, repr=False)  # by id, oldest first
    avoid: frozenset[str] = frozenset()  # hosts and racks
    # Its tasks' memory-time up to any moment is served_at_zero plus task_mb times that moment.
    task_mb: int = 0
    served_at_zero: int = field(default=0, repr=False)
    all_requests: dict[int, Request] = field(default_factory=dict, repr=False)  # by id, also those that want none now

    def attained(self, now: int) -> int:
        """Returns the megabyte-milliseconds that its task containers have held so far."""
        return self.served_at_zero + self.task_mb * now

    def remaining(self, now: int) -> int:
        """Returns those of all its tasks in the trace, less what it has attained. Only an oracle may ask."""
        if self.work_mb_ms is None:
            raise AttributeError("no ResourceManager knows a job's remaining work; set oracle = True in the policy")
        return max(0, self.work_mb_ms - self.attained(now))


@dataclass(slots=True, eq=False)
class Request:
    id: int
    job: Job = field(repr=False)
    stage: str  # empty for an ApplicationMaster and for Spark's executors
    size: Amounts
    is_am: bool
    count: int
    places: dict[str, int]  # how many it wants on each host and rack that it prefers
    reservations: int = 0  # how many nodes are reserved for it


@dataclass(slots=True, eq=False)
class Container:
    id: int
    job: Job = field(repr=False)
    node: Node = field(repr=False)
    stage: str
    size: Amounts
    is_am: bool
    start_ms: int
    end_ms: int | None = None
    exit: str | None = None  # as in the containers table
