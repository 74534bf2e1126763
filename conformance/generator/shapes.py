"""The benchmark cases."""

from case import Case, Row
from dice import Dice, Tree, leaves, short

SHAPES = {
    "steady": "4 queues, 90% busy; jobs of 100 equal one-minute tasks",
    "mixed": "200 queues and 500 users, offered 105% of the cluster; MapReduce and staged jobs of heavy-tailed size",
    "capped": "mixed, with each of the ten parent queues held to 15% of the cluster",
    "local": "mixed, with three preferred hosts for each row of first-stage tasks, and delay scheduling",
}
NODE_MEMORY_MB = 65536


def benchmark(shape: str, scheduler: str, nodes: int, minutes: int) -> Case:
    """A case in which applications arrive for the given number of minutes."""
    case = Case(scheduler)
    case.add_nodes(nodes, NODE_MEMORY_MB, 16, max(1, nodes // 40))
    tree = {"root": [f"root.q{i}" for i in range(4)]}
    if shape != "steady":
        tree = {"root": [f"root.org{i}" for i in range(10)]}
        tree.update({f"root.org{i}": [f"root.org{i}.q{i}x{j}" for j in range(20)] for i in range(10)})
    if scheduler == "capacity":
        configure_capacity(case, shape, tree)
    elif scheduler == "fair":
        configure_fair(case, shape, tree)
    add_jobs(case, shape, leaves(tree), minutes)
    return case


def configure_capacity(case: Case, shape: str, tree: Tree) -> None:
    case.capacity = {
        "maximum-applications": 1000000,
        "maximum-am-resource-percent": 0.2,
        "per-node-heartbeat.maximum-offswitch-assignments": 4,
    }
    for parent, children in tree.items():
        case.capacity[f"{parent}.queues"] = ",".join(map(short, children))
        case.capacity.update({f"{queue}.capacity": 100 / len(children) for queue in children})
    case.capacity.update({f"{queue}.user-limit-factor": 20 for queue in leaves(tree)})
    if shape == "capped":
        case.capacity.update({f"{queue}.maximum-capacity": 15 for queue in tree["root"]})


def configure_fair(case: Case, shape: str, tree: Tree) -> None:
    def element(queue: str) -> str:
        cap = "<maxResources>15% memory, 100% cpu</maxResources>" if shape == "capped" and queue in tree else ""
        return f'<queue name="{short(queue)}">{cap}' + "".join(map(element, tree.get(queue, []))) + "</queue>\n"

    case.fair = "".join(map(element, tree["root"]))
    case.yarn["yarn.scheduler.fair.assignmultiple"] = "true"
    if shape == "local":
        case.yarn.update({f"yarn.scheduler.fair.locality.threshold.{level}": 0.1 for level in ("node", "rack")})


def add_jobs(case: Case, shape: str, queues: list[str], minutes: int) -> None:
    r, now = Dice(shape), 0.0
    while now < minutes * 60000:
        own: Row = {"app_id": f"app{len(case.trace)}", "submit_ms": int(now)}
        if shape == "steady":
            rows = [
                {**own, "queue": queues[len(case.trace) % 4], "count": 100, "duration_ms": 60000, "memory_mb": 4096}
            ]
        else:
            rows = mixed_job(r, own, queues)
        for row in rows:
            if shape == "local" and row["stage"] in ("map", "s1"):
                row["hosts"] = " ".join(node["node"] for node in r.sample(case.nodes, 3))
        case.trace += rows
        work = sum(row["count"] * row["duration_ms"] * row["memory_mb"] for row in rows)
        now += work / (len(case.nodes) * NODE_MEMORY_MB) / (0.9 if shape == "steady" else 1.05)


def mixed_job(r: Dice, own: Row, queues: list[str]) -> list[Row]:
    """Two stages, each spread over five rows of different durations."""
    mapreduce, tasks = r.random() < 0.6, min(int(r.lognormvariate(3.5, 1.6)) + 1, 20000)
    own = {
        **own,
        "app_type": "mapreduce" if mapreduce else "generic",
        "queue": queues[int(r.random() ** 2 * len(queues))],
        "user": f"u{r.randrange(500)}",
    }
    if mapreduce:
        stages = [("map", "", tasks), ("reduce", "", tasks // 10)]
    else:
        stages = [("s1", "", tasks), ("s2", "s1", tasks // 3)]
    rows = []
    for stage, after, total in stages:
        memory, typical = r.pick(1024, 2048, 4096, 4096, 6144, 8192), r.lognormvariate(10.8, 0.8)
        for count in filter(None, ((total + i) // 5 for i in range(5))):
            duration = int(typical * r.uniform(0.6, 1.5)) + 1
            rows.append(
                {**own, "stage": stage, "after": after, "count": count, "duration_ms": duration, "memory_mb": memory}
            )
    return rows
