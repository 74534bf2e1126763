"""Lets the binary reach a policy that lives in this process, such as one of a notebook."""

import copy
import re
import socketserver
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from .policy import Policy, SimulatorGone

SOCKET_FOLDER = "YARNSIM_SOCKET_DIR"


def serve(policy: Policy, stack: ExitStack, environment: dict[str, str]) -> str:
    """Returns the scheduler's name, which is good until the stack is closed."""
    if SOCKET_FOLDER not in environment:
        environment[SOCKET_FOLDER] = stack.enter_context(tempfile.TemporaryDirectory(prefix="yarnsim-"))
    folder = Path(environment[SOCKET_FOLDER])
    name = base = re.sub(r"[^\w.=-]", "_", policy.name or type(policy).__name__)
    number = 1
    while (folder / name).exists():
        number += 1
        name = f"{base}-{number}"
    stack.enter_context(_listening(policy, folder / name))
    return f"socket:{name}"


@contextmanager
def _listening(policy: Policy, path: Path) -> Iterator[None]:
    failures: list[BaseException] = []

    class Handler(socketserver.StreamRequestHandler):
        def handle(self) -> None:
            try:
                # If the simulator has hung up, its own message says why.
                with suppress(SimulatorGone):
                    copy.deepcopy(policy).play(self.rfile, self.wfile)  # No run sees what another has left.
            except BaseException as failure:
                failures.append(failure)

    class Server(socketserver.UnixStreamServer):
        request_queue_size = 1024  # Runs wait for their turn, since Python would gain nothing from threads.

    with Server(str(path), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield
        finally:
            server.shutdown()
            path.unlink()
            if failures:
                raise failures[0] from None  # It says more than that the policy "ended without an answer".
