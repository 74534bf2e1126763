"""What a policy can do in its turn."""

import json
import math
from collections.abc import Callable, Iterator
from operator import add, sub

from .books import Books, Message
from .records import MEMORY, VCORES, Amounts, Container, Job, Node, Request

ALL = 1 << 30
NEVER = 1 << 60


class Cluster(Books):
    """The state of a run, and the actions on it. An action shows in the state at once, except for a kill."""

    def __init__(self, start: Message) -> None:
        super().__init__(start)
        self._actions: list[str] = []
        self._wake_at: int | None = None
        self._misfits: set[tuple[Amounts, bool]] = set()  # the kinds of request that no node has room for
        self._aside: dict[Node, Amounts] = {}

    @property
    def has_room(self) -> bool:
        """Whether any usable node has room for the smallest container."""
        return bool(self._roomy)

    def room(self, node: Node) -> Amounts:
        """Returns what is free on a node, and not set aside."""
        aside = self._aside.get(node)
        return tuple(map(sub, node.free, aside)) if aside else node.free

    def set_aside(self, node: Node, room: Amounts) -> None:
        """Keeps more of a node's room from all grants for the rest of the turn, as for a gang that has yet to ask."""
        self._aside[node] = tuple(map(add, self._aside.get(node, self._nothing), (max(0, part) for part in room)))

    def fits(self, request: Request, node: Node | None = None) -> bool:
        """Returns whether the request could be granted a container on a node, or else on any."""
        if node:
            return self._room_for(request, node) > 0
        if (request.size, request.is_am) in self._misfits:
            return False
        if any(self._room_for(request, candidate) for candidate in self._candidates(request)):
            return True
        if request.count > 0:
            self._note_misfit(request)
        return False

    def grant(self, request: Request, node: Node, most: int = ALL) -> int:
        """Gives a request as many containers on a node as fit, up to `most`, and returns how many those were."""
        count = min(int(most), self._room_for(request, node))
        if count <= 0:
            return 0
        job, first = request.job, self._next_container
        self._actions.append(f'{{"do":"grant","job":{job.id},"request":{request.id},"node":{node.id},"count":{count}}}')
        self._next_container += count
        like = job, node, request.stage, request.size, request.is_am, self.now
        self._start([Container(id, *like) for id in range(first, first + count)])
        request.count -= count
        if request.places:
            _count_down_places(request.places, node, count)
        if request.count == 0:
            # A new list, since the policy may be looping over the old one.
            job.requests = [other for other in job.requests if other is not request]
        return count

    def fill(self, request: Request, most: int = ALL) -> int:
        """Grants on any nodes: first the hosts that the request prefers, then its racks, then the rest, each by id."""
        if (request.size, request.is_am) in self._misfits:
            return 0
        most = min(int(most), request.count)
        granted = 0
        if request.places:
            granted += self._fill_nodes(request, most, lambda node: request.places.get(node.name, 0))
            granted += self._fill_nodes(request, most - granted, lambda node: request.places.get(node.rack, 0))
        granted += self._fill_nodes(request, most - granted, None)
        if granted < most:
            self._note_misfit(request)
        return granted

    def serve(self, job: Job, most: int = ALL) -> int:
        """Fills each of a job's requests, the most urgent first, and returns how many containers it got."""
        granted = 0
        for request in job.requests:
            granted += self.fill(request, most - granted)
        return granted

    def reserve(self, request: Request, node: Node) -> bool:
        """Keeps a node for one container of a request, until that fits. Returns whether it could."""
        if not (_is_open(request, node) and self.is_within(request.size, node.total)):
            return False
        node.reservation = request
        request.reservations += 1
        self._act(do="reserve", job=request.job.id, request=request.id, node=node.id)
        return True

    def unreserve(self, node: Node) -> None:
        """Ends a node's reservation, if it has one."""
        if node.reservation:
            self._end_reservation(node)
            self._misfits.clear()
            self._act(do="unreserve", node=node.id)

    def kill(self, container: Container) -> None:
        """Preempts a container when the turn is over, unless it has ended. Its room comes back a little later."""
        if container.end_ms is None:
            self._act(do="kill", container=container.id)

    def wake_at(self, time_ms: float) -> None:
        """Asks for a turn at a later time, whether or not anything waits, in place of any other. math.inf is never."""
        if time_ms <= self.now:
            raise ValueError(f"wake_at takes a time after cluster.now, which is {self.now}; not {time_ms}")
        self._wake_at = math.ceil(min(time_ms, NEVER))

    def _note_misfit(self, request: Request) -> None:
        """Keeps a backlog from searching the nodes once for each job."""
        if not request.job.avoid and not request.job.data_centre:
            self._misfits.add((request.size, request.is_am))

    def _act(self, **action: str | int) -> None:
        self._actions.append(json.dumps(action))

    def _take_answer(self) -> str:
        wake = "" if self._wake_at is None else f',"wake_at_ms":{self._wake_at}'
        answer = f'{{"actions":[{",".join(self._actions)}]{wake}}}'
        self._actions.clear()
        self._misfits.clear()
        self._aside.clear()
        self._wake_at = None
        return answer

    def _fill_nodes(self, request: Request, most: int, allowance: Callable[[Node], int] | None) -> int:
        granted = 0
        for node in self._candidates(request) if most > 0 else ():
            granted += self.grant(request, node, min(most - granted, allowance(node)) if allowance else most - granted)
            if granted == most:
                break
        return granted

    def _candidates(self, request: Request) -> Iterator[Node]:
        """Passes quickly over the many nodes of a busy cluster that have only a fragment free."""
        memory = request.size[MEMORY]
        vcores = request.size[VCORES] if self._counted > VCORES else -math.inf
        return (node for node in self._roomy.copy() if node.free[MEMORY] >= memory and node.free[VCORES] >= vcores)

    def _room_for(self, request: Request, node: Node) -> int:
        """Returns how many containers of a request could be granted on a node."""
        if not _is_open(request, node):
            return 0
        count = self._times_within(request.size, self.room(node), request.count)
        if count > 0 and request.is_am and self._am_limit and any(self._am_used):  # One may always run.
            return self._times_within(request.size, tuple(map(sub, self._am_limit, self._am_used)), count)
        return count

    def _times_within(self, size: Amounts, room: Amounts, most: int) -> int:
        for resource in range(self._counted):
            if size[resource] * most > room[resource]:
                if size[resource] > room[resource]:
                    return 0
                most = room[resource] // size[resource]
        return most


def _is_open(request: Request, node: Node) -> bool:
    job = request.job
    if job.avoid and (node.name in job.avoid or node.rack in job.avoid):
        return False
    return request.count > 0 and node.usable and not node.reservation and job.data_centre in ("", node.data_centre)


def _count_down_places(places: dict[str, int], node: Node, count: int) -> None:
    """As in YARN, a grant counts against its host only while its rack is wanted too."""
    near = min(count, places.get(node.rack, 0))
    for name in node.name, node.rack:
        if places.get(name, 0) > near:
            places[name] -= near
        else:
            places.pop(name, None)
