"""The random clusters, queues and workloads that the families are made of."""

from collections.abc import Callable

from case import Case, Row, Settings
from dice import Dice, Tree, leaves, short

DOMINANT = "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator"
USERS = ["alice", "bob", "carol", "dave", "erin"]


def start(r: Dice, scheduler: str) -> Case:
    """A case with a small cluster and its timing, but no queues and no work."""
    case = Case(scheduler)
    case.add_nodes(r.randint(4, 10), r.pick(16384, 24576, 32768), r.pick(8, 12, 16), r.randint(1, 3))
    case.add_nodes(r.randint(0, 5), r.pick(12288, 49152), r.pick(8, 24), r.randint(1, 3))
    case.yarn["yarn.scheduler.maximum-allocation-vcores"] = 8
    r.maybe(0.4, case.yarn, "yarn.scheduler.minimum-allocation-mb", 256, 512, 2048)
    r.maybe(0.2, case.yarn, "yarn.resourcemanager.nodemanagers.heartbeat-interval-ms", 500, 3000)
    r.maybe(0.5, case.yarn, "yarnsim.am.launch-ms", 1700, 4321)
    r.maybe(0.5, case.yarn, "yarnsim.container.launch-ms", 350, 2200)
    r.maybe(0.3, case.yarn, "yarnsim.am.heartbeat-ms", 200, 3000)
    r.maybe(0.5, case.mapred, "mapreduce.job.reduce.slowstart.completedmaps", 0, 0.5, 0.8, 1.0)
    r.maybe(0.2, case.mapred, "yarn.app.mapreduce.am.job.reduce.rampup.limit", 0.2, 0.8)
    return case


def workload(
    r: Dice,
    case: Case,
    queues: list[str],
    *,
    apps: int = 30,
    hosts: bool = False,
    mapreduce: float = 0.4,
    slow: int = 1,
    load: float = 1.1,
) -> None:
    """Appends applications whose arrivals offer the cluster about the given load."""
    names = [node["node"] for node in case.nodes]
    memory = sum(node["memory_mb"] for node in case.nodes)
    now = r.randint(0, 3000)
    for n in range(1, apps + 1):
        own = {
            "app_id": f"app{n:02}",
            "submit_ms": now,
            "app_type": "mapreduce" if r.random() < mapreduce else "generic",
            "queue": r.choice(queues),
            "user": r.choice(USERS[: r.pick(2, 5)]),
            "am_memory_mb": r.pick(1024, 1024, 1536, 2048),
        }
        stages = (
            ["map", "reduce"][: r.pick(1, 2, 2, 2)]
            if own["app_type"] == "mapreduce"
            else ["s1", "s2", "s3"][: r.pick(1, 1, 2, 3)]
        )
        work = 0
        for i, stage in enumerate(stages):
            size = {"memory_mb": r.pick(700, 1024, 1536, 2048, 2048, 3000, 4096, 8192), "vcores": r.pick(1, 1, 1, 2, 4)}
            after = stages[r.randrange(i)] if i and stage != "reduce" and r.random() < 0.8 else ""
            for _ in range(r.randint(2, 5) if hosts else r.randint(1, 3)):
                row: Row = {
                    **own,
                    "stage": stage,
                    "after": after,
                    "count": r.pick(1, 2, 3, 5, 12, 30 if i == 0 and not hosts else 4),
                    "duration_ms": slow * r.randint(2000, 60000),
                    **size,
                }
                if hosts and stage != "reduce" and r.random() < 0.8:
                    row["hosts"] = " ".join(r.sample(names, r.randint(1, 3)))
                case.trace.append(row)
                work += row["count"] * row["duration_ms"] * row["memory_mb"]
        now += int(r.expovariate(1) * work / memory / load)


def per_app(r: Dice, case: Case, column: str, *options: object) -> None:
    """Gives each application one of the options in a column."""
    values: dict[str, object] = {}
    for row in case.trace:
        row[column] = values.setdefault(row["app_id"], r.choice(options))


def capacity_queues(r: Dice, case: Case, dominant: float = 0.4) -> Tree:
    """Configures the Capacity scheduler; dominant is the chance that it counts vcores too."""
    tree, conf = r.tree(), case.capacity
    for parent, children in tree.items():
        conf[f"{parent}.queues"] = ",".join(map(short, children))
        for queue, share in zip(children, r.shares(len(children)), strict=True):
            conf[f"{queue}.capacity"] = share
            r.maybe(0.4, conf, f"{queue}.maximum-capacity", max(share, 60), max(share, 80), 100)
    for queue in leaves(tree):
        r.maybe(0.8, conf, f"{queue}.user-limit-factor", 1.5, 2, 4, 10)
        r.maybe(0.4, conf, f"{queue}.minimum-user-limit-percent", 20, 25, 50)
        r.maybe(0.3, conf, f"{queue}.ordering-policy", "fair")
        r.maybe(0.2, conf, f"{queue}.maximum-am-resource-percent", 0.1, 0.5)
    r.maybe(0.8, conf, "maximum-am-resource-percent", 0.2, 0.3, 0.4)
    r.maybe(dominant, conf, "resource-calculator", DOMINANT)
    r.maybe(0.5, conf, "per-node-heartbeat.maximum-offswitch-assignments", 2, 4, 100)
    r.maybe(0.2, conf, "per-node-heartbeat.maximum-container-assignments", 3)
    return tree


def fair_queues(r: Dice, case: Case, extra: Callable[[Settings], None] | None = None, policy: str = "") -> Tree:
    """Configures the Fair scheduler; extra may add to each queue's settings."""
    tree = r.tree()
    policy = policy or r.pick("fair", "fair", "drf")
    memory, vcores = (sum(node[k] for node in case.nodes) for k in ("memory_mb", "vcores"))

    def element(queue: str, indent: str) -> str:
        settings: Settings = {}
        r.maybe(0.7, settings, "weight", 0.5, 2, 3, 5)
        r.maybe(0.3, settings, "minResources", f"{memory // 10} mb, {vcores // 10} vcores")
        r.maybe(0.3, settings, "maxResources", f"{memory // 2} mb, {vcores // 2} vcores", "70%")
        r.maybe(0.25, settings, "maxRunningApps", 2, 4)
        if queue not in tree:
            r.maybe(0.2, settings, "maxAMShare", 0.3, -1)
            r.maybe(0.2, settings, "schedulingPolicy", "fifo", "fair")
        if extra:
            extra(settings)
        inner = "".join(f"{indent}  <{k}>{v}</{k}>\n" for k, v in settings.items()) + "".join(
            element(q, indent + "  ") for q in tree.get(queue, [])
        )
        return f'{indent}<queue name="{short(queue)}">\n{inner}{indent}</queue>\n'

    case.fair = f"  <defaultQueueSchedulingPolicy>{policy}</defaultQueueSchedulingPolicy>\n" + "".join(
        element(q, "  ") for q in tree["root"]
    )
    r.maybe(0.5, case.yarn, "yarn.scheduler.fair.assignmultiple", "true")
    r.maybe(0.2, case.yarn, "yarn.scheduler.fair.sizebasedweight", "true")
    r.maybe(0.3, case.yarn, "yarn.scheduler.increment-allocation-mb", 256, 512)
    if r.random() < 0.3:
        case.yarn.update(
            {"yarn.scheduler.fair.dynamic.max.assign": "false", "yarn.scheduler.fair.max.assign": r.pick(2, 5, -1)}
        )
    return tree
