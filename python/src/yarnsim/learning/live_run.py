"""Turns `run` inside out: the caller asks for each turn, where a policy would be called."""

import os
import threading
import weakref
from collections.abc import Mapping
from concurrent.futures import Future, wait
from queue import SimpleQueue
from typing import Any, NoReturn

from .. import commands
from ..background import in_background
from ..errors import UsageError, YarnsimError
from ..policy import Policy, ReadLine, Session, SimulatorGone, Write
from ..results import Run


class LiveRun:
    """A run that waits for its caller between turns. It ends its process when it is closed or collected."""

    def __init__(self, trace: commands.Traces, options: Mapping[str, Any], *, oracle: bool) -> None:
        relay = _Relay()
        self.result: Run | None = None
        self._maker = os.getpid()  # A forked child has this object, but not the thread.
        # The thread must not refer to this object, or that would never be collected.
        self._outcome = in_background(lambda: commands.run(trace, scheduler=relay, **options))
        self._outcome.add_done_callback(lambda _: relay.streams.put(None))
        self._hang_up = weakref.finalize(self, _hang_up, relay, self._outcome, self._maker)
        try:
            streams = relay.streams.get()
            if streams is None:
                self._fail()
            self._session = Session(*streams, oracle=oracle)
        except SimulatorGone:
            self._fail()
        except BaseException:
            self.close()
            raise
        self.cluster = self._session.cluster

    def next_turn(self) -> None:
        """Ends this turn, and waits for the next one or for `result`."""
        try:
            if self._session.next_turn():
                return
        except SimulatorGone:
            self._fail()
        self.close()
        self.result = self._outcome.result()

    def close(self) -> None:
        """Returns once the process has ended."""
        self._hang_up()
        if os.getpid() == self._maker:
            wait([self._outcome])

    def _fail(self) -> NoReturn:
        self.close()
        raise self._outcome.exception() or YarnsimError(
            "the simulator has ended without asking its scheduler"
        ) from None


class _Relay(Policy):
    """Lends the streams of one run to another thread."""

    name = "agent"

    def __init__(self) -> None:
        self.streams: SimpleQueue[tuple[ReadLine, Write] | None] = SimpleQueue()  # None once the command has ended
        self.returned = threading.Event()
        self._has_played = False

    def __deepcopy__(self, memo: object) -> "_Relay":
        return self

    def play(self, read_line: ReadLine, write: Write) -> None:
        if self._has_played:
            raise UsageError("an episode is one run, but `days` and a trace with only totals make several")
        self._has_played = True
        self.streams.put((read_line, write))
        self.returned.wait()


def _hang_up(relay: _Relay, outcome: Future[Run], maker: int) -> None:
    """A binary that gets no answer stops, and `run` then removes its files."""
    relay.returned.set()
    # The garbage collector may call this in any thread, also in the one that it would wait for.
    if threading.current_thread() is threading.main_thread() and os.getpid() == maker:
        wait([outcome])
