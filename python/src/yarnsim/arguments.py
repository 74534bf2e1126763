"""Turns Python's values into a command line. It knows no list of flags, and leaves all checks to the binary."""

import datetime
import os
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from . import tables
from .scheduler import scheduler_name


class Arguments:
    """The arguments and the environment of one command. What they need stays open in `stack` while it runs."""

    def __init__(self, inputs: Path, stack: ExitStack) -> None:
        self.environment = dict(os.environ)
        self._inputs = inputs
        self._stack = stack
        self._written: set[str] = set()

    def flags(self, options: Mapping[str, Any]) -> list[str]:
        """Returns each flag with its value in one word, so that a value may begin with a dash."""
        words = []
        for keyword, value in options.items():
            name = _flag_name(keyword)
            flag = f"-{name}" if len(name) == 1 else f"--{name}"
            if value is True:
                words.append(flag)
            elif isinstance(value, Mapping):
                words += [f"{flag}={self._pair(name, key, item)}" for key, item in value.items()]
            elif value is not None and value is not False:
                words += [f"{flag}={word}" for word in self._words(name, value)]
        return words

    def operands(self, value: Any) -> list[str]:
        """Returns the paths of traces or results. The keys of a dict name its DataFrames."""
        if isinstance(value, Mapping):
            return [word for name, trace in value.items() for word in self._words("trace", trace, str(name))]
        return [] if value is None else self._words("trace", value)

    def _pair(self, flag: str, key: str, value: Any) -> str:
        if flag != "vary":
            return f"{key}={','.join(self._words(key, value))}"
        if key.isidentifier():  # A property has dots or blanks, and keeps its underscores.
            key = _flag_name(key)
        values = self._words(key, value)
        if _is_list(value) and (key == "what-if" or any("," in word for word in values)):
            return f"{key}={';'.join(values)};"  # One semicolon is enough to make commas part of a value.
        return f"{key}={','.join(values)}"

    def _words(self, flag: str, value: Any, name: str = "") -> list[str]:
        name = name or flag
        if _is_list(value):
            return [self._word(flag, item, f"{name}-{number}") for number, item in enumerate(value, 1)]
        return [self._word(flag, value, name)]

    def _word(self, flag: str, value: Any, name: str) -> str:
        if flag == "scheduler":
            return scheduler_name(value, self._stack, self.environment)
        if isinstance(value, os.PathLike):
            return os.fsdecode(value)
        if _is_table(value):
            return self._write(value, name)
        if isinstance(value, bool):
            return str(value).lower()
        if isinstance(value, datetime.timedelta):
            return f"{round(value / datetime.timedelta(milliseconds=1))}ms"
        if isinstance(value, datetime.date | datetime.time):
            return value.isoformat()
        return str(value)

    def _write(self, table: Any, name: str) -> str:
        name = name.replace("/", "-").replace("\\", "-")
        while name.lower() in self._written:  # Some file systems ignore case.
            name += "+"
        self._written.add(name.lower())
        self._inputs.mkdir(parents=True, exist_ok=True)
        path = self._inputs / f"{name}.parquet"
        tables.write(table, path)
        return str(path)


def _flag_name(keyword: str) -> str:
    return keyword.removesuffix("_").replace("_", "-")


def _is_table(value: object) -> bool:
    return hasattr(value, "columns")


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str) and not _is_table(value)
