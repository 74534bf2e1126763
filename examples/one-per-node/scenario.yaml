# Can a service that runs one broker to a node heal when a node dies? With six brokers on six nodes it cannot: the
# replacement waits for the repair, though the cluster is mostly idle. A seventh node mends that, and so does two-per-node.csv.
node_groups:
  - {name: worker, count: 6, memory: 32GiB, vcores: 16}
properties:
  yarn.resourcemanager.placement-constraints.handler: scheduler
timeline:
  - {at: 1h, action: node-down, target: worker-4, lasts: 3h}
