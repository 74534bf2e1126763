# A node dies under a job with a deadline. The ResourceManager notices only ten minutes later.
nodes: 4
node_memory: 16GiB
node_vcores: 8
timeline:
  - {at: 2m, action: node-down, target: n3}
targets:
  - "max(lateness) < 0s"
