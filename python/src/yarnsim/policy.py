"""The base of a scheduling policy in Python."""

import json
import sys
from collections.abc import Callable, Collection, Mapping
from contextlib import redirect_stdout, suppress
from typing import Any, TypeAlias

from .cluster import Cluster
from .errors import UsageError

ReadLine: TypeAlias = Callable[[], bytes]
Write: TypeAlias = Callable[[bytes], object]


class SimulatorGone(Exception):
    """The simulator has stopped before the end of the run."""


class Session:
    """One run, as its policy takes part in it."""

    def __init__(self, read_line: ReadLine, write: Write, *, oracle: bool, reads: Collection[str] = ()) -> None:
        self._read_line, self._write = read_line, write
        start = self._hear()
        self.settings: dict[str, str] = start["settings"]
        self.cluster = Cluster(start)
        self._answer_is_due = False
        self._say(json.dumps({"protocol": 1, "changes": True, "oracle": oracle, "settings": list(reads)}))

    def next_turn(self) -> bool:
        """Ends the policy's turn, and waits for the next. Returns False at the end of the run."""
        if self._answer_is_due:
            self._say(self.cluster._take_answer())
        message = self._hear()
        self.cluster._read(message)
        self._answer_is_due = bool(message["type"] == "turn")
        return self._answer_is_due

    def _hear(self) -> Any:
        try:
            line = self._read_line()
        except ConnectionError:
            raise SimulatorGone from None
        if not line.endswith(b"\n"):
            raise SimulatorGone
        return json.loads(line.decode())

    def _say(self, line: str) -> None:
        try:
            self._write(f"{line}\n".encode())
        except ConnectionError:
            raise SimulatorGone from None


class Policy:
    """Derive a class from this, write `decide`, and give it to `yarnsim.run` as the scheduler."""

    name = ""
    """What results call it, if not by the name of its class."""
    oracle = False
    """Whether it is told how long tasks take. Its results then carry a warning."""
    settings: Mapping[str, Any] = {}
    """Its own settings, with their defaults. The property `yarnsim.program.NAME` sets one for a run."""

    def start(self, cluster: Cluster) -> None:
        """Is called before the run, when the cluster has no nodes yet."""

    def decide(self, cluster: Cluster) -> None:
        """Is called when something has changed while a job waits, and at the time given to `cluster.wake_at`."""
        raise NotImplementedError(f"{type(self).__name__} needs a method decide(self, cluster)")

    def finish(self, cluster: Cluster) -> None:
        """Is called when the run is over."""

    def main(self) -> None:
        """Plays one run over standard input and output, for `--scheduler 'exec:python policy.py'`."""
        answers = sys.stdout.buffer

        def write(answer: bytes) -> None:
            answers.write(answer)
            answers.flush()

        # What the policy prints is no answer. If the simulator hangs up, its own message says why.
        with redirect_stdout(sys.stderr), suppress(SimulatorGone):
            self.play(sys.stdin.buffer.readline, write)

    def play(self, read_line: ReadLine, write: Write) -> None:
        """Plays one run over any connection."""
        session = Session(read_line, write, oracle=self.oracle, reads=self.settings)
        self.settings = {
            name: _read_setting(name, session.settings[name], default) if name in session.settings else default
            for name, default in self.settings.items()
        }
        self.start(session.cluster)
        while session.next_turn():
            self.decide(session.cluster)
        self.finish(session.cluster)


def _read_setting(name: str, text: str, default: object) -> object:
    """A value is of the kind of its default: true or false, a number, or text."""
    try:
        if isinstance(default, bool):
            return {"true": True, "false": False}[text.lower()]
        if isinstance(default, int | float):
            return type(default)(text)
    except (KeyError, ValueError):
        raise UsageError(f"yarnsim.program.{name} takes a value like {default}, not {text!r}") from None
    return text
