import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import yarnsim
from yarnsim import binary

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and a shell")


def test_a_binary_of_ones_own_is_used(trace, monkeypatch):
    own = Path("own").absolute()
    own.write_text(f'#!/bin/sh\nYARNSIM_NODES=7 exec "{binary.BUNDLED}" "$@"\n')
    own.chmod(0o755)
    monkeypatch.setenv("YARNSIM_BINARY", str(own))
    assert yarnsim.run(trace).summary["cluster"]["nodes"] == 7


def test_what_a_policy_prints_is_passed_on(trace, capsys):
    with pytest.raises(yarnsim.YarnsimError, match="ended without an answer"):
        yarnsim.run(trace, scheduler="exec:sh -c 'echo my mistake >&2'")
    assert capsys.readouterr().err == "my mistake\n"


@pytest.mark.parametrize("send", [os.killpg, os.kill], ids=["as a terminal does", "to Python alone"])
def test_an_interrupt_stops_the_children_and_cleans_up(temporary, send):
    # The policy names itself and the binary, and then keeps the run waiting.
    script = f"""
import os, signal, yarnsim
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    yarnsim.run(scheduler="exec:sh -c 'echo $$ $PPID >&2; exec sleep 20'")
except KeyboardInterrupt:
    print("left:", os.listdir({str(temporary)!r}))
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script], start_new_session=True, **pipes) as python:
        policy, simulator = map(int, python.stderr.readline().split())
        send(python.pid, signal.SIGINT)
        assert python.communicate(timeout=15) == ("left: []\n", "")
    for process in (policy, simulator):
        with pytest.raises(ProcessLookupError):
            os.kill(process, 0)


def test_a_forked_child_leaves_the_result_of_its_parent():
    script = "import os, sys, yarnsim; result = yarnsim.run(); os.fork() or sys.exit(); os.wait(); result.apps"
    subprocess.run([sys.executable, "-c", script], check=True)
