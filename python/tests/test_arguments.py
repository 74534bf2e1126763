from contextlib import ExitStack
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import pytest

import yarnsim
from yarnsim import arguments


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({"a_new_flag": "x y"}, ["--a-new-flag=x y"]),
        ({"try_": True, "off": False, "unset": None, "seed": 0}, ["--try", "--seed=0"]),
        ({"conf": [Path("a"), "b"]}, ["--conf=a", "--conf=b"]),
        ({"D": {"a.b_c": True, "d": ["x", "y"]}}, ["-D=a.b_c=true", "-D=d=x,y"]),
        ({"until": timedelta(seconds=1.5)}, ["--until=1500ms"]),
        ({"from_": datetime(2024, 3, 1, 14, 30)}, ["--from=2024-03-01T14:30:00"]),
        ({"vary": {"node_vcores": np.array([4, 8])}}, ["--vary=node-vcores=4,8"]),
        ({"vary": {"root.a_b weight": "1..3"}}, ["--vary=root.a_b weight=1..3"]),
    ],
)
def test_keywords_become_flags(options, flags):
    assert arguments.Arguments(Path("inputs"), ExitStack()).flags(options) == flags


def test_values_that_begin_with_a_dash_stay_values(trace):
    trace.assign(app_id=["-a", "--json", "c"]).to_csv("--help", index=False)
    result = yarnsim.run("--help", nodes=1, out="-o")
    assert Path("-o/summary.json").exists()
    assert "--json" in yarnsim.explain("-o", "--json").text.splitlines()[0]
    assert len(result.apps) == 3


def test_a_setting_reaches_the_run(trace):
    settings = yarnsim.run(trace, D={"yarn.scheduler.minimum-allocation-mb": 2048}).settings
    assert settings.set_index("setting").value["yarn.scheduler.minimum-allocation-mb"] == "2048"


def test_several_dataframes_have_readable_names(trace):
    def names(traces):
        return [Path(path).stem for path in yarnsim.run(traces).summary["inputs"]["trace"]["paths"]]

    later = trace.assign(app_id=trace.app_id + "2")
    assert names([trace, later]) == ["trace-1", "trace-2"]
    assert names({"3/1": trace, "3-1": later}) == ["3-1", "3-1+"]


@pytest.mark.parametrize(
    ("command", "options"),
    [
        (yarnsim.run, {"scheduler": int}),
        (yarnsim.compare, {"scheduler": [int, "fair"]}),
        (yarnsim.sweep, {"vary": {"scheduler": [int, "fair"]}}),
    ],
)
def test_every_scheduler_passes_one_hook_which_can_set_the_environment(trace, monkeypatch, command, options):
    def hook(scheduler, stack, environment):
        environment["YARNSIM_NODES"] = "7"
        return "fifo" if scheduler is int else scheduler

    monkeypatch.setattr(arguments, "scheduler_name", hook)
    text = command(trace, **options).text
    assert "fifo" in text.lower()
    assert "7 nodes" in text or set(command(trace, **options).runs.cluster_nodes) == {7}
