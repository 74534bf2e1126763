# Multi-node placement sorts the nodes once a second, so a burst of tasks lands on the few that held least, and competes for their cores.
node_groups:
  - {name: worker, count: 12, memory: 64GiB, vcores: 16, cores: 8}
properties:
  yarn.scheduler.capacity.root.queues: default
  yarn.scheduler.capacity.root.default.capacity: 100
  yarn.scheduler.capacity.per-node-heartbeat.maximum-offswitch-assignments: 10
  yarn.scheduler.capacity.multi-node-placement-enabled: true
  yarn.scheduler.capacity.multi-node-sorting.policy.names: default
  yarn.scheduler.capacity.multi-node-sorting.policy: default
  yarn.scheduler.capacity.multi-node-sorting.policy.default.class: org.apache.hadoop.yarn.server.resourcemanager.scheduler.placement.ResourceUsageMultiNodeLookupPolicy
targets:
  - "max(duration) < 3m"
