"""Trains a linear agent by evolution strategies, and judges it on unseen workloads. See docs/learning.md."""

import argparse
import warnings

import numpy as np
from numpy.typing import NDArray

import yarnsim
from yarnsim.learning import Agent, ClusterEnv, Mask, Observation

Weights = NDArray[np.float64]

# With so many vcores only memory is scarce, so Capacity gains nothing by counting only that.
NODES, NODE_VCORES = 4, 64
# Hadoop's defaults would lose for reasons that have nothing to do with the order of jobs.
WITHOUT_BRAKES = {
    "yarn.scheduler.capacity.maximum-am-resource-percent": 0.5,  # as for the agent, and not 0.1
    "yarn.scheduler.fair.assignmultiple": True,  # and not one container a heartbeat
}
# Weights that need no training. Features are logarithms, so their sum stands for a product.
RULES: dict[str, dict[str, float]] = {
    "untrained": {},
    "rule-attained": {"attained": -1},  # like least-attained, to show what the environment's own freedoms are worth
    "rule-estimate": {"estimate": -1, "tasks_left": -1, "memory": -1},
}
PAIRS, NOISE, LEARNING_RATE = 5, 0.3, 0.3


def linear(weights: Weights) -> Agent:
    """Serves the request with the highest score. With weights of 0 that is the oldest."""

    def agent(observation: Observation, mask: Mask) -> int:
        return int(np.where(mask, observation["requests"] @ weights, -np.inf).argmax())

    return agent


def play(env: ClusterEnv, agent: Agent, seed: int) -> float:
    observation, info = env.reset(seed=seed)
    total, terminated, truncated = 0.0, False, False
    while not (terminated or truncated):
        observation, reward, terminated, truncated, info = env.step(agent(observation, info["action_mask"]))
        total += reward
    return total


def train(env: ClusterEnv, seeds: range, random: np.random.Generator) -> Weights:
    """Each round tries nudges and their opposites on one new workload, since workloads differ more than agents do."""
    weights = np.zeros(len(env.controls.features))
    for seed in seeds:
        nudges = random.standard_normal((PAIRS, len(weights)))
        returns = np.array([[play(env, linear(weights + sign * NOISE * n), seed) for sign in (1, -1)] for n in nudges])
        gains = (returns[:, 0] - returns[:, 1]) / (returns.std() or 1)
        weights += LEARNING_RATE * gains @ nudges / PAIRS
    return weights


def judge(env: ClusterEnv, weights: Weights, seeds: range) -> None:
    traces = {f"seed-{seed}": env.trace(seed) for seed in seeds}
    trained = env.policy(linear(weights), "trained")
    rules = [
        env.policy(linear(np.array([rule.get(feature, 0.0) for feature in env.controls.features])), name)
        for name, rule in RULES.items()
    ]
    for title, define, others in [
        ("Hadoop without its brakes", WITHOUT_BRAKES, [*rules, "least-attained", "shortest-work"]),
        ("Hadoop's defaults", {}, []),
    ]:
        schedulers = [trained, "capacity", "fair", *others]
        comparison = yarnsim.compare(
            traces, each_trace=True, scheduler=schedulers, nodes=NODES, node_vcores=NODE_VCORES, define=define
        )
        print(f"\n{title}. A difference is to the trained agent, and a margin is that of a 95% interval.")
        figures = comparison.figures.set_index(["figure", "scenario"])
        shown = ["incomplete", "duration_mean_ms", "duration_p95_ms", "bounded_slowdown_mean"]
        print(figures.loc[shown, ["mean", "difference.mean", "difference.margin"]].round(2).to_string(na_rep=""))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=60, help="how many workloads to train on")
    parser.add_argument("--tests", type=int, default=30, help="how many others to judge on")
    parser.add_argument("--duration", default="2h", help="how long jobs arrive for in each")
    parser.add_argument("--seed", type=int, default=0, help="the seed of the nudges")
    flags = parser.parse_args()
    warnings.filterwarnings("ignore", ".* is not read by the ")  # Each of WITHOUT_BRAKES is for one scheduler.
    with ClusterEnv(generate={"duration": flags.duration}, nodes=NODES, node_vcores=NODE_VCORES) as env:
        weights = train(env, range(flags.tests, flags.tests + flags.rounds), np.random.default_rng(flags.seed))
        print(", ".join(f"{name} {weight:.1f}" for name, weight in zip(env.controls.features, weights, strict=True)))
        judge(env, weights, range(flags.tests))


if __name__ == "__main__":
    main()
