# Ten nodes with a link of 1 Gbit/s, shared fairly between jobs.
scheduler: fair
node_groups:
  - {name: worker, count: 10, memory: 16GiB, vcores: 8, network_mb_per_s: 119}
properties:
  yarn.scheduler.fair.assignmultiple: true
