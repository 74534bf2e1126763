# A cluster of a fixed size for the same work.
node_groups:
  - {name: core, count: 12, memory: 64GiB, vcores: 16, cost_per_hour: 0.80}
targets:
  - "p95(duration) < 30m"
