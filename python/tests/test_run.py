import json
import subprocess
import warnings
from datetime import timedelta
from pathlib import Path

import pandas as pd
import pytest

import yarnsim
from yarnsim import binary


def test_a_run_is_the_command_lines(trace):
    trace.to_csv("trace.csv", index=False)
    printed = subprocess.check_output([binary.find(), "run", "trace.csv", "--nodes=1", "--scheduler=fair", "--json"])

    result = yarnsim.run(trace, nodes=1, scheduler="fair")

    assert result.summary["totals"] == json.loads(printed)["totals"]
    assert list(result.apps.app_id) == ["load", "report", "query"]
    assert len(result.containers) == result.summary["totals"]["containers"]
    assert result.queue_totals.set_index("queue").loc["root.etl", "duration_ms.count"] == 2
    assert result.passed


def test_every_table_can_be_read(trace):
    result = yarnsim.run(trace)
    assert {"apps", "containers", "waits", "spans", "targets"} <= set(result.tables) <= set(dir(result))
    for name in result.tables:
        assert isinstance(getattr(result, name), pd.DataFrame)
    with pytest.raises(AttributeError, match="its tables are: apps, "):
        _ = result.aps


@pytest.mark.parametrize("tables", ["parquet", "csv"])
def test_whole_numbers_stay_whole_and_names_stay_text(trace, tables):
    trace = trace.assign(app_id=["007", "008", "009"], duration_ms=[1_000, 1_000, 900_000])
    apps = yarnsim.run(trace, nodes=8, until=timedelta(minutes=5), tables=tables).apps
    assert apps.finish_ms.dtype == "Int64"
    assert list(apps.app_id[apps.finish_ms.isna()]) == ["009"]


def test_the_cluster_and_the_events_may_be_dataframes(trace):
    cluster = pd.DataFrame({"node": ["big", "other"], "memory_mb": 131072, "vcores": 32})
    events = pd.DataFrame({"time_ms": [20_000], "action": "node-down", "target": "big"})
    result = yarnsim.run(trace, cluster=cluster, events=events)
    assert set(result.containers.node) == {"big", "other"}
    assert result.events.loc[0, ["time_ms", "target"]].tolist() == [20_000, "big"]


def test_an_index_is_neither_lost_nor_an_unknown_column(trace):
    assert list(yarnsim.run(trace.set_index("app_id")).apps.app_id) == list(trace.app_id)
    assert yarnsim.run(trace.iloc[[2, 0, 1]], nodes=8).warnings == []


def test_a_missed_target_is_a_result(trace):
    result = yarnsim.run(trace, target=["max(duration) < 1s", "max(duration) < 1h"])
    assert result.passed is False
    assert list(result.targets.met) == [False, True]


def test_drawn_days_have_a_row_each():
    assert len(yarnsim.run(yarnsim.generate(nodes=2, duration="1h"), days=3).runs) == 3


def test_errors_have_the_command_lines_message(trace):
    with pytest.raises(yarnsim.YarnsimError, match=r"^absent\.csv: no such file") as failure:
        yarnsim.run("absent.csv")
    assert not isinstance(failure.value, yarnsim.UsageError)
    with pytest.raises(yarnsim.UsageError, match=r"^unknown flag: --node-size\nSee"):
        yarnsim.run(trace, node_size=3)


def test_no_traces_do_not_become_the_example():
    with pytest.raises(yarnsim.UsageError, match="empty"):
        yarnsim.run(Path().glob("*.parquet"))


def test_a_warning_is_given_once_at_the_callers_line(trace, capfd):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        result = yarnsim.run(trace.assign(notes="x"), nodes=8)
        yarnsim.explain(result)

    (warning,) = caught
    assert (warning.category, warning.filename) == (yarnsim.YarnsimWarning, __file__)
    assert "notes" in str(warning.message)
    assert result.warnings == [str(warning.message)]
    assert "notes" not in repr(result)
    assert capfd.readouterr() == ("", "")


def test_a_failed_run_leaves_the_inputs_of_a_kept_result_alone(trace):
    kept = yarnsim.run(trace, nodes=1, out="today")
    with pytest.raises(yarnsim.YarnsimError):
        yarnsim.run(trace.drop(columns="submit_ms"), out="today")
    assert len(yarnsim.explain(kept, try_=True).trials) > 0


def test_a_result_does_not_show_the_tables_of_a_later_one(trace):
    earlier = yarnsim.run(trace, nodes=1, out="today")
    yarnsim.run(trace.head(1), nodes=1, out="today")
    with pytest.raises(yarnsim.YarnsimError, match="has been replaced since"):
        _ = earlier.apps
