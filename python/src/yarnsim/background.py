"""Work in another thread."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")


def in_background(function: Callable[..., T], *arguments: object) -> Future[T]:
    """Unlike an executor's thread, this one does not keep Python from exiting while a run waits for its agent."""
    outcome: Future[T] = Future()

    def work() -> None:
        try:
            outcome.set_result(function(*arguments))
        except BaseException as failure:
            outcome.set_exception(failure)

    threading.Thread(target=work, daemon=True).start()
    return outcome
