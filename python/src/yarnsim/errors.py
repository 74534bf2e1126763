"""What the package raises and warns with."""


class YarnsimError(Exception):
    """Bad input or a failed run. The message is the command line's."""


class UsageError(YarnsimError):
    """An unknown option, a value of the wrong form, or options that do not go together."""


class YarnsimWarning(UserWarning):
    """A cause for doubt about an answer."""
