"""The reference policy earliest-deadline, in Python: yarnsim run --scheduler 'exec:python earliest_deadline.py'"""

import math

import yarnsim


class EarliestDeadline(yarnsim.Policy):
    def decide(self, cluster: yarnsim.Cluster) -> None:
        for job in sorted(cluster.waiting, key=lambda job: math.inf if job.deadline_ms is None else job.deadline_ms):
            if not cluster.has_room:
                break
            cluster.serve(job)


if __name__ == "__main__":
    EarliestDeadline().main()
