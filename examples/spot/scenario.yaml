# The same workers at a third of the price. Each is taken back every two hours or so, with two minutes' notice.
node_groups:
  - {name: core, count: 2, memory: 64GiB, vcores: 16, cost_per_hour: 0.80}
  - {name: task, count: 0, memory: 64GiB, vcores: 16, cost_per_hour: 0.27}
autoscaling:
  preset: emr
  groups: [{name: task, min: 0, max: 30}]
faults:
  - {action: spot-reclaim, target: task, every: 2h, value: 2m}
