"""Turns a value of `scheduler` into what the command line takes."""

from contextlib import ExitStack

from . import serving
from .policy import Policy


def scheduler_name(scheduler: object, stack: ExitStack, environment: dict[str, str]) -> str:
    """Returns the value of --scheduler for one scheduler, whether it came alone, in a list or in `vary`.

    `stack` stays open until the command has ended. `environment` is the command's, and may be added to.
    """
    if isinstance(scheduler, type) and issubclass(scheduler, Policy):
        scheduler = scheduler()
    if isinstance(scheduler, Policy):
        return serving.serve(scheduler, stack, environment)
    return str(scheduler)
