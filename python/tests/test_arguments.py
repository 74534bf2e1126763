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


class Mine(yarnsim.Policy):
    def decide(self, cluster):
        for job in cluster.waiting:
            cluster.serve(job)


def test_a_sweep_varies_policies_and_its_rows_can_be_run_again(trace):
    runs = yarnsim.sweep(trace, vary={"scheduler": [Mine, "fair"], "nodes": [1, 2]}).runs
    assert set(runs.scheduler) == {"socket:Mine", "fair"}
    assert yarnsim.run(trace, nodes=runs.nodes.max()).summary["cluster"]["nodes"] == 2


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda trace: {"trace": trace.assign(notes=[1, "b", 2])}, "must be of one type.*notes"),
        (lambda trace: {"trace": trace.to_dict("list")}, "make a DataFrame"),
        (lambda trace: {"scheduler": {"mine": Mine}}, "a scheduler is a name"),
    ],
)
def test_what_cannot_be_handed_over_is_named(trace, change, message):
    with pytest.raises(yarnsim.YarnsimError, match=message):
        yarnsim.run(**change(trace))


def test_cells_as_pandas_makes_them(trace):
    seconds = np.array([1.001, 16.1, 2])
    trace = trace.assign(tags=[["nightly", "etl"], ["nightly"], []], duration_ms=seconds * 1000)
    result = yarnsim.run(trace, target="tag=nightly: max(duration) < 1h")
    assert result.targets.apps.tolist() == [2]
    assert result.apps.critical_path_ms.tolist() == [1001, 16_100, 2000]
