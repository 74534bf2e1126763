"""Temporary folders."""

import os
import shutil
import tempfile
import weakref
from pathlib import Path
from typing import NoReturn


class Scratch:
    """A folder that is removed once nothing refers to this object, or when Python exits."""

    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="yarnsim-"))
        self.remove = weakref.finalize(self, _remove, self.path, os.getpid())

    def __reduce__(self) -> NoReturn:
        raise TypeError("a copy of this result would outlive its temporary folder; copy its tables, or use load(out)")


def _remove(path: Path, maker: int) -> None:
    if os.getpid() == maker:  # A forked child has a copy of the object, and its parent may still need the folder.
        shutil.rmtree(path, ignore_errors=True)
