"""Lets the binary reach policies that live in this process, such as those of a notebook."""

import copy
import re
import selectors
import socket
import tempfile
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from .errors import UsageError, YarnsimError
from .policy import Policy, SimulatorGone


class Host:
    """The policies of one command. They play in the caller's thread, so that Ctrl-C and debuggers reach them."""

    def __init__(self, stack: ExitStack, environment: dict[str, str]) -> None:
        self._stack, self._environment = stack, environment
        self._policies: dict[socket.socket, Policy] = {}

    def name(self, scheduler: object) -> str:
        """Returns the value of --scheduler for a name, a policy or the class of one."""
        if isinstance(scheduler, type) and issubclass(scheduler, Policy):
            scheduler = scheduler()
        if isinstance(scheduler, Policy):
            return f"socket:{self._listen_for(scheduler)}"
        if not isinstance(scheduler, str):
            raise UsageError(f"a scheduler is a name, a yarnsim.Policy or a list of those; not {scheduler!r}")
        return scheduler

    def attend(self, command: Future[Any]) -> None:
        """Plays the runs that call, one at a time, until the command is done."""
        if not self._policies:
            return
        done, alarm = socket.socketpair()
        command.add_done_callback(lambda _: _hang_up(alarm))
        with done, alarm, selectors.DefaultSelector() as selector:
            for source in done, *self._policies:
                selector.register(source, selectors.EVENT_READ, source)
            while done not in (ready := [key.data for key, _ in selector.select()]):
                self._play(ready[0])

    def turn_away(self) -> None:
        """Turns away the runs that wait."""
        for listener in self._policies:
            listener.close()

    def _play(self, listener: socket.socket) -> None:
        connection, _ = listener.accept()
        # If the simulator hangs up, its own message says why.
        with connection, connection.makefile("rb") as reader, suppress(SimulatorGone):
            try:
                policy = copy.deepcopy(self._policies[listener])  # No run sees what another has left.
                policy.play(reader.readline, connection.sendall)
            finally:
                _hang_up(connection)

    @cached_property
    def _folder(self) -> Path:
        folder = self._stack.enter_context(tempfile.TemporaryDirectory(prefix="yarnsim-"))
        self._environment["YARNSIM_SOCKET_DIR"] = folder
        return Path(folder)

    def _listen_for(self, policy: Policy) -> str:
        name = base = re.sub(r"[^\w.=-]", "_", policy.name or type(policy).__name__)
        number = 1
        while (self._folder / name).exists():
            number += 1
            name = f"{base}-{number}"
        listener = self._stack.enter_context(socket.socket(socket.AF_UNIX))
        try:
            listener.bind(str(self._folder / name))
        except OSError as error:
            raise YarnsimError(
                f"cannot listen at {self._folder / name}: {error}; shorten the policy's name or TMPDIR"
            ) from None
        listener.listen(socket.SOMAXCONN)
        self._policies[listener] = policy
        return name


def _hang_up(end: socket.socket) -> None:
    """To close it would not do, since a forked child may have a copy. Either end may be closed already."""
    with suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)
