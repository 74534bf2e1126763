"""A policy for: yarnsim run --scheduler 'exec:python3 policy.py'

It prefers a job whose data is on the node, and then the one that holds the least memory.
"""

import json
import sys
from typing import TypedDict

MEMORY = 0  # its place in every list of amounts


class Job(TypedDict):
    """The fields that this policy reads. docs/protocol.md lists the others."""

    id: int
    used: list[int]
    locality: str


def pick(jobs: list[Job]) -> Job:
    """Jobs come in order of submission, so a tie goes to the oldest."""
    return min(jobs, key=lambda job: (job["locality"] != "node", job["used"][MEMORY]))


def main() -> None:
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "start":
            answer = {"protocol": 1}
        else:
            answer = {"grant": pick(message["jobs"])["id"]}
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()
