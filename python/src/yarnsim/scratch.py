"""Temporary folders."""

import shutil
import tempfile
import weakref
from pathlib import Path
from typing import NoReturn


class Scratch:
    """A folder that is removed once nothing refers to this object, or when Python exits."""

    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="yarnsim-"))
        self.remove = weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a copy of this result would outlive its temporary folder; copy its tables, or use load(out)")
