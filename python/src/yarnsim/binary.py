"""Finds the binary and calls it."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from .background import in_background
from .errors import UsageError, YarnsimError
from .serving import Host

BUNDLED = Path(__file__).parent / "bin" / ("yarnsim.exe" if sys.platform == "win32" else "yarnsim")

DONE, FAILED, WRONG_USAGE, MISSED = 0, 1, 2, 3


class Reply(NamedTuple):
    """What a command printed, if it gave an answer."""

    output: str
    warnings: list[str]
    status: int
    message: str


def find() -> str:
    """Returns the user's own binary if YARNSIM_BINARY names one, and otherwise the package's."""
    return os.environ.get("YARNSIM_BINARY") or str(BUNDLED)


def call(arguments: Sequence[str], environment: Mapping[str, str], host: Host | None = None) -> Reply:
    """Runs the binary to its end, and raises its message if it fails without an answer."""
    # The output goes to a file, so that the child never blocks on it while we follow its standard error.
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
        with subprocess.Popen(
            [find(), *arguments],
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        ) as child:
            assert child.stderr
            followed = in_background(_follow, child.stderr)
            try:
                if host:
                    host.attend(followed)
                warnings, message = followed.result()
            except BaseException:
                if host:
                    host.turn_away()
                _stop(child)
                raise
        output.seek(0)
        reply = Reply(output.read(), warnings, child.returncode, message)
    if reply.status in (DONE, MISSED) or (reply.status == FAILED and reply.output):
        return reply
    # A panic of Go has the status of wrong usage too, but no message.
    error = UsageError if reply.status == WRONG_USAGE and message else YarnsimError
    raise error(message or f"{find()} ended with status {reply.status}")


def _follow(lines: Iterable[str]) -> tuple[list[str], str]:
    """Returns the warnings and the closing message. All else, such as what a policy prints, is passed on at once."""
    warnings, message = [], ""
    for line in lines:
        if line.startswith("yarnsim: "):
            sys.stderr.write(message)  # Only the last such line begins the closing message.
            message = line
        elif line.startswith("Warning: "):
            warnings.append(line.removeprefix("Warning: ").rstrip("\n"))
        elif message:
            message += line
        else:
            sys.stderr.write(line)
    return warnings, message.removeprefix("yarnsim: ").rstrip("\n")


def _stop(child: "subprocess.Popen[str]") -> None:
    # Ctrl-C has usually reached the child too, and a second signal would end it before it has cleaned up.
    try:
        child.wait(timeout=1)
    except subprocess.TimeoutExpired:
        child.terminate()
        child.wait()
