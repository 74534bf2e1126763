"""Turns a cluster and its requests into arrays."""

from collections.abc import Sequence
from math import copysign, log10
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..cluster import Cluster
from ..records import MEMORY, VCORES, Request

Observation: TypeAlias = dict[str, NDArray[np.float32]]

BOUND = 10.0
"""No feature is further from 0."""

SECOND, GIB = 1000, 1024

REQUEST_FEATURES = (
    "present",
    "fits",
    "is_am",
    "count",
    "memory",
    "vcores",
    "later_stages",
    "age",
    "held",
    "attained",
    "tasks_done",
    "tasks_left",
    "priority",
    "is_mapreduce",
    "is_spark",
    "is_gang",
    "has_deadline",
    "to_deadline",
    "has_estimate",
    "estimate",
)
ORACLE_FEATURES = ("work_left", "task_duration", "critical_path")
CLUSTER_FEATURES = ("nodes", "free_memory", "free_vcores", "jobs", "requests", "wanted_memory", "patience")


def describe_request(request: Request, now: int, *, fits: bool, oracle: bool) -> list[float]:
    """Returns REQUEST_FEATURES, and then ORACLE_FEATURES for an oracle."""
    job, stages = request.job, request.job.stages.values()
    done = sum(stage.done for stage in stages)
    row = [
        1.0,
        fits,
        request.is_am,
        _log(request.count),
        _log(request.size[MEMORY] / GIB),
        _log(request.size[VCORES]),
        _log(sum(request.stage in stage.after for stage in stages)),
        _log((now - job.submit_ms) / SECOND),
        _log(job.used[MEMORY] / GIB),
        _log(job.attained(now) / GIB / SECOND),
        _log(done),
        _log(max(0, sum(stage.tasks for stage in stages) - done)),
        _log(job.priority),
        job.app_type == "mapreduce",
        job.app_type == "spark",
        job.app_type == "gang",
        job.deadline_ms is not None,
        0.0 if job.deadline_ms is None else _log((job.deadline_ms - now) / SECOND),
        job.estimate_ms is not None,
        _log((job.estimate_ms or 0) / SECOND),
    ]
    if oracle:
        stage = job.stages.get(request.stage)
        row += [
            _log(job.remaining(now) / GIB / SECOND),
            _log((stage.duration_ms or 0) / SECOND) if stage else 0.0,
            _log((job.critical_path_ms or 0) / SECOND),
        ]
    return row


def describe_cluster(cluster: Cluster, requests: Sequence[Request], patience_ms: int) -> list[float]:
    """Returns CLUSTER_FEATURES. They count all requests, also those that have no slot."""
    free, memory, vcores = cluster.free, max(1, cluster.total[MEMORY]), max(1, cluster.total[VCORES])
    return [
        _log(len(cluster.nodes)),
        free[MEMORY] / memory,
        free[VCORES] / vcores,
        _log(len(cluster.jobs)),
        _log(len(requests)),
        _log(sum(request.count * request.size[MEMORY] for request in requests) / memory),
        _log(patience_ms / SECOND),
    ]


def _log(amount: float) -> float:
    """Jobs differ by orders of magnitude, which a network could not take in as they are."""
    return copysign(log10(1 + abs(amount)), amount)
