# Batch work is capped at a quarter of the cluster, so that reports always find room at once.
# The nodes take opportunistic containers, but no job asks for any.
scheduler: capacity
node_groups:
  - {name: worker, count: 8, memory: 32GiB, vcores: 16}
properties:
  yarn.scheduler.capacity.root.queues: reports,batch
  yarn.scheduler.capacity.root.reports.capacity: 75
  yarn.scheduler.capacity.root.batch.capacity: 25
  yarn.scheduler.capacity.root.batch.maximum-capacity: 25
  yarn.scheduler.capacity.per-node-heartbeat.maximum-offswitch-assignments: 8
  yarn.resourcemanager.opportunistic-container-allocation.enabled: true
  yarn.resourcemanager.nm-container-queuing.load-comparator: QUEUE_LENGTH_THEN_RESOURCES
  yarn.nodemanager.opportunistic-containers-max-queue-length: 5
targets:
  - max(lateness) < 0s
