"""Times one rule in Go and in Python: python policy_cost.py FB-2009_samples_24_times_1hr_0.tsv"""

import os
import random
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from earliest_deadline import EarliestDeadline

import yarnsim

IN_GO = "earliest-deadline"
IN_PYTHON = "exec:" + shlex.join([sys.executable, str(Path(__file__).with_name("earliest_deadline.py"))])
TRIALS = 5


def write_backlog(path: Path) -> None:
    """400 jobs of 200 tasks come at once. No two tasks end together, so each takes a turn of its own."""
    draw = random.Random(1)
    with path.open("w") as trace:
        print("app_id,submit_ms,deadline_ms,duration_ms,memory_mb", file=trace)
        for job in range(400):
            deadline = draw.randrange(10_000_000)
            for _ in range(200):
                print(f"job{job},0,{deadline},{draw.randrange(10_000, 90_000)},2048", file=trace)


def cost(trace: str, nodes: int, memory: str, scheduler: str) -> tuple[float, float]:
    """Returns the seconds of the clock, and those of the processors. Writing no result leaves the least to share."""
    command = [yarnsim.binary.find(), "run", trace, f"--nodes={nodes}", f"--node-memory={memory}"]
    began, before = time.perf_counter(), os.times()
    subprocess.run([*command, f"--scheduler={scheduler}"], check=True, capture_output=True)
    ended, after = time.perf_counter(), os.times()
    return ended - began, after.children_user + after.children_system - before.children_user - before.children_system


def timed_call(trace: str, nodes: int, memory: str, scheduler: object) -> tuple[yarnsim.Run, float]:
    began = time.perf_counter()
    result = yarnsim.run(trace, nodes=nodes, node_memory=memory, scheduler=scheduler)
    return result, time.perf_counter() - began


def report(name: str, trace: str, nodes: int, memory: str) -> None:
    (go, go_call), (python, call) = (timed_call(trace, nodes, memory, each) for each in (IN_GO, EarliestDeadline))
    if not (go.apps.equals(python.apps) and go.containers.equals(python.containers)):
        sys.exit(f"{name}: the tables differ")
    trials = [cost(trace, nodes, memory, IN_GO) + cost(trace, nodes, memory, IN_PYTHON) for _ in range(TRIALS)]
    go_clock, go_cpu, clock, cpu = map(statistics.median, zip(*trials, strict=True))
    print(
        f"| {name}, {nodes} nodes | {len(go.containers):,} | {go_clock:.2f} s | {clock:.2f} s "
        f"| {clock / go_clock:.1f} | {cpu / go_cpu:.1f} | {call / go_call:.1f} |"
    )


def main(swim_day: str) -> None:
    print("| workload | containers | Go | Python | times as long | times the CPU | as a class |")
    with tempfile.TemporaryDirectory() as folder:
        backlog = Path(folder, "backlog.csv")
        write_backlog(backlog)
        report("backlog of 400 jobs", str(backlog), 100, "64GiB")
    report("SWIM's day of 2009", swim_day, 50, "8GiB")
    report("SWIM's day of 2009", swim_day, 600, "8GiB")


if __name__ == "__main__":
    main(*sys.argv[1:])
