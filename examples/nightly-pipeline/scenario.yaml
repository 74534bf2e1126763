# The report is due at 06:00. It is on time with half of the cluster, and late with a quarter.
conf: conf
nodes: 8
node_memory: 32GiB
node_vcores: 16
targets:
  - "name=morning_report: max(lateness) < 0s"
