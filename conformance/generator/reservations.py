"""The family `reservations`: bookings of capacity under Capacity and Fair, and the applications that run in them."""

from case import Case, Row, Settings, allocations
from dice import Dice, leaves, short
from parts import capacity_queues, fair_queues, start, workload

SYSTEM = "yarn.resourcemanager.reservation-system."
CLASSES = "org.apache.hadoop.yarn.server.resourcemanager.reservation."
GREEDY = CLASSES + "planning.GreedyReservationAgent"
NO_QUOTAS = CLASSES + "NoOverCommitPolicy"
PREEMPTION = "yarn.resourcemanager.monitor.capacity.preemption."
PERIODS = (100_000, 200_000, 400_000, 400_000, 350_000)  # the last does not divide the longest period


def reservations(r: Dice) -> Case:
    scheduler = r.pick("capacity", "fair")
    case = start(r, scheduler)
    case.yarn[SYSTEM + "enable"] = "true"
    r.maybe(0.7, case.yarn, SYSTEM + "max-periodicity", 1_200_000)
    r.maybe(0.3, case.yarn, SYSTEM + "planfollower.time-step", 500, 5000)
    r.maybe(0.4, case.yarn, SYSTEM + "favor-early-allocation", "false")
    r.maybe(0.3, case.yarn, SYSTEM + "smoothness-factor", 1, 3)
    if r.random() < 0.12:
        case.yarn.update({"yarn.acl.enable": "true", "yarn.acl.reservation-enable": "true"})
    queues, plans = under_capacity(r, case) if scheduler == "capacity" else under_fair(r, case)
    names = queues + plans * 4 + [plans[0].removeprefix("root.") if scheduler == "fair" else short(plans[0])]
    # The referee's MapReduce job does not run the maps of a lost node again.
    loses_nodes = r.random() < 0.5
    workload(r, case, names, apps=24, mapreduce=0 if loses_nodes else 0.3, slow=2, load=0.9)
    book(r, case, plans)
    change_nodes(r, case, loses_nodes)
    case.events.sort(key=lambda event: event["time_ms"])
    return case


def under_capacity(r: Dice, case: Case) -> tuple[list[str], list[str]]:
    """Returns the plain leaves and the reservable ones.

    No case refreshes the queues: Hadoop then loses the reservation queues from its index, and throws in every round.
    """
    conf, queues = case.capacity, leaves(capacity_queues(r, case))
    queues.sort(key=lambda queue: (queue.count("."), -conf[f"{queue}.capacity"]))
    count = r.pick(1, 1, 2)
    for plan in queues[:count]:
        conf[f"{plan}.reservable"] = "true"
        conf.pop(f"{plan}.ordering-policy", None)  # it is a parent
        r.maybe(0.4, conf, f"{plan}.reservation-agent", GREEDY)
        r.maybe(0.25, conf, f"{plan}.reservation-policy", NO_QUOTAS)
        r.maybe(0.4, conf, f"{plan}.instantaneous-max-capacity", 40, 70)
        r.maybe(0.4, conf, f"{plan}.average-capacity", 10, 30)
        r.maybe(0.7, conf, f"{plan}.reservation-window", 60_000, 300_000)
        r.maybe(0.3, conf, f"{plan}.reservation-enforcement-window", 20_000)
        r.maybe(0.3, conf, f"{plan}.reservation-move-on-expiry", "false")
        conf.update({f"{plan}.acl_submit_reservations": "alice,carol", f"{plan}.acl_administer_reservations": "dave"})
    r.maybe(0.15, conf, "legacy-queue-mode.enabled", "false")
    r.maybe(0.6, case.yarn, "yarnsim.reservation-system.mend-queues", "true")
    if r.random() < 0.5:
        case.yarn["yarn.resourcemanager.scheduler.monitor.enable"] = "true"
        r.maybe(0.6, case.yarn, PREEMPTION + "natural_termination_factor", 1.0)
    return queues[count:], queues[:count]


def under_fair(r: Dice, case: Case) -> tuple[list[str], list[str]]:
    # Only drf gives a queue vcores to book.
    queues = leaves(fair_queues(r, case, policy="fair" if r.random() < 0.1 else "drf"))
    plans = [f"root.{name}" for name in r.sample(["booked", "nightly", "sla"], r.pick(1, 1, 2))]
    for plan in plans:
        settings: Settings = {
            "weight": r.pick(3, 6, 10),
            "aclSubmitReservations": "alice,carol",
            "aclAdministerReservations": "dave",
        }
        r.maybe(0.2, settings, "maxRunningApps", 4)
        r.maybe(0.2, settings, "maxChildResources", "50%")
        inner = "".join(f"<{key}>{value}</{key}>" for key, value in settings.items())
        case.fair += f'  <queue name="{short(plan)}"><reservation/>{inner}</queue>\n'
    if r.random() < 0.4:
        case.fair += f"  <reservation-agent>{GREEDY}</reservation-agent>\n"
    if r.random() < 0.3:
        case.fair += f"  <reservation-policy>{NO_QUOTAS}</reservation-policy>\n"
    if r.random() < 0.4:
        case.yarn["yarn.scheduler.fair.preemption"] = "true"
        case.fair += "  <defaultFairSharePreemptionTimeout>10</defaultFairSharePreemptionTimeout>\n"
    if r.random() < 0.3:
        case.files["lighter/fair-scheduler.xml"] = allocations(
            case.fair.replace("<reservation/><weight>", "<reservation/><weight>0.")
        )
        case.events.append({"time_ms": r.randint(100_000, 500_000), "action": "refresh-queues", "target": "lighter"})
    return queues, plans


def book(r: Dice, case: Case, plans: list[str]) -> None:
    """Has most applications of the reservable queues, and a few others, make a booking or join one."""
    memory = sum(node["memory_mb"] for node in case.nodes)
    made: list[Row] = []
    for row in {row["app_id"]: row for row in case.trace}.values():
        now, in_plan = row["submit_ms"], any(short(plan) == short(row["queue"]) for plan in plans)
        if r.random() > (0.8 if in_plan else 0.1):
            continue
        joinable = [first for first in made if now < first["deadline_ms"] or "reservation_period_ms" in first]
        if joinable and r.random() < 0.25:
            row["reservation"] = r.choice(joinable)["reservation"]
            continue
        window, size, gang = r.randint(40_000, 400_000), r.pick(1024, 2048, 4096), r.pick(1, 1, 2, 4)
        slots = r.pick(1, 1, 2, 3, 7)
        at_once = memory * r.pick(0.03, 0.06, 0.1, 0.2, 0.35) / size
        row.update(
            reservation=f"r{len(made) + 1:02}",
            deadline_ms=now + window,
            reservation_containers=gang * max(1, round(at_once * slots / gang)) + (r.random() < 0.03),
            reservation_duration_ms=int(window / slots * r.uniform(0.6, 1.02)),
            reservation_memory_mb=size,
            reservation_vcores=r.pick(1, 1, 1, 2),
        )
        if slots > 1 or r.random() < 0.5:
            row["reservation_gang"] = gang
        r.maybe(0.4, row, "reservation_lead_ms", 300, 20_000, 200_000)
        r.maybe(0.2, row, "reservation_period_ms", *PERIODS)
        made.append(row)


def change_nodes(r: Dice, case: Case, loses_nodes: bool) -> None:
    """Shrinks and grows the cluster, which sets off the replanner and sizes Capacity's reservation queues."""
    last = case.trace[-1]["submit_ms"] + 100_000
    for node in r.sample(case.nodes, r.randint(0, len(case.nodes) * 2 // 3)):
        changes = [("node-unhealthy", ""), ("node-healthy", "")]
        if not loses_nodes:
            changes = [("node-resize", f"memory={mb}MiB vcores={node['vcores']}") for mb in (8192, node["memory_mb"])]
        time = r.randint(1, last)
        for action, value in changes:
            case.events.append({"time_ms": time, "action": action, "target": node["node"], "value": value})
            time += r.randint(50_000, 400_000)
