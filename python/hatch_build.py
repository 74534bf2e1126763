"""Builds the Go binary, and puts it in the wheel with its licences."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

CHECKOUT = Path(__file__).resolve().parent.parent

# Without cgo the binary needs no C library, so one wheel suits both glibc and musl. Go itself needs macOS 12.
PLATFORMS = {
    "linux/amd64": "manylinux_2_17_x86_64.musllinux_1_1_x86_64",
    "linux/arm64": "manylinux_2_17_aarch64.musllinux_1_1_aarch64",
    "darwin/amd64": "macosx_12_0_x86_64",
    "darwin/arm64": "macosx_12_0_arm64",
    "windows/amd64": "win_amd64",
}


def call(*command: str | Path) -> str:
    # The last flag wins, so the builder's own GOFLAGS can overrule ours.
    environment = os.environ | {"CGO_ENABLED": "0", "GOFLAGS": f"-trimpath {os.environ.get('GOFLAGS', '')}"}
    return subprocess.check_output(command, cwd=CHECKOUT, env=environment, text=True)


class BinaryHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if not shutil.which("go"):
            raise SystemExit(
                "Building yarnsim needs Go, and there is no 'go' on the PATH. "
                "Install it from https://go.dev/dl/, or install a built wheel of yarnsim, which needs no Go."
            )
        platform = "/".join(call("go", "env", "GOOS", "GOARCH").split())
        if platform not in PLATFORMS:
            raise SystemExit(f"yarnsim has no wheel for {platform}, only for {', '.join(PLATFORMS)}.")
        build_data["tag"] = f"py3-none-{PLATFORMS[platform]}"
        build_data["pure_python"] = False

        self.stage = tempfile.TemporaryDirectory()
        binaries, licences = Path(self.stage.name, "bin"), Path(self.stage.name, "licenses")
        if version == "editable":  # The package is then imported from the checkout.
            binaries = Path(self.root, "src/yarnsim/bin")
        else:
            build_data["force_include"][str(binaries)] = "yarnsim/bin"
        call("go", "build", "-ldflags=-s -w", "-o", f"{binaries}/", "./cmd/yarnsim")

        call("bash", ".ci/licences", licences)
        for name in ("LICENSE", "NOTICE"):
            shutil.copy(CHECKOUT / name, licences)
        build_data["force_include"][str(licences)] = f"yarnsim-{self.metadata.version}.dist-info/licenses"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.stage.cleanup()
