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
from .errors import YarnsimError, YarnsimWarning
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
    """Runs schedulers, configurations or releases side by side, or compares a list or dict of results."""
    if isinstance(trace, list | tuple) and all(isinstance(item, Result) for item in trace):
        trace = {f"result-{number}": item for number, item in enumerate(trace, 1)}
    result = _answer(Comparison, "compare", trace, out, options)
    _warn(result.warnings)
    return result


def sweep(trace: Traces = None, *, out: Location | None = None, **options: Any) -> Sweep:
    """Runs every combination of the values in `vary`, such as `{"nodes": [8, 16], "scheduler": ["fifo", "fair"]}`."""
    result = _answer(Sweep, "sweep", trace, out, options)
    _warn(result.warnings)
    return result


def explain(result: Traces, app: str | None = None, *, out: Location | None = None, **options: Any) -> Explanation:
    """Says where the time went in a result, or in one application. With `try_=True` it tries what might help.

    Given a trace and not a result, it first runs that, with all the options but `try_`, `seeds`, `from_` and `to`.
    """
    if not (isinstance(result, Result) or _is_stored_run(result)):
        own = {name: options.pop(name, None) for name in ("try_", "seeds", "from_", "to")}
        result, options = _answer(Run, "run", result, None, options), own
        _warn(result.warnings)
    operands = [result] if app is None else [result, app]
    explanation = _answer(Explanation, "explain", operands, out, options, writes=bool(out or options.get("try_")))
    known = result.warnings if isinstance(result, Result) else []
    _warn(warning for warning in explanation.warnings if warning not in known)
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
        arguments = Arguments(scratch.path / "inputs", stack)
        words = [*arguments.flags({**options, "out": folder if writes else None}), "--", *arguments.operands(operands)]
        if out:  # `explain --try` reads a result's inputs again, so they must last as long as it does.
            words = arguments.keep_inputs(Path(f"{folder}.inputs"), words)
        reply = binary.call([command, *words], arguments.environment, arguments.host)
        summary = read_summary(folder)
        if not summary:  # A command that only reads results stores no JSON, and is quick to ask again.
            summary = json.loads(binary.call([command, "--format=json", *words], arguments.environment).output)
    result = kind(folder, summary, reply, scratch)
    if reply.status == binary.FAILED:
        raise _failure(reply.message, result)
    return result


def _failure(message: str, result: Result) -> YarnsimError:
    error = YarnsimError(f"{message}\n\n{result.text}")  # The message only counts the failures; the text says why.
    error.result = result
    return error


def _is_stored_run(value: object) -> bool:
    return isinstance(value, str | os.PathLike) and Path(value, "summary.json").exists()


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
