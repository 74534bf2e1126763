# Reports wait in ACCEPTED while the cluster has room: their queue runs two at a time.
scheduler: fair
conf: conf
nodes: 4
node_memory: 32GiB
node_vcores: 16
targets:
  - "root.reports: p95(start) < 2m"
