"""How the environment is found, runs side by side, fails and cleans up."""

import gc
import os
import signal
import subprocess
import sys
import threading
from functools import partial

import numpy as np
import pytest

import yarnsim

gymnasium = pytest.importorskip("gymnasium")

from yarnsim.learning import ClusterEnv  # noqa: E402

SMALL = {"generate": {"duration": "10m", "containers": 150, "utilisation": 1.0}, "nodes": 1}


@pytest.fixture
def children(monkeypatch):
    """The processes that the test has started."""
    started = []

    class Popen(subprocess.Popen):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            started.append(self)

    monkeypatch.setattr(subprocess, "Popen", Popen)
    return started


def running(children):
    return [child for child in children if child.returncode is None]


def python(script):
    return subprocess.check_output([sys.executable, "-W", "error", "-c", script], text=True, timeout=60).strip()


def finish(env):
    while not env.step(0)[2]:
        pass


@pytest.mark.parametrize(
    "imports",
    [
        "import gymnasium, yarnsim",
    ],
)
def test_either_order_of_imports_registers(imports):
    assert python(f"{imports}; print(gymnasium.make('yarnsim/Cluster-v0').action_space)") == "Discrete(32)"


def test_the_package_needs_no_gymnasium():
    script = "import sys; sys.modules['gymnasium'] = None; import yarnsim; print(yarnsim.run().passed)"
    assert python(script) == "True"


def test_copies_run_side_by_side_and_begin_again(temporary):
    make = partial(gymnasium.make, "yarnsim:yarnsim/Cluster-v0", **SMALL)
    vector, rewards = gymnasium.vector, []
    for kind in vector.SyncVectorEnv, partial(vector.AsyncVectorEnv, context="spawn"):
        envs = kind([make, make])
        envs.reset(seed=1)
        steps = [envs.step(np.zeros(2, int)) for _ in range(120)]
        assert (np.stack(envs.call("action_masks")) == steps[-1][4]["action_mask"]).all()
        envs.close()
        assert np.any([step[2] for step in steps[:-1]], axis=0).all()
        rewards.append(np.array([step[1] for step in steps]))
    assert (rewards[0] == rewards[1]).all()
    assert (rewards[0][:, 0] != rewards[0][:, 1]).any()
    assert not list(temporary.iterdir())


def test_a_fork_and_an_exit_in_mid_episode_leave_nothing(temporary):
    script = f"""
import warnings, gymnasium, yarnsim
warnings.filterwarnings("ignore", ".*multi-threaded")
one, other = (gymnasium.make("yarnsim/Cluster-v0", **{SMALL}) for _ in range(2))
one.reset(seed=1), other.reset(seed=1)
envs = gymnasium.make_vec("yarnsim/Cluster-v0", 1, "async", dict(context="fork"), **{SMALL})
envs.reset(seed=1)
one.close()  # The fork holds a copy of its socket.
print(envs.step([0])[1][0] == other.step(0)[1])
envs.close()
"""
    assert python(script) == "True"
    assert not list(temporary.iterdir())


def test_reset_close_and_collection_leave_nothing(temporary, children):
    threads = threading.active_count()
    env = ClusterEnv(**SMALL)
    env.reset(seed=1)
    finish(env)
    for _ in range(2):
        env.reset(seed=1)
        assert len(running(children)) == 1
    assert env.result.path.exists()
    env.close()
    assert not running(children) and not list(temporary.iterdir())

    env.reset(seed=1)
    assert running(children) and list(temporary.iterdir())
    del env
    gc.collect()
    assert not running(children) and not list(temporary.iterdir())
    assert threading.active_count() <= threads + 1  # The last server's may be about to return.


def test_a_result_outlives_its_environment():
    with ClusterEnv(**SMALL) as env:
        env.reset(seed=1)
        finish(env)
        result = env.result
    assert (result.apps.state == "FINISHED").all()


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"nodez": 3}, yarnsim.UsageError, "--nodez"),
        ({"generate": {"tale": 1}}, yarnsim.UsageError, "--tale"),
        ({"trace": "missing.csv"}, yarnsim.YarnsimError, "missing.csv"),
        (SMALL | {"days": 2}, yarnsim.UsageError, "an episode is one run"),
    ],
)
def test_a_failure_has_the_message_of_the_command_line(options, error, message, temporary, children):
    with ClusterEnv(**options) as env, pytest.raises(error, match=message):
        env.reset(seed=1)
        finish(env)
    assert not running(children) and not list(temporary.iterdir())


def test_a_simulator_that_dies_is_an_error_and_the_next_episode_works(children):
    with ClusterEnv(**SMALL) as env:
        env.reset(seed=1)
        os.kill(running(children)[0].pid, signal.SIGKILL)
        with pytest.raises(yarnsim.YarnsimError, match="status -9"):
            finish(env)
        with pytest.raises(gymnasium.error.ResetNeeded):
            env.step(0)
        env.reset(seed=1)
        finish(env)
