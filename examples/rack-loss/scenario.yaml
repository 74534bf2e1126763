# One of four racks loses power at the peak. Its work is written off only when its nodes expire, ten minutes later.
# With -D yarn.nm.liveness-monitor.expiry-interval-ms=120000 the deadlines are met.
nodes: 16
racks: 4
node_memory: 32GiB
node_vcores: 16
timeline:
  - {at: 22m, action: node-down, target: r2, lasts: 2h}
targets:
  - "max(lateness) < 0s"
