"""The commands, as functions. Each keyword is a flag: `node_memory="8GiB"` is `--node-memory 8GiB`."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from . import binary, tables
from .arguments import Arguments
from .errors import YarnsimWarning
from .results import Comparison, Explanation, Result, Run, Sweep, read_summary
from .scratch import Scratch

if TYPE_CHECKING:
    from pandas import DataFrame

Location: TypeAlias = "str | os.PathLike[str]"
Trace: TypeAlias = "DataFrame | Location"
Traces: TypeAlias = "Trace | Iterable[Trace] | Mapping[str, Trace] | None"
R = TypeVar("R", bound=Result)


def run(trace: Traces = None, *, out: Location | None = None, **options: Any) -> Run:
    """Simulates a trace, or several together, or else the built-in example."""
    result = _answer(Run, "run", trace, out, options)
    _warn(result.warnings)
    return result


def compare(trace: Traces = None, *, out: Location | None = None, **options: Any) -> Comparison:
    """Runs schedulers, configurations or releases side by side, or compares a list of results."""
    result = _answer(Comparison, "compare", trace, out, options)
    _warn(result.warnings)
    return result


def sweep(trace: Traces = None, *, out: Location | None = None, **options: Any) -> Sweep:
    """Runs every combination of the values in `vary`, such as `{"nodes": [8, 16], "scheduler": ["fifo", "fair"]}`."""
    result = _answer(Sweep, "sweep", trace, out, options)
    _warn(result.warnings)
    return result


def explain(result: Location, app: str | None = None, *, out: Location | None = None, **options: Any) -> Explanation:
    """Says where the time went in a result, or in one application. With `try_=True` it tries what might help."""
    operands = [result] if app is None else [result, app]
    explanation = _answer(Explanation, "explain", operands, out, options, writes=bool(out or options.get("try_")))
    _warn(explanation.warnings)
    return explanation


def generate(*, out: Location | None = None, **options: Any) -> DataFrame:
    """Makes a synthetic trace. `out` keeps it in a file too."""
    scratch = Scratch()
    path = Path(out or scratch.path / "trace.parquet")
    with ExitStack() as stack:
        stack.callback(scratch.remove)
        arguments = Arguments(scratch.path / "inputs", stack)
        _warn(binary.call(["generate", *arguments.flags({**options, "out": path})], arguments.environment).warnings)
        return tables.read(path)


def _answer(
    kind: type[R], command: str, operands: Any, out: Location | None, options: dict[str, Any], writes: bool = True
) -> R:
    scratch = Scratch()
    folder = Path(out or scratch.path / "result").absolute()
    with _removed_on_failure(scratch), ExitStack() as stack:
        # `explain --try` reads a result's inputs again, so those that were DataFrames must last as long as it does.
        arguments = Arguments(Path(f"{folder}.inputs"), stack)
        flags = arguments.flags({**options, "out": folder if writes else None})
        rest = ["--", *arguments.operands(operands)]
        reply = binary.call([command, *flags, *rest], arguments.environment)
        summary = read_summary(folder)
        if not summary:  # A command that only reads results stores no JSON, and is quick to ask again.
            summary = json.loads(binary.call([command, *flags, "--format=json", *rest], arguments.environment).output)
    return kind(folder, summary, reply, scratch)


@contextmanager
def _removed_on_failure(scratch: Scratch) -> Iterator[None]:
    # A notebook keeps the last traceback, which would keep the folder.
    try:
        yield
    except BaseException:
        scratch.remove()
        raise


def _warn(messages: Iterable[str]) -> None:
    for message in messages:
        warnings.warn(message, YarnsimWarning, stacklevel=3)
