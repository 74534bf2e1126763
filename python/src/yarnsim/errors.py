"""What the package raises and warns with."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .results import Result


class YarnsimError(Exception):
    """Bad input or a failed run. The message is the command line's."""

    result: Result | None = None
    """What the command answered all the same, as a sweep does when some of its runs fail."""


class UsageError(YarnsimError):
    """An unknown option, a value of the wrong form, or options that do not go together."""


class YarnsimWarning(UserWarning):
    """A cause for doubt about an answer."""
