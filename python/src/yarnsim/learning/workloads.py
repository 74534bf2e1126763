"""Gives each seed its workload."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from .. import commands
from ..commands import Trace
from ..errors import UsageError

Source: TypeAlias = "Trace | Sequence[Trace] | Callable[[int], Trace] | None"

# Small enough for an episode to take a moment, and with what every reward needs.
NODES = 4
GENERATE = {"duration": "2h", "daily_swing": 0, "queues": 1, "estimates": 3, "deadlines": 5}


class Workloads:
    """The traces of an environment, and the flags of `run` that go with them."""

    def __init__(self, source: Source, generate: Mapping[str, Any] | None, options: Mapping[str, Any]) -> None:
        if source is not None and generate is not None:
            raise UsageError("give either trace or generate, not both")
        if isinstance(source, Mapping):
            raise UsageError("give the traces as a list, of which each seed takes one")
        if isinstance(source, list | tuple) and not source:
            raise UsageError("the list of traces is empty")
        self._source, self._generate, self.options = source, dict(generate or {}), dict(options)
        if "seed" in self._generate:
            raise UsageError("generate takes its seed from reset(seed=...)")
        if source is None and "like" not in self._generate:
            # A size that is given on one side holds for the other, or the load would not be the one asked for.
            size = {key: options[key] for key in ("nodes", "node_memory") if key in options}
            self._generate = {**GENERATE, "nodes": NODES, **size, **self._generate}
            if not {"cluster", "scenario"} & options.keys():
                size = {key: self._generate[key] for key in ("nodes", "node_memory") if key in self._generate}
                self.options = size | self.options

    def trace(self, seed: int) -> Trace:
        source = self._source
        if source is None:
            return commands.generate(seed=seed, **self._generate)
        if isinstance(source, list | tuple):
            traces: Sequence[Trace] = source
            return traces[seed % len(traces)]
        return source(seed) if callable(source) else source  # type: ignore[return-value]
