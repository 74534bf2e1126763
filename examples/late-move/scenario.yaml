# The settlement was submitted to adhoc, which is capped at a quarter of the cluster.
# With --events examples/late-move/move.csv an operator moves it to prod after ten minutes.
scheduler: capacity
node_groups:
  - {name: worker, count: 8, memory: 32GiB, vcores: 16}
properties:
  yarn.scheduler.capacity.root.queues: prod,adhoc
  yarn.scheduler.capacity.root.prod.capacity: 75
  yarn.scheduler.capacity.root.adhoc.capacity: 25
  yarn.scheduler.capacity.root.adhoc.maximum-capacity: 25
  yarn.scheduler.capacity.per-node-heartbeat.maximum-offswitch-assignments: 8
  yarn.acl.enable: true
  yarn.admin.acl: ops
  yarn.scheduler.capacity.root.acl_administer_queue: ops
targets:
  - max(lateness) < 0s
