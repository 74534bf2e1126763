"""Keeps the environment's own grants from deadlocking gangs, which hold a part of their room while they wait."""

from operator import add, sub

from ..cluster import Cluster
from ..records import Amounts, Job


class Admission:
    """Says which jobs may start now: those that leave every gang that has started its room, and a gang its own."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._gangs = [job for job in cluster.jobs.values() if job.app_type == "gang"]
        self._room = cluster.free if self._gangs else ()
        for gang in self._gangs:
            if gang.containers:
                self._room = tuple(map(sub, self._room, _lack(gang)))

    def admits(self, job: Job, am_size: Amounts) -> bool:
        # An outline may overstate what a gang needs, so an idle cluster takes any.
        if not self._gangs or not self._cluster.containers:
            return True
        need = tuple(map(add, am_size, _lack(job))) if job.app_type == "gang" else am_size
        return self._cluster.is_within(need, self._room)


def _lack(gang: Job) -> Amounts:
    """Returns what its widest unfinished stage needs beyond what its members hold."""
    lack = (0,) * len(gang.used)
    members = [container.size for container in gang.containers.values() if not container.is_am]
    held = tuple(map(sum, zip(lack, *members, strict=True)))
    for stage in gang.stages.values():
        if stage.done < stage.tasks:
            lack = tuple(map(max, lack, (size * stage.tasks - has for size, has in zip(stage.size, held, strict=True))))
    return lack
