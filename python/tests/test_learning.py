"""What an agent sees, does and earns."""

import runpy
import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import yarnsim

gymnasium = pytest.importorskip("gymnasium")

from gymnasium.utils.env_checker import check_env  # noqa: E402

from yarnsim.learning import CLUSTER_FEATURES, ORACLE_FEATURES, ClusterEnv  # noqa: E402

SMALL = {"generate": {"duration": "10m", "containers": 150, "utilisation": 1.0, "deadlines": 2}, "nodes": 1}
# Beside a few ApplicationMasters, it has room for one task of `jobs` at a time.
NARROW = {"nodes": 1, "node_memory": "64GiB", "node_vcores": 64}


def jobs(count, /, **columns):
    names = [f"job-{number}" for number in range(count)]
    return pd.DataFrame({"app_id": names, "submit_ms": 0, "duration_ms": 60_000, "memory_mb": 40_960} | columns)


def first(observation, mask):
    return 0


def last(observation, mask):
    return np.flatnonzero(mask)[-1]


def erratic(observation, mask):
    """Any change in what it sees changes what it does."""
    digest = sum(int(array.view(np.uint32).sum()) for array in observation.values())
    return np.flatnonzero(mask)[digest % mask.sum()]


def play(env, agent, seed=1):
    """Returns a row for each step, with the observation and the mask that it was taken on."""
    observation, info = env.reset(seed=seed)
    steps = []
    while not steps or not (steps[-1]["terminated"] or steps[-1]["truncated"]):
        assert observation in env.observation_space
        assert (env.action_masks() == info["action_mask"]).all()
        before = {"seen": observation, "mask": info["action_mask"]}
        observation, reward, terminated, truncated, info = env.step(agent(*before.values()))
        steps.append(before | info | {"reward": reward, "terminated": terminated, "truncated": truncated})
    return pd.DataFrame(steps)


def feature(env, observation, name):
    return observation["requests"][:, env.controls.features.index(name)]


def test_gymnasium_finds_no_fault():
    with gymnasium.make("yarnsim/Cluster-v0", **SMALL) as env, warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(env.unwrapped)


FIGURES = {
    "duration": lambda apps: (apps.finish_ms - apps.submit_ms).sum() / 1000,
    "slowdown": lambda apps: ((apps.finish_ms - apps.submit_ms) / apps.critical_path_ms).sum(),
    "bounded_slowdown": lambda apps: (
        ((apps.finish_ms - apps.submit_ms) / apps.critical_path_ms.clip(lower=10_000)).clip(lower=1).sum()
    ),
    "tardiness": lambda apps: (apps.finish_ms - apps.deadline_ms).clip(lower=0).sum() / 1000,
    "makespan": lambda apps: apps.finish_ms.max() / 1000,
}


@pytest.mark.parametrize("name", FIGURES)
def test_rewards_add_up_to_the_figure_of_the_table_all_along(name):
    with ClusterEnv(reward=name, **SMALL) as env:
        steps = play(env, erratic)
        apps = env.result.apps
    assert -steps.reward.sum() == pytest.approx(FIGURES[name](apps)) != 0
    if name in apps:
        assert -steps.reward.sum() == pytest.approx(apps[name].sum(), rel=1e-5)
    # The scheduler hears of a job's end only once its ApplicationMaster has exited.
    settled = steps.assign(earned=steps.reward.cumsum())[::3]
    settled = settled[[not apps.finish_ms.between(now - 8_000, now).any() for now in settled.time_ms]]
    assert len(settled) > 5
    for now, earned in zip(settled.time_ms, settled.earned, strict=True):
        so_far = apps[apps.submit_ms <= now].assign(finish_ms=apps.finish_ms.clip(upper=now))
        assert -earned == pytest.approx(FIGURES[name](so_far))


def test_a_function_is_paid_for_every_turn_between_steps():
    with ClusterEnv(reward=lambda cluster: len(cluster.completed), **SMALL) as env:
        assert play(env, erratic).reward.sum() == len(env.result.containers)


@pytest.mark.parametrize("name", FIGURES)
def test_a_deadlock_is_the_worst_outcome(name):
    """Two stages of a gang that each get a part wait for ever. They are so long that being stuck is over sooner."""
    gang = jobs(1, app_type="gang", count=3, memory_mb=15_360, duration_ms=10 * 3_600_000)
    trace = pd.concat([gang.assign(stage="left"), gang.assign(stage="right")])

    with ClusterEnv(trace, reward=name, limits=(1,), **NARROW) as env:
        one_by_one = play(env, first)
        half_each = play(env, lambda seen, mask: np.where(mask, feature(env, seen, "count"), -np.inf).argmax())
    assert (one_by_one.iloc[-1].stuck, one_by_one.iloc[-1].incomplete) == (False, 0)
    assert (half_each.iloc[-1].stuck, half_each.iloc[-1].incomplete, half_each.iloc[-1].terminated) == (True, 1, True)
    assert half_each.time_ms.max() < one_by_one.time_ms.max()
    assert half_each.reward.sum() < one_by_one.reward.sum()


@pytest.mark.parametrize("agent", [first, erratic])
def test_gangs_do_not_deadlock_each_other(agent):
    trace = jobs(20, app_type="gang", submit_ms=range(0, 20_000, 1000), count=[15, 15, 3, 8] * 5, memory_mb=1024)
    with ClusterEnv(trace, nodes=1, limits=(1, None)) as env:
        assert play(env, agent).iloc[-1].incomplete == 0


@pytest.mark.parametrize("name", ["slowdown", "bounded_slowdown"])
def test_a_job_that_its_owner_cancels_has_no_slowdown(name):
    with ClusterEnv(jobs(2, killed_ms=[30_000, 10**8]), reward=name, **NARROW) as env:
        assert -play(env, first).reward.sum() == pytest.approx(env.result.apps[name].sum(), rel=1e-5)


def test_starving_a_job_until_it_is_killed_does_not_pay():
    trace = jobs(
        3, submit_ms=[0, 5_000, 6_000], duration_ms=[60_000, 600_000, 200_000], lifetime_ms=[10**7, 700_000, 10**7]
    )
    with ClusterEnv(trace, **NARROW) as env:
        spared, killed = play(env, first), play(env, last)
        assert FIGURES["duration"](env.result.apps) < -spared.reward.sum() < -killed.reward.sum()
    assert (spared.iloc[-1].incomplete, killed.iloc[-1].incomplete) == (0, 1)


def test_a_job_that_its_owner_cancels_counts_up_to_then():
    with ClusterEnv(jobs(1, killed_ms=30_000), **NARROW) as env:
        steps = play(env, first)
        assert steps.iloc[-1].incomplete == 0
        assert -steps.reward.sum() == FIGURES["duration"](env.result.apps) < 40


def test_until_truncates_and_charges_up_to_then():
    with ClusterEnv(jobs(4, submit_ms=[0, 1_000, 2_000, 500_000]), until="30s", **NARROW) as env:
        steps = play(env, first)
    assert (steps.iloc[-1].terminated, steps.iloc[-1].truncated) == (False, True)
    assert steps.reward.sum() == pytest.approx(-(30 + 29 + 28))


@pytest.mark.parametrize("controls", [{}, {"slots": 3, "limits": (1, 4, None), "patience_ms": 5_000, "oracle": True}])
def test_a_policy_decides_as_its_agent_does_in_the_environment(controls):
    with ClusterEnv(**SMALL, **controls) as env:
        play(env, erratic, seed=7)
        same, other = (yarnsim.run(env.trace(7), scheduler=env.policy(a), nodes=1, seed=7) for a in (erratic, first))
        assert same.containers.equals(env.result.containers)
        assert not other.containers.equals(env.result.containers)


def test_a_seed_decides_the_episode():
    with ClusterEnv(**SMALL) as env:
        one, other, again = (play(env, erratic, seed).reward.tolist() for seed in (1, 2, 1))
        assert one == again != other
        assert env.reset()[1]["seed"] != env.reset()[1]["seed"] >= 2**30


def test_workloads_come_from_a_list_or_a_function():
    jobs(4).to_csv("four.csv", index=False)
    for source, sizes in ([jobs(3), "four.csv"], [3, 4]), (jobs, [2, 3]), (Path("four.csv"), [4, 4]):
        with ClusterEnv(source, **NARROW) as env:
            for seed, size in zip((2, 3), sizes, strict=True):
                play(env, first, seed)
                assert len(env.result.apps) == size


def test_the_size_of_the_cluster_reaches_both_commands():
    small = {"duration": "10m", "containers": 100}
    with ClusterEnv(generate=small, nodes=2) as one, ClusterEnv(generate=small | {"nodes": 2}) as other:
        assert one.trace(1).equals(other.trace(1))
        other.reset()
        assert len(other.cluster.nodes) == 2
        other.reset(options={"nodes": 1})
        assert len(other.cluster.nodes) == 1


def test_the_observation_describes_the_requests():
    trace = jobs(3, submit_ms=[0, 5_000, 6_000], count=[1, 9, 1], priority=[0, 0, 9], duration_ms=99_000)
    trace = trace.assign(deadline_ms=pd.array([None, 20_000, None]), estimate_ms=pd.array([None, None, 999_000]))
    with ClusterEnv(trace, slots=3, oracle=True, **NARROW) as env:
        seen, info = env.reset(seed=1)
    now = info["time_ms"] / 1000
    expected = {
        "present": [1, 1, 0],
        "count": [1, np.log10(2), 0],
        "memory": [np.log10(41), np.log10(41), 0],
        "age": [np.log10(1 + now - 5), np.log10(1 + now - 6), 0],
        "priority": [0, 1, 0],
        "has_deadline": [1, 0, 0],
        "to_deadline": [-np.log10(1 + now - 20), 0, 0],
        "estimate": [0, 3, 0],
        "work_left": [np.log10(1 + 9 * 40 * 99), np.log10(1 + 40 * 99), 0],
        "task_duration": [2, 2, 0],
        "critical_path": [2, 2, 0],
    }
    for name, values in expected.items():
        assert feature(env, seen, name) == pytest.approx(values), name
    assert seen["cluster"][CLUSTER_FEATURES.index("wanted_memory")] == pytest.approx(np.log10(1 + 400 / 64))
    assert info["action_mask"].tolist() == [True, True, False]


def test_only_an_oracle_sees_how_long_tasks_take():
    def first_sight(duration_ms, **options):
        trace = jobs(3, submit_ms=[0, 5_000, 6_000], duration_ms=[60_000, duration_ms, 60_000])
        with ClusterEnv(trace, reward="slowdown", **NARROW, **options) as env:
            return env.reset(seed=1)[0]["requests"]

    plain, oracle = first_sight(1_000), first_sight(1_000, oracle=True)
    assert (plain == first_sight(9_000)).all()
    assert (oracle != first_sight(9_000, oracle=True)).sum() == len(ORACLE_FEATURES)


def test_a_step_is_a_real_choice():
    with ClusterEnv(**SMALL) as env:
        assert min(mask.sum() for mask in play(env, erratic)["mask"]) == 2
    # These ask at the same moments, but there is room for all.
    with ClusterEnv(jobs(2, memory_mb=1024, count=5, unmanaged_am=True), **NARROW) as env:
        steps = play(env, first)
        assert [mask.sum() for mask in steps["mask"]] == [1]
        assert -steps.reward.sum() == pytest.approx(FIGURES["duration"](env.result.apps))
        with pytest.raises(gymnasium.error.ResetNeeded):
            env.step(0)


def test_an_action_names_a_slot_and_a_limit():
    trace = jobs(3, submit_ms=[0, 5_000, 6_000], memory_mb=[61_440, 8192, 8192], count=[1, 20, 20])
    with ClusterEnv(trace, limits=(1, 3, None), **NARROW) as env:
        env.reset(seed=1)
        for action, tasks in (4, [0, 3]), (0, [1, 3]):
            env.step(action)
            assert [job.task_mb // 8192 for job in env.cluster.waiting] == tasks


def test_a_masked_action_serves_the_oldest():
    with ClusterEnv(**SMALL) as env:
        masked, oldest = play(env, lambda seen, mask: np.flatnonzero(~mask)[0]), play(env, first)
        assert masked.reward.equals(oldest.reward)
        assert masked.was_masked.all() and not oldest.was_masked.any()
        env.reset()
        with pytest.raises(ValueError, match="0 to 31"):
            env.step(-1)


def test_jobs_beyond_the_slots_get_their_turn():
    with ClusterEnv(jobs(8, submit_ms=range(0, 40_000, 5_000)), slots=2, **NARROW) as env:
        steps = play(env, last)
        assert env.result.apps.sort_values("finish_ms").index.tolist() == [0, 2, 3, 4, 5, 6, 7, 1]
    assert steps.seen[0]["cluster"][CLUSTER_FEATURES.index("requests")] == pytest.approx(np.log10(1 + 7))


def test_requests_that_do_not_fit_take_no_slot_from_those_that_do():
    trace = jobs(5, submit_ms=range(0, 25_000, 5_000), memory_mb=[40_960] * 3 + [1024] * 2)
    with ClusterEnv(trace, slots=2, patience_ms=1_000, **NARROW) as env:
        play(env, first)
        assert env.result.apps.sort_values("finish_ms").index.tolist() == [0, 3, 4, 1, 2]


def test_an_agent_that_always_waits_is_slow_but_not_stuck():
    with ClusterEnv(jobs(1), patience_ms=2 * 3_600_000, **NARROW) as env:
        eager, idle = play(env, first), play(env, lambda seen, mask: env.action_space.n - 1)
    assert idle.iloc[-1].incomplete == 0
    # It holds back the ApplicationMaster, and then the task.
    assert eager.reward.sum() - idle.reward.sum() == pytest.approx(2 * 2 * 3600, abs=2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"reward": "speed"}, "one of duration"),
        ({"slots": 1}, "at least 2"),
        ({"limits": (0,)}, "from 1 up"),
        ({"patience_ms": -1}, "at least 0"),
        ({"scheduler": "fair"}, "the agent is the scheduler"),
        ({"trace": []}, "empty"),
        ({"trace": "a.csv", "generate": {}}, "not both"),
        ({"generate": {"seed": 1}}, "from reset"),
    ],
)
def test_wrong_arguments_fail_at_once(options, message):
    with pytest.raises(yarnsim.UsageError, match=message):
        ClusterEnv(**options)


def test_the_example_trains_and_compares(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["train.py", "--rounds=1", "--tests=2", "--duration=20m"])
    runpy.run_path(str(Path(__file__).parents[1] / "examples" / "train.py"), run_name="__main__")
    output = capsys.readouterr().out
    for word in "untrained", "capacity", "fair", "least-attained", "shortest-work", "difference.margin":
        assert word in output
