# A cluster of short tasks grows by 20 nodes every two minutes. Each decision takes the ResourceManager 20 ms,
# which is far slower than a real one, so that a small cluster shows the limit.
scheduler: fifo
nodes: 20
node_memory: 16GiB
node_vcores: 8
properties:
  yarnsim.rm.call-us: 200
  yarnsim.rm.event-us: 100
  yarnsim.rm.decision-us: 20000
timeline:
  - {at: 2m, action: node-add, target: extra, value: count=20}
  - {at: 4m, action: node-add, target: extra, value: count=20}
  - {at: 6m, action: node-add, target: extra, value: count=20}
  - {at: 8m, action: node-add, target: extra, value: count=20}
  - {at: 10m, action: node-add, target: extra, value: count=20}
targets:
  - "max(duration) < 12m"
