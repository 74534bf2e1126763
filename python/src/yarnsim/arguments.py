"""Turns Python's values into a command line. It knows no list of flags, and leaves all checks to the binary."""

import datetime
import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from . import tables
from .errors import UsageError
from .results import Result
from .serving import Host


class Arguments:
    """The arguments and the environment of one command. What they need stays open in `stack` while it runs."""

    def __init__(self, inputs: Path, stack: ExitStack) -> None:
        self.environment = dict(os.environ)
        self.host = Host(stack, self.environment)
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
            elif isinstance(value, Mapping) and name != "scheduler":
                words += [f"{flag}={self._pair(name, key, item)}" for key, item in value.items()]
            elif value is not None and value is not False:
                words += [f"{flag}={word}" for word in self._words(name, value)]
        return words

    def operands(self, value: Any) -> list[str]:
        """Returns the paths of traces or results. The keys of a dict name its DataFrames and results."""
        if value is None:
            return []
        if isinstance(value, Mapping):
            paths = [self._named(item, str(name)) for name, item in value.items()]
        else:
            paths = self._words("trace", value)
        if not paths:  # The binary could not tell this from no trace, and would run its built-in example.
            raise UsageError("the list of traces is empty")
        return paths

    def _named(self, value: Any, name: str) -> str:
        if _is_list(value):
            raise UsageError("a dict names several traces; make a DataFrame of a dict of columns")
        if not isinstance(value, Result):
            return self._word("trace", value, name)
        link = self._links / _file_name(name)
        link.symlink_to(value.path, target_is_directory=True)
        return str(link)

    def keep_inputs(self, home: Path, words: list[str]) -> list[str]:
        """Copies the DataFrames' files below `home`, and returns the words with their new paths.

        Their folder is named after their content, so nothing that an earlier result rests on is replaced.
        """
        if not self._written:
            return words
        digest = hashlib.sha256()
        for file in sorted(self._inputs.iterdir()):
            digest.update(os.fsencode(file.name) + file.read_bytes())
        folder = home / digest.hexdigest()[:12]
        if not folder.exists():
            self._stack.push(lambda failure, *_: _remove(folder) if failure else None)
        shutil.copytree(self._inputs, folder, dirs_exist_ok=True)
        return [word.replace(str(self._inputs), str(folder)) for word in words]

    @cached_property
    def _links(self) -> Path:
        """A folder for links to results, since the binary calls each by the part of its path that differs."""
        return Path(self._stack.enter_context(tempfile.TemporaryDirectory(prefix="yarnsim-")))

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
            return self.host.name(value)
        if isinstance(value, os.PathLike):
            return os.fsdecode(value)
        if _is_table(value):
            return self._write(value, name)
        if isinstance(value, bool):
            return str(value).lower()
        if isinstance(value, datetime.timedelta):
            return f"{round(value / datetime.timedelta(milliseconds=1))}ms"
        if isinstance(value, datetime.date):
            return value.isoformat()
        return str(value)

    def _write(self, table: Any, name: str) -> str:
        name = _file_name(name)
        while name.lower() in self._written:  # Some file systems ignore case.
            name += "+"
        self._written.add(name.lower())
        self._inputs.mkdir(parents=True, exist_ok=True)
        path = self._inputs / f"{name}.parquet"
        tables.write(table, path)
        return str(path)


def _remove(folder: Path) -> None:
    """Takes its parent with it, unless that holds more."""
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        folder.parent.rmdir()


def _flag_name(keyword: str) -> str:
    return keyword.removesuffix("_").replace("_", "-")


def _file_name(name: str) -> str:
    return name.replace("/", "-").replace("\\", "-")


def _is_table(value: object) -> bool:
    return hasattr(value, "columns")


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | Mapping) and not _is_table(value)
