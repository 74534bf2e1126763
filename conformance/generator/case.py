"""A case, and the folder that it is written as."""

from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

Row = dict[str, Any]
Settings = dict[str, Any]

SCHEDULERS = "org.apache.hadoop.yarn.server.resourcemanager.scheduler."
CLASSES = {"fifo": "fifo.FifoScheduler", "capacity": "capacity.CapacityScheduler", "fair": "fair.FairScheduler"}
LATENCIES = {
    "yarnsim.am.launch-ms": 3000,
    "yarnsim.am.finish-ms": 500,
    "yarnsim.am.exit-ms": 1000,
    "yarnsim.am.heartbeat-ms": 1000,
    "yarnsim.container.launch-ms": 1000,
}
# Behaviour of the MapReduce AM that lies outside its allocator is switched off.
PLAIN_MAPREDUCE = {
    "mapreduce.map.speculative": "false",
    "mapreduce.reduce.speculative": "false",
    "mapreduce.task.timeout": 0,
    "mapreduce.job.ubertask.enable": "false",
}


class Case:
    """A cluster, its configuration and its workload."""

    def __init__(self, scheduler: str) -> None:
        self.yarn: Settings = {"yarn.resourcemanager.scheduler.class": SCHEDULERS + CLASSES[scheduler], **LATENCIES}
        self.mapred: Settings = dict(PLAIN_MAPREDUCE)
        self.capacity: Settings = {}  # without the prefix that all its keys share
        self.types: Settings = {}
        self.fair = ""  # what stands inside <allocations>
        self.nodes: list[Row] = []
        self.trace: list[Row] = []
        self.events: list[Row] = []
        self.files: dict[str, str] = {}  # any others, by path

    def add_nodes(self, count: int, memory_mb: int, vcores: int, racks: int = 1, **more: str) -> None:
        for _ in range(count):
            n = len(self.nodes)
            self.nodes.append(
                {"node": f"n{n + 1:02}", "rack": f"r{n % racks + 1}", "memory_mb": memory_mb, "vcores": vcores, **more}
            )

    def write(self, folder: Path) -> None:
        """Writes the files that are not empty."""
        files = {
            "nodes.csv": table(self.nodes),
            "trace.csv": table(self.trace),
            "events.csv": table(self.events),
            "conf/yarn-site.xml": properties(self.yarn),
            "conf/mapred-site.xml": properties(self.mapred),
            "conf/capacity-scheduler.xml": properties(self.capacity, "yarn.scheduler.capacity."),
            "conf/resource-types.xml": properties(self.types),
            "conf/fair-scheduler.xml": allocations(self.fair),
            **self.files,
        }
        for name, text in files.items():
            if text:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_text(text)


def table(rows: list[Row]) -> str:
    if not rows:
        return ""
    columns = list(dict.fromkeys(column for row in rows for column in row))
    lines = [columns, *([str(row.get(column, "")) for column in columns] for row in rows)]
    return "".join(",".join(f'"{cell}"' if "," in cell else cell for cell in line) + "\n" for line in lines)


def properties(values: Settings, prefix: str = "") -> str:
    lines = "".join(
        f"  <property><name>{prefix}{key}</name><value>{escape(str(value))}</value></property>\n"
        for key, value in values.items()
    )
    return lines and f"<configuration>\n{lines}</configuration>\n"


def allocations(body: str) -> str:
    return body and f"<allocations>\n{body}</allocations>\n"
