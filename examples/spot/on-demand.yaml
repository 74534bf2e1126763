# Workers at the full price come and go with the load.
node_groups:
  - {name: core, count: 2, memory: 64GiB, vcores: 16, cost_per_hour: 0.80}
  - {name: task, count: 0, memory: 64GiB, vcores: 16, cost_per_hour: 0.80}
autoscaling:
  preset: emr
  groups: [{name: task, min: 0, max: 30}]
