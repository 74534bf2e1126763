"""The tests use the installed package. After `pip install -e python` that is the checkout's."""

import tempfile

import pandas as pd
import pytest


@pytest.fixture(autouse=True)
def temporary(tmp_path_factory, tmp_path, monkeypatch):
    """Runs each test in an empty folder, and returns another, in which all temporary files are made."""
    folder = tmp_path_factory.mktemp("temporary")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


@pytest.fixture
def trace():
    """Three applications in two queues, which have to wait on one node."""
    return pd.DataFrame(
        {
            "app_id": ["load", "report", "query"],
            "submit_ms": [0, 5_000, 10_000],
            "queue": ["etl", "etl", "adhoc"],
            "count": [20, 10, 2],
            "duration_ms": [60_000, 30_000, 5_000],
            "memory_mb": 8192,
        }
    )
