"""What the commands return: a command's JSON, its text, and the tables and report in its folder."""

from __future__ import annotations

import html
import json
import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import tables
from .binary import DONE, Reply
from .errors import YarnsimError
from .scratch import Scratch

if TYPE_CHECKING:
    from pandas import DataFrame


class Result:
    """An answer. Each name in `tables` is an attribute that holds a DataFrame, which is read when first used."""

    path: Path
    """The folder with the tables and the report."""
    summary: dict[str, Any]
    """What the command prints with --json."""
    text: str
    """What the command prints in a terminal, without the warnings. It is empty for a folder that was loaded."""
    warnings: list[str]
    passed: bool | None
    """False if the exit status was 3, as for a missed target. It is None for a folder that was loaded."""

    def __init__(
        self, path: Path, summary: dict[str, Any], reply: Reply | None = None, scratch: Scratch | None = None
    ) -> None:
        self.path = path
        self.summary = summary
        self.warnings = list(dict.fromkeys((summary.get("warnings") or []) + (reply.warnings if reply else [])))
        self.text = _without(self.warnings, reply.output) if reply else ""
        self.passed = reply.status == DONE if reply else None
        self._scratch = scratch
        self._stamps = {file: file.stat().st_mtime_ns for file in path.glob("*")}

    @property
    def tables(self) -> list[str]:
        """The names of the DataFrames."""
        return sorted({*self._files(), *self._records()})

    def _files(self) -> dict[str, Path]:
        return {file.stem: file for pattern in ("*.csv", "*.parquet") for file in self.path.glob(pattern)}

    def _records(self) -> dict[str, list[dict[str, Any]]]:
        """Returns the tables that are made of `summary`."""
        return {}

    def __getattr__(self, name: str) -> DataFrame:
        if name.startswith("_"):  # Notebooks and pickle ask for such names, the latter before `path` is set.
            raise AttributeError(name)
        if name in self._records():
            frame = tables.from_json(self._records()[name])
        elif name in self._files():
            frame = tables.read(self._unchanged(self._files()[name]))
        else:
            raise AttributeError(f"this result has no {name!r}; its tables are: {', '.join(self.tables)}")
        setattr(self, name, frame)
        return frame

    def _unchanged(self, file: Path) -> Path:
        """Files are read late, and by then another command may have written to the same `out`."""
        if file.stat().st_mtime_ns != self._stamps.get(file):
            raise YarnsimError(f"{file} has been replaced since this result was made; open the new one with load")
        return file

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self.tables})

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        head = self.text or f"{type(self).__name__} in {self.path}"
        return f"{head}\n\nTables: {', '.join(self.tables)}"

    def _repr_html_(self) -> str | None:
        report = self.path / "report.html"
        if not report.exists():
            return None
        # Without allow-same-origin the report cannot reach the notebook, nor the notebook's styles the report.
        return (
            '<iframe title="yarnsim report" sandbox="allow-scripts allow-forms allow-downloads" '
            'style="width: 100%; height: 720px; border: 0" '
            f'srcdoc="{html.escape(self._unchanged(report).read_text(encoding="utf-8"))}"></iframe>'
        )


class Run(Result):
    """One simulation, with the tables that docs/results.md describes."""

    apps: DataFrame
    containers: DataFrame

    def _records(self) -> dict[str, list[dict[str, Any]]]:
        # The folder's own `queues` is the timeline.
        return {"queue_totals": self.summary["queues"], "targets": self.summary.get("targets") or []}


class Comparison(Result):
    """Scenarios side by side. `totals`, `queue_totals` and `targets` have rows for each scenario and seed."""

    totals: DataFrame
    queue_totals: DataFrame
    targets: DataFrame

    @cached_property
    def results(self) -> dict[str, Run]:
        """The run of each scenario under the first seed, by the scenario's name."""
        self._unchanged(self.path / "comparison.json")
        return {
            scenario["name"]: Run(file.parent, read_summary(file.parent), scratch=self._scratch)
            for place, scenario in enumerate(self.summary["runs"], 1)
            for file in self.path.glob(f"{place}-*/summary.json")
        }

    def _records(self) -> dict[str, list[dict[str, Any]]]:
        scenarios = self.summary["runs"]
        runs = [
            ({"scenario": scenario["name"]} | self._repeat(place, summary), summary)
            for scenario in scenarios
            for place, summary in enumerate(scenario["summaries"])
        ]
        records = {
            "totals": [key | summary["totals"] for key, summary in runs],
            "queue_totals": [key | queue for key, summary in runs for queue in summary["queues"]],
            "targets": [key | target for key, summary in runs for target in summary.get("targets") or []],
        }
        if "traces" in self.summary:
            records["figures"] = [
                {"scenario": scenario["name"], "figure": name} | figure
                for scenario in scenarios
                for name, figure in scenario["figures"].items()
            ]
        return records

    def _repeat(self, place: int, summary: dict[str, Any]) -> dict[str, Any]:
        """Returns the columns that tell one run of a scenario from its others."""
        columns: dict[str, Any] = {key: summary[key] for key in ("seed", "day") if key in summary}
        if "traces" in self.summary:
            columns["trace"] = _short_names(self.summary["traces"])[place]
        return columns


class Sweep(Result):
    """Many runs, with a row for each in `runs`."""

    runs: DataFrame


class Explanation(Result):
    """Where the time went (`parts`), who held the room (`holders`), and what might help (`untried` or `trials`)."""

    def _records(self) -> dict[str, list[dict[str, Any]]]:
        names = ["trials"] if "trials" in self.summary else ["parts", "holders", "untried"]
        return {name: self.summary.get(name) or [] for name in names}


SUMMARIES = ("summary.json", "comparison.json", "answer.json")
KINDS: dict[str, type[Result]] = {
    "summary.json": Run,
    "comparison.json": Comparison,
    "runs.parquet": Sweep,
    "runs.csv": Sweep,
}


def load(folder: str | os.PathLike[str]) -> Result:
    """Opens a folder that was kept with `out=` or `--out`."""
    path = Path(folder).absolute()
    summary = read_summary(path)
    if not summary:
        raise YarnsimError(f"{os.fspath(folder)} is not a result: it has none of {', '.join(SUMMARIES)}")
    if "trials" in summary:
        return Explanation(path, summary)
    kind = next((kind for name, kind in KINDS.items() if (path / name).exists()), Result)
    return kind(path, summary)


def read_summary(folder: Path) -> dict[str, Any]:
    """Returns the JSON that a command left in its folder, which is empty if it left none."""
    for name in SUMMARIES:
        if (folder / name).exists():
            return dict(json.loads((folder / name).read_bytes()))
    return {}


def _short_names(paths: list[str]) -> list[str]:
    names = [Path(path).stem for path in paths]
    return names if len(set(names)) == len(names) else paths


def _without(warnings: list[str], text: str) -> str:
    for warning in warnings:
        text = text.replace(f"Warning: {warning}\n", "")
    return text.replace("\n\n\n", "\n\n").strip()
