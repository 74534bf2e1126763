# Does a booking save the 06:00 deadline, and who pays? The report shares its queue with backfills. It books
# its capacity each night, and is on time. With -D yarn.resourcemanager.reservation-system.enable=false it is late,
# and the backfills end sooner. On the second night a model's training asks for more than is left, and is refused.
scheduler: fair
conf: conf
nodes: 10
node_memory: 32GiB
node_vcores: 16
properties:
  yarn.resourcemanager.reservation-system.enable: true
targets:
  - "name=morning_report: max(lateness) < 0s"
