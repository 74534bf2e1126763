"""Makes the environment known to Gymnasium without importing that, which would slow every policy's program."""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType

ID = "yarnsim/Cluster-v0"


def register() -> None:
    """Registers now if Gymnasium has been imported, and otherwise as soon as it is."""
    if gymnasium := sys.modules.get("gymnasium"):
        _register_with(gymnasium)
    else:
        sys.meta_path.insert(0, _Watcher())  # Gymnasium has had no plug-ins since 1.0.


def _register_with(gymnasium: ModuleType) -> None:
    if ID not in gymnasium.registry:
        gymnasium.register(ID, entry_point="yarnsim.learning:ClusterEnv")


class _Watcher:
    """Leaves it to the other finders to find Gymnasium, and adds a last step to its loading."""

    def __init__(self) -> None:
        self._is_asking = False  # Another such finder would ask this one in turn.

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name != "gymnasium" or self._is_asking:
            return None
        self._is_asking = True
        try:
            spec = next(filter(None, (finder.find_spec(name, path, target) for finder in sys.meta_path)), None)
        finally:
            self._is_asking = False
        if spec and spec.loader:
            load = spec.loader.exec_module

            def load_and_register(module: ModuleType) -> None:
                load(module)
                if module.__name__ == name:  # One loader may serve a whole archive.
                    _register_with(module)

            spec.loader.exec_module = load_and_register  # type: ignore[method-assign]
        return spec
