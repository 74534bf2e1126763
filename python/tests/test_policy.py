import runpy
import shlex
import signal
import sys
from pathlib import Path

import pandas as pd
import pytest

import yarnsim

EXAMPLE = Path(__file__).parents[1] / "examples" / "earliest_deadline.py"
EarliestDeadline = runpy.run_path(str(EXAMPLE))["EarliestDeadline"]


class FirstCome(yarnsim.Policy):
    def decide(self, cluster):
        for job in cluster.waiting:
            cluster.serve(job)


@pytest.fixture
def urgent_last(trace):
    return trace.assign(deadline_ms=[900_000, 600_000, 100_000], estimate_ms=[1, 2, 3], tags="gold")


@pytest.mark.parametrize("scheduler", [EarliestDeadline, "exec:" + shlex.join([sys.executable, str(EXAMPLE)])])
def test_the_same_rule_gives_the_same_tables_as_in_go(urgent_last, scheduler):
    in_go = yarnsim.run(urgent_last, nodes=1, scheduler="earliest-deadline")
    in_python = yarnsim.run(urgent_last, nodes=1, scheduler=scheduler)
    for table in "apps", "containers", "waits", "queues":
        pd.testing.assert_frame_equal(getattr(in_python, table), getattr(in_go, table))
    assert not yarnsim.run(urgent_last, nodes=1, scheduler=FirstCome).apps.equals(in_go.apps)


def test_the_books_agree_with_the_result(urgent_last):
    jobs, containers = [], []

    class Clerk(FirstCome):
        oracle = True

        def decide(self, cluster):
            self.finish(cluster)
            super().decide(cluster)
            assert cluster.total[yarnsim.MEMORY] - cluster.free[yarnsim.MEMORY] == sum(
                job.used[yarnsim.MEMORY] for job in cluster.jobs.values()
            )

        def finish(self, cluster):
            jobs.extend(cluster.ended)
            containers.extend(cluster.completed)

    result = yarnsim.run(urgent_last, nodes=1, scheduler=Clerk)
    held = result.containers.assign(mb_ms=lambda c: c.memory_mb * (c.released_ms - c.allocated_ms))
    assert len(jobs) == 3
    for job in jobs:
        app, given = result.apps.iloc[job.id], urgent_last.iloc[job.id]
        assert (job.finish_ms, job.state, job.queue) == (app.finish_ms, app.state, app.queue)
        assert (job.deadline_ms, job.estimate_ms, job.tags) == (given.deadline_ms, given.estimate_ms, "gold")
        assert job.stages["main"].done == given["count"]
        assert job.stages["main"].duration_ms == given.duration_ms
        assert job.attained(job.finish_ms) == held[(held.app_id == app.app_id) & ~held.is_am].mb_ms.sum()
    assert sorted((c.start_ms, c.end_ms) for c in containers) == sorted(
        zip(held.allocated_ms, held.released_ms, strict=True)
    )


def test_each_run_has_a_copy_of_its_own_and_a_name(trace):
    class Once(FirstCome):
        def __init__(self):
            self.runs = []

        def start(self, cluster):
            self.runs.append(cluster.seed)
            assert len(self.runs) == 1

    comparison = yarnsim.compare(trace, nodes=1, scheduler=["fair", Once(), Once()], seeds=3)
    assert "fair, socket:Once and socket:Once-2" in repr(comparison)


def test_a_sweep_reaches_its_settings(trace):
    heard = []

    class Tuned(FirstCome):
        settings = {"weight": 0.5, "eager": False}

        def start(self, cluster):
            heard.append(self.settings)

    sweep = yarnsim.sweep(trace, nodes=1, scheduler=Tuned, vary={"yarnsim.program.weight": [1, 2.5]})
    assert sorted(settings["weight"] for settings in heard) == [1.0, 2.5]
    assert not sweep.warnings
    with pytest.raises(yarnsim.UsageError, match=r"yarnsim\.program\.eager takes a value like False, not 'maybe'"):
        yarnsim.run(trace, nodes=1, scheduler=Tuned, define={"yarnsim.program.eager": "maybe"})


@pytest.mark.parametrize("method", ["start", "decide", "finish"])
def test_a_policys_exception_reaches_the_caller(trace, temporary, method):
    broken = type("Broken", (FirstCome,), {method: lambda self, cluster: 1 / 0})
    with pytest.raises(ZeroDivisionError):
        yarnsim.run(trace, nodes=1, scheduler=broken)
    assert not list(temporary.iterdir())


def test_only_an_oracle_knows_what_remains(trace):
    class Cheat(FirstCome):
        def decide(self, cluster):
            cluster.waiting[0].remaining(cluster.now)

    with pytest.raises(AttributeError, match="set oracle = True"):
        yarnsim.run(trace, nodes=1, scheduler=Cheat)


def test_what_a_program_prints_is_no_answer(trace, capfd):
    Path("chatty.py").write_text(
        "import yarnsim\n"
        "class Chatty(yarnsim.Policy):\n"
        "    def decide(self, cluster):\n"
        "        print('thinking')\n"
        "        cluster.serve(cluster.waiting[0])\n"
        "Chatty().main()\n"
    )
    result = yarnsim.run(trace, nodes=1, scheduler="exec:" + shlex.join([sys.executable, "chatty.py"]))
    assert (result.apps.state == "FINISHED").all()
    assert "thinking" in capfd.readouterr().err


def test_room_that_is_set_aside_is_not_granted_in_that_turn():
    grants = []

    class Thrifty(yarnsim.Policy):
        def decide(self, cluster):
            if len(grants) == 1:  # The ApplicationMaster holds 1 GiB of the 8.
                cluster.set_aside(cluster.nodes[0], (2048, 0))
                cluster.set_aside(cluster.nodes[0], (3072, 0))
            if granted := cluster.serve(cluster.waiting[0]):
                grants.append(granted)

    trace = pd.DataFrame({"app_id": ["a"], "submit_ms": 0, "count": 7, "duration_ms": 10_000})
    yarnsim.run(trace, nodes=1, node_memory="8GiB", scheduler=Thrifty)
    assert grants == [1, 2, 5]


def test_an_interrupt_stops_a_policy_that_never_decides(trace, temporary):
    class Dithering(yarnsim.Policy):
        def decide(self, cluster):
            signal.signal(signal.SIGALRM, signal.default_int_handler)
            signal.setitimer(signal.ITIMER_REAL, 0.05)
            while True:
                pass

    with pytest.raises(KeyboardInterrupt):
        yarnsim.compare(trace, nodes=1, scheduler=["fair", Dithering], seeds=3, out="kept")
    assert not list(temporary.iterdir())
    assert not list(Path().iterdir())


def test_a_name_that_is_too_long_for_a_socket(trace):
    with pytest.raises(yarnsim.YarnsimError, match="shorten the policy's name"):
        yarnsim.run(trace, scheduler=type("x" * 120, (FirstCome,), {}))
