"""Keeps the state of a cluster, from the changes that docs/protocol.md describes."""

from bisect import bisect_left
from collections.abc import Callable
from operator import add, attrgetter, le, sub
from typing import Any, TypeAlias

from .records import MEMORY, Amounts, Container, Job, Node, Request, Stage

Message: TypeAlias = dict[str, Any]

_by_id = attrgetter("id")


class Books:
    """The nodes, jobs and containers of one run."""

    def __init__(self, start: Message) -> None:
        self.seed: int = start["seed"]
        self.resources: list[str] = start["resources"]
        self.now = 0
        self.nodes: dict[int, Node] = {}  # in order of id
        self.jobs: dict[int, Job] = {}  # in order of submission
        self.containers: dict[int, Container] = {}  # also those that have ended and still hold their node
        # What has happened since the last turn.
        self.arrived: list[Job] = []
        self.ended: list[Job] = []
        self.completed: list[Container] = []

        self._nothing: Amounts = (0,) * len(self.resources)
        self.total = self._nothing
        self._counted = 1 if start["memory_only"] else len(self.resources)
        self._minimum: Amounts = tuple(start["minimum"])
        self._am_used = self._nothing
        self._am_limit: Amounts | None = None
        self._next_container = 0
        self._nodes_are_in_order = True
        self._roomy: list[Node] = []  # usable, and with room for the smallest container; in order of id
        self._readers: dict[str, Callable[[Message], None]] = {
            "job": self._read_job,
            "requests": self._read_requests,
            "job-ended": self._read_job_end,
            "node": self._read_node,
            "node-left": self._read_node_left,
            "unreserved": self._read_unreserved,
            "container": self._read_container,
            "ended": self._read_ends,
            "freed": self._read_freed,
        }

    @property
    def waiting(self) -> list[Job]:
        """The jobs that ask for a container, whether or not it fits, in order of submission."""
        return [job for job in self.jobs.values() if job.requests]

    @property
    def free(self) -> Amounts:
        """What the usable nodes have free, together."""
        return tuple(map(sum, zip(self._nothing, *(n.free for n in self.nodes.values() if n.usable), strict=True)))

    def _read(self, message: Message) -> None:
        self.now = message["time_ms"]
        self._next_container = message["next_container"]
        self._am_limit = message.get("am_limit")
        self.arrived, self.ended, self.completed = [], [], []
        for change in message["changes"]:
            self._readers[change["change"]](change)
        if not self._nodes_are_in_order:
            self.nodes = dict(sorted(self.nodes.items()))
            self._nodes_are_in_order = True

    def _read_job(self, change: Message) -> None:
        stages = (
            Stage(stage["name"], stage["after"], stage["tasks"], tuple(stage["size"]), stage.get("duration_ms"))
            for stage in change["stages"]
        )
        job = Job(
            **{key: change[key] for key in ("id", "name", "app_type", "user", "queue", "priority", "submit_ms")},
            deadline_ms=change.get("deadline_ms"),
            estimate_ms=change.get("estimate_ms"),
            work_mb_ms=change.get("work_mb_ms"),
            critical_path_ms=change.get("critical_path_ms"),
            tags=change.get("tags", ""),
            data_centre=change.get("data_centre", ""),
            stages={stage.name: stage for stage in stages},
            used=self._nothing,
        )
        self.jobs[job.id] = job
        self.arrived.append(job)

    def _read_requests(self, change: Message) -> None:
        job = self.jobs[change["job"]]
        job.avoid = frozenset(change.get("avoid", ()))
        for request in job.requests:
            request.count = 0
        job.requests = []
        for new in change["requests"]:
            request = job.all_requests.setdefault(new["id"], Request(new["id"], job, "", (), False, 0, {}))
            request.stage, request.size, request.is_am = new.get("stage", ""), tuple(new["size"]), new["is_am"]
            request.count, request.places = new["count"], new.get("places", {})
            job.requests.append(request)

    def _read_job_end(self, change: Message) -> None:
        job = self.jobs.pop(change["id"])
        job.finish_ms, job.state = change["time_ms"], change["state"]
        for request in job.requests:
            request.count = 0
        job.requests = []
        self.ended.append(job)

    def _read_node(self, change: Message) -> None:
        node = self.nodes.get(change["id"])
        if node is None:
            place = change["name"], change["rack"], change.get("data_centre", "")
            node = Node(change["id"], *place, total=self._nothing, free=self._nothing)
            self._nodes_are_in_order &= node.id > next(reversed(self.nodes), -1)
            self.nodes[node.id] = node
        node.usable = change["usable"]
        self._resize(node, tuple(change["total"]))

    def _read_node_left(self, change: Message) -> None:
        node = self.nodes.pop(change["id"])
        node.usable = False
        self._resize(node, self._nothing)

    def _resize(self, node: Node, total: Amounts) -> None:
        growth = tuple(map(sub, total, node.total))
        self.total = tuple(map(add, self.total, growth))
        node.total, node.free = total, tuple(map(add, node.free, growth))
        self._file(node)

    def _read_unreserved(self, change: Message) -> None:
        self._end_reservation(self.nodes[change["id"]])

    def _end_reservation(self, node: Node) -> None:
        if node.reservation:
            node.reservation.reservations -= 1
            node.reservation = None

    def _read_container(self, change: Message) -> None:
        job, node = self.jobs[change["job"]], self.nodes[change["node"]]
        stage, size = change.get("stage", ""), tuple(change["size"])
        self._start([Container(change["id"], job, node, stage, size, change["is_am"], change["time_ms"])])

    def _start(self, containers: list[Container]) -> None:
        """Enters containers that differ only in their ids."""
        first = containers[0]
        job, node = first.job, first.node
        for container in containers:
            self.containers[container.id] = job.containers[container.id] = node.containers[container.id] = container
        size = first.size if len(containers) == 1 else tuple(amount * len(containers) for amount in first.size)
        node.free = tuple(map(sub, node.free, size))
        self._file(node)
        job.used = tuple(map(add, job.used, size))
        if job.start_ms is None:
            job.start_ms = first.start_ms
        if first.is_am:
            self._am_used = tuple(map(add, self._am_used, size))
        else:
            job.task_mb += size[MEMORY]
            job.served_at_zero -= size[MEMORY] * first.start_ms

    def _read_ends(self, change: Message) -> None:
        time, exit, holds_node = change["time_ms"], change["exit"], change.get("holds_node")
        for id in change["ids"]:
            container = self.containers[id]
            job, size = container.job, container.size
            container.end_ms, container.exit = time, exit
            self.completed.append(container)
            del job.containers[id]
            job.used = tuple(map(sub, job.used, size))
            if container.is_am:
                self._am_used = tuple(map(sub, self._am_used, size))
            else:
                job.task_mb -= size[MEMORY]
                job.served_at_zero += size[MEMORY] * time
                if exit == "succeeded" and container.stage in job.stages:
                    job.stages[container.stage].done += 1
            if not holds_node:
                self._free(container)

    def _read_freed(self, change: Message) -> None:
        self._free(self.containers[change["id"]])

    def _free(self, container: Container) -> None:
        node = container.node
        del self.containers[container.id], node.containers[container.id]
        node.free = tuple(map(add, node.free, container.size))
        self._file(node)

    def is_within(self, size: Amounts, room: Amounts) -> bool:
        """Returns whether a size fits in some room, by the resources that this run counts."""
        return all(map(le, size[: self._counted], room))

    def _file(self, node: Node) -> None:
        has_room = node.usable and self.is_within(self._minimum, node.free)
        if has_room == node.has_room:
            return
        node.has_room = has_room
        place = bisect_left(self._roomy, node.id, key=_by_id)
        if has_room:
            self._roomy.insert(place, node)
        else:
            del self._roomy[place]
