import re
import runpy
import shutil
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"^(<!-- not run -->\n)?```python\n(.*?)^```", re.MULTILINE | re.DOTALL)


def script_of(page):
    """Returns a page's Python blocks on their own lines, but for any directly below `<!-- not run -->`."""
    text, script = (CHECKOUT / page).read_text(encoding="utf-8"), ""
    for block in BLOCK.finditer(text):
        if not block[1]:
            script += "\n" * (text.count("\n", 0, block.start(2)) - script.count("\n")) + block[2]
    return script


@pytest.mark.parametrize("page", ["docs/python.md", "docs/learning.md", "README.md"])
def test_the_examples_run(page):
    script = script_of(page)
    assert "import yarnsim" in script
    shutil.copytree(CHECKOUT / "examples", "examples")
    Path("manual.py").write_text(script, encoding="utf-8")
    runpy.run_path("manual.py", run_name="__main__")
