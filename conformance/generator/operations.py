"""The family operations: what users and operators do to applications, and who may."""

import json

from case import Case, Row, Settings
from dice import Dice, leaves, short
from parts import USERS, capacity_queues, fair_queues, per_app, start, workload

MANAGER = "yarn.resourcemanager."
PROFILES = {"default": (2048, 1), "small": (512, 1), "wide": (3072, 3)}


def operations(r: Dice) -> Case:
    scheduler = r.pick("capacity", "capacity", "fair")
    case = start(r, scheduler)
    queues = capacity(r, case) if scheduler == "capacity" else fair(r, case)
    case.yarn["hadoop.user.group.static.mapping.overrides"] = "alice=eng;bob=eng;carol=sales;dave=sales;erin=ops"
    r.maybe(0.6, case.yarn, "yarn.acl.enable", "true")
    r.maybe(0.85, case.yarn, "yarn.admin.acl", "admin", "admin ops")
    workload(r, case, [*queues, "default"], apps=20, mapreduce=0.15, load=1.2)
    per_app(r, case, "lifetime_ms", *[""] * 6, 45000, 200500)
    per_app(r, case, "modify_acl", "", "", "bob", "erin sales", "*")
    tag_placement(r, case)
    preprocessor(r, case, queues)
    profiles(r, case)
    # Fair never tells of an increase, so each one leaves an application stuck.
    resize(r, case, 0.3 if scheduler == "capacity" else r.pick(0, 0, 0.04))
    unmanaged = {row["app_id"] for row in case.trace if row["app_type"] == "generic" and r.random() < 0.07}
    for row in case.trace:
        row["unmanaged_am"] = "true" if row["app_id"] in unmanaged else ""
    events(r, case, queues)
    return case


def capacity(r: Dice, case: Case) -> list[str]:
    queues, conf = leaves(capacity_queues(r, case)), case.capacity
    case.yarn["yarn.cluster.max-application-priority"] = 5
    r.maybe(0.8, conf, "root.acl_administer_queue", "admin")
    r.maybe(0.5, conf, "root.acl_submit_applications", "alice,bob")
    # Hadoop throws on a grant without a default_priority.
    grants = "[user=alice max_priority=5 default_priority=1][user=* max_priority=2 default_priority=0]"
    for queue in queues:
        r.maybe(0.7, conf, f"{queue}.acl_submit_applications", "carol,dave,erin", "erin sales")
        r.maybe(0.4, conf, f"{queue}.acl_administer_queue", "alice", "bob sales")
        r.maybe(0.15, conf, f"{queue}.acl_application_max_priority", grants)
        r.maybe(0.15, conf, f"{queue}.maximum-application-lifetime", 150, 600)
        r.maybe(0.1, conf, f"{queue}.maximum-applications", 4)
        r.maybe(0.1, conf, f"{queue}.max-parallel-apps", 3)
        r.maybe(0.1, conf, f"{queue}.maximum-allocation-mb", 4096)
    conf["queue-mappings"] = f"u:carol:{short(queues[0])},g:eng:{short(queues[1])},u:%user:{short(queues[-1])}"
    r.maybe(0.15, conf, "queue-mappings-override.enable", "true")
    r.maybe(0.2, case.yarn, MANAGER + "scheduler.monitor.enable", "true")
    return queues


def fair(r: Dice, case: Case) -> list[str]:
    def acls(settings: Settings) -> None:
        r.maybe(0.7, settings, "aclSubmitApps", "carol,dave,erin", "erin sales")
        r.maybe(0.4, settings, "aclAdministerApps", "alice", "bob sales")

    queues = leaves(fair_queues(r, case, acls))
    if r.random() < 0.7:
        submit = r.pick("*", "alice,bob")
        case.fair = case.fair.replace("  <queue ", "ROOT  <queue ", 1).replace(
            "ROOT",
            f'<queue name="root"><aclSubmitApps>{submit}</aclSubmitApps><aclAdministerApps>admin</aclAdministerApps>\n',
        )
        case.fair += "</queue>\n"
    r.maybe(0.2, case.yarn, "yarn.scheduler.fair.preemption", "true")
    case.fair += "  <defaultFairSharePreemptionTimeout>20</defaultFairSharePreemptionTimeout>\n"
    if r.random() < 0.2:
        case.fair += "  <userMaxAppsDefault>3</userMaxAppsDefault>\n"
    return queues


def tag_placement(r: Dice, case: Case) -> None:
    prefix = MANAGER + "application-tag-based-placement."
    r.maybe(0.8, case.yarn, prefix + "enable", "true")
    r.maybe(0.9, case.yarn, prefix + "username.whitelist", "alice", "alice,bob,erin")
    r.maybe(0.2, case.yarn, MANAGER + "application.max-tags", 2)
    per_app(r, case, "tags", "", "userid=carol", "nightly UserId=Carol", "userid=bob", "userid=erin userid=alice a")
    by_rules = {row["app_id"] for row in case.trace if row["tags"] and r.random() < 0.15}
    for row in case.trace:
        if row["app_id"] in by_rules:
            row["queue"] = "default"


def preprocessor(r: Dice, case: Case, queues: list[str]) -> None:
    if r.random() < 0.4:
        case.yarn[MANAGER + "submission-preprocessor.enabled"] = "true"
        case.yarn[MANAGER + "submission-preprocessor.file-path"] = "gateways"
        # No host matches two patterns: Hadoop would choose between them in hash order.
        case.files["conf/gateways"] = (
            f"# host commands\nedge1 Q={r.choice(queues)}\nedge[0-9] Q=default TA=userid\n* TA=elsewhere\n"
        )
        per_app(r, case, "submit_host", "", "desk", "edge1", "edge2.example")


def generic_rows(case: Case) -> list[Row]:
    return [row for row in case.trace if row["app_type"] == "generic"]


def profiles(r: Dice, case: Case) -> None:
    enabled = r.random() < 0.8
    if enabled:
        case.yarn[MANAGER + "resource-profiles.enabled"] = "true"
        sizes = {name: {"memory-mb": memory, "vcores": vcores} for name, (memory, vcores) in PROFILES.items()}
        case.files["conf/resource-profiles.json"] = json.dumps(sizes)
    for row in generic_rows(case):
        if r.random() < (0.25 if enabled else 0.02):
            row["resource_profile"] = r.pick(*[*PROFILES, "minimum"] * 6, "maximum", "unknown")
            row.update(r.pick({}, {"memory_mb": ""}, {"memory_mb": "", "vcores": ""}))


def resize(r: Dice, case: Case, chance: float) -> None:
    r.maybe(0.5, case.yarn, MANAGER + "auto-update.containers", "true")
    for row in generic_rows(case):
        if row["count"] <= 12 and r.random() < chance:
            row["resize_after_ms"] = r.randrange(row["duration_ms"])
            row["resize_memory_mb"] = r.pick(*[512, 1024, 2500, 4096, 6144] * 5, 9000)
            row["resize_vcores"] = r.pick("", "", 1, 3)


def events(r: Dice, case: Case, queues: list[str]) -> None:
    """Each comes after its application's submission, since yarnsim keeps a kill for one that is yet to come."""
    for row in r.choices(case.trace, k=r.randint(15, 30)):
        action = r.pick(*["move-app"] * 5, *["set-priority"] * 3, "set-lifetime", "kill-app")
        argument = {
            "move-app": r.pick(*queues * 3, *map(short, queues), "root", "nowhere"),
            "set-priority": r.pick(0, 1, 3, 5, 9),
            "set-lifetime": r.pick("20s", "90s", "3000s"),
            "kill-app": "",
        }[action]
        user = r.pick("", "", "", "user=admin", f"user={r.choice(USERS)}", f"user={r.choice(USERS)}")
        case.events.append(
            {
                "time_ms": row["submit_ms"] + r.randint(1, r.pick(5000, 60000)),
                "action": action,
                "target": row["app_id"],
                "value": f"{argument} {user}".strip(),
            }
        )
    case.events.sort(key=lambda event: event["time_ms"])
