from datetime import timedelta

import pandas as pd
import pytest

import yarnsim


def test_a_comparison_has_each_scenario_and_seed(trace):
    comparison = yarnsim.compare(trace, nodes=1, scheduler=["fifo", "fair"], seeds=2)

    assert list(comparison.totals.scenario) == ["fifo", "fifo", "fair", "fair"]
    assert list(comparison.totals.seed) == [0, 1, 0, 1]
    assert {name: run.summary["scheduler"] for name, run in comparison.results.items()} == {
        "fifo": "fifo",
        "fair": "fair",
    }
    assert "Who gains and who loses" in repr(comparison)


def test_each_trace_has_its_own_rows(trace):
    traces = {"whole": trace, "part": trace.head(2)}
    comparison = yarnsim.compare(traces, each_trace=True, nodes=1, scheduler=["fifo", "fair"])

    assert comparison.totals[["trace", "apps"]].to_numpy().tolist() == [["whole", 3], ["part", 2]] * 2
    apps = comparison.figures.set_index(["scenario", "figure"]).loc["fair", "apps"]
    assert (apps["mean"], apps["difference.mean"]) == (2.5, 0)


def test_results_are_compared_under_readable_names(trace):
    large, small = yarnsim.run(trace, nodes=4), yarnsim.run(trace, nodes=1)
    assert list(yarnsim.compare([large, small]).totals.scenario) == ["result-1", "result-2"]

    comparison = yarnsim.compare({"large": large, "small": small}, no_worse_than="10%")
    assert list(comparison.totals.scenario) == ["large", "small"]
    assert comparison.passed is False
    assert len(large.apps) == 3  # Removing the links has left what they led to.


def test_explain_takes_a_result_a_folder_or_a_trace(trace):
    parts = yarnsim.explain(yarnsim.run(trace, nodes=1, out="kept")).parts
    assert "waiting" in set(parts.part)
    pd.testing.assert_frame_equal(yarnsim.explain("kept").parts, parts)
    pd.testing.assert_frame_equal(yarnsim.explain(trace, nodes=1).parts, parts)


def test_explain_reruns_a_dataframe_whose_result_is_gone(trace):
    yarnsim.run(trace, nodes=1, out="kept")
    trials = yarnsim.explain("kept", try_=True, out="tried").trials
    assert trials.helps.any()
    pd.testing.assert_frame_equal(yarnsim.load("tried").trials, trials)


def test_a_sweep_has_every_combination(trace):
    what_ifs = ["none", "queue=etl, id=load: drop"]
    runs = yarnsim.sweep(trace, vary={"nodes": range(1, 3), "what_if": what_ifs}).runs
    assert list(zip(runs.cluster_nodes, runs.apps, strict=True)) == [(1, 3), (1, 2), (2, 3), (2, 2)]


def test_a_value_of_a_sweep_may_hold_commas(trace):
    runs = yarnsim.sweep(trace, scheduler="fair", vary={"root.etl maxResources": ["40960 mb, 8 vcores"]}).runs
    assert list(runs["root.etl maxResources"]) == ["40960 mb, 8 vcores"]


def test_a_sweep_that_partly_fails_says_why_and_keeps_its_rows(trace):
    with pytest.raises(yarnsim.YarnsimError, match=r"(?s)^1 of 2 runs failed.*ended without an answer") as failure:
        yarnsim.sweep(trace, vary={"scheduler": ["fifo", "exec:false"]})
    assert list(failure.value.result.runs.error.notna()) == [False, True]


def test_generate_gives_a_trace(temporary):
    trace = yarnsim.generate(nodes=2, duration=timedelta(hours=1), mix={"spark": 1, "tez": 1})
    assert set(trace.app_type.dropna()) == {"spark", "tez"}
    assert 1_800_000 < trace.submit_ms.max() <= 3_600_000
    assert not list(temporary.iterdir())
    assert yarnsim.generate(like=trace, duration="3h").submit_ms.max() > 3_600_000
