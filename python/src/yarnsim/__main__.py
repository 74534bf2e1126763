"""The `yarnsim` command, which hands over to the package's own binary."""

import os
import subprocess
import sys

from .binary import BUNDLED


def main() -> None:
    command = [str(BUNDLED), *sys.argv[1:]]
    if sys.platform == "win32":  # There, exec returns to the shell before the program has ended.
        sys.exit(subprocess.call(command))
    os.execv(BUNDLED, command)


if __name__ == "__main__":
    main()
