"""A policy that preempts for deadlines. examples/research/rescue is the same in Go."""

import math
from operator import le

import yarnsim


def deadline(job: yarnsim.Job) -> float:
    return math.inf if job.deadline_ms is None else job.deadline_ms


class Rescue(yarnsim.Policy):
    settings = {"margin-ms": 600_000}  # how long before its deadline a job may preempt

    def decide(self, cluster: yarnsim.Cluster) -> None:
        jobs = sorted(cluster.waiting, key=deadline)
        for job in jobs:
            cluster.serve(job)
        for job in jobs:
            if not job.requests or job.deadline_ms is None:
                continue
            if cluster.now < job.deadline_ms - self.settings["margin-ms"]:
                cluster.wake_at(job.deadline_ms - self.settings["margin-ms"])
                return
            rescue(cluster, job.requests[0])


def rescue(cluster: yarnsim.Cluster, request: yarnsim.Request) -> None:
    """Reserves nodes for a request, and on each kills the newest task of a less urgent job."""
    for node in cluster.nodes.values():
        if request.reservations >= request.count:
            return
        for container in reversed(node.containers.values()):
            is_task = container.end_ms is None and not container.is_am
            is_large = all(map(le, request.size, container.size))
            is_victim = is_task and is_large and deadline(container.job) > deadline(request.job)
            if is_victim and not request.is_am and cluster.reserve(request, node):
                cluster.kill(container)


if __name__ == "__main__":
    Rescue().main()
