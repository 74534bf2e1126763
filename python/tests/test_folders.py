import pickle
from html.parser import HTMLParser

import pandas as pd
import pytest

import yarnsim


def test_a_temporary_folder_lives_as_long_as_its_results(trace, temporary):
    run = yarnsim.compare(trace).results["fair"]
    assert len(run.apps) == 3
    del run
    assert not list(temporary.iterdir())


def test_a_failure_leaves_nothing(trace, temporary):
    with pytest.raises(yarnsim.YarnsimError) as _kept_as_by_a_notebook:
        yarnsim.run(trace, scheduler="absent")
    assert not list(temporary.iterdir())


def test_a_temporary_result_refuses_to_be_pickled(trace):
    with pytest.raises(TypeError, match="temporary folder"):
        pickle.dumps(yarnsim.run(trace))


@pytest.mark.parametrize(
    ("command", "options", "table"),
    [(yarnsim.run, {}, "apps"), (yarnsim.compare, {}, "totals"), (yarnsim.sweep, {"vary": {"nodes": [1, 2]}}, "runs")],
)
def test_a_kept_folder_opens_as_it_was(trace, command, options, table):
    result = command(trace, out="kept", **options)
    kind, frame = type(result), getattr(result, table)
    del result

    loaded = yarnsim.load("kept")
    assert type(loaded) is kind
    assert table in repr(loaded)
    pd.testing.assert_frame_equal(getattr(loaded, table), frame)


def test_only_a_result_is_loaded():
    with pytest.raises(yarnsim.YarnsimError, match="is not a result"):
        yarnsim.load(".")


def test_a_notebook_gets_the_whole_report_in_one_sandboxed_frame(trace):
    result = yarnsim.run(trace.assign(name='"></iframe><b>&amp; é'))
    tags = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(result._repr_html_())

    ((tag, attributes),) = tags
    assert tag == "iframe"
    assert set(attributes["sandbox"].split()) == {"allow-scripts", "allow-forms", "allow-downloads"}
    assert attributes["srcdoc"] == (result.path / "report.html").read_text(encoding="utf-8")


def test_an_answer_without_a_report_is_shown_as_text(trace):
    explanation = yarnsim.explain(trace, nodes=1)
    assert explanation._repr_html_() is None
    assert "Where the time went" in repr(explanation)
