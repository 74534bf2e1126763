import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

import pytest


def test_importing_loads_no_heavy_library():
    script = "import sys, yarnsim; print(*{'pandas', 'pyarrow'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == []


def test_the_command_is_installed_and_needs_no_path():
    command = Path(sysconfig.get_path("scripts"), "yarnsim")
    version = subprocess.check_output([command, "--version"], env={"PATH": ""}, text=True)
    assert version.split()[:2] == ["yarnsim", metadata.version("yarnsim")]
    assert subprocess.run([command, "run", "--target", "max(duration) < 1s"], capture_output=True).returncode == 3


def test_the_wheel_names_its_platform_and_has_the_licences():
    wheel = metadata.distribution("yarnsim")
    if '"editable": true' in (wheel.read_text("direct_url.json") or ""):
        pytest.skip("an editable install is not a wheel to hand on")
    assert "Tag: py3-none-" in wheel.read_text("WHEEL")
    assert "py3-none-any" not in wheel.read_text("WHEEL")
    for name in ("LICENSE", "NOTICE", "go/LICENSE", "report/LICENSE-echarts", "github.com/spf13/cobra/LICENSE.txt"):
        assert wheel.read_text(f"licenses/{name}"), name
