# Ten nightly jobs start together. Their AMs fill the queue, and none can get a container.
scheduler: capacity
conf: conf
nodes: 4
node_memory: 16GiB
node_vcores: 8
targets:
  - "root.etl: max(duration) < 30m"
