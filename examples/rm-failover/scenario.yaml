# The active ResourceManager dies under a job with a deadline. Recovery does not preserve work, so the job starts again.
# With -D yarn.resourcemanager.work-preserving-recovery.enabled=true no container is lost, and it is on time.
nodes: 4
node_memory: 32GiB
node_vcores: 16
properties:
  yarn.resourcemanager.ha.enabled: true
  yarn.resourcemanager.recovery.enabled: true
  yarn.resourcemanager.work-preserving-recovery.enabled: false
timeline:
  - {at: 15m, action: rm-failover}
targets:
  - "max(lateness) < 0s"
