"""The reference policy earliest-deadline, in Python: yarnsim run --scheduler 'exec:python earliest_deadline.py'"""

import math
from bisect import insort

import yarnsim


def deadline(job: yarnsim.Job) -> float:
    return math.inf if job.deadline_ms is None else job.deadline_ms


class EarliestDeadline(yarnsim.Policy):
    def start(self, cluster: yarnsim.Cluster) -> None:
        self.jobs: list[yarnsim.Job] = []  # in order, so that a backlog need not be sorted in every turn

    def decide(self, cluster: yarnsim.Cluster) -> None:
        for job in cluster.arrived:
            insort(self.jobs, job, key=deadline)
        for job in cluster.ended:
            self.jobs.remove(job)
        for job in self.jobs:
            if job.requests:
                if not cluster.has_room:
                    break
                cluster.serve(job)


if __name__ == "__main__":
    EarliestDeadline().main()
