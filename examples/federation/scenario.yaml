# Twelve nodes are split into three sub-clusters. Does the nightly ETL still meet its deadline?
# It runs in its home sub-cluster alone, while the others idle. The AM proxy spreads it: see docs/federation.md.
scheduler: fair
node_groups:
  - {name: east, count: 4, subcluster: east, rack: east, memory: 32GiB, vcores: 16}
  - {name: west, count: 4, subcluster: west, rack: west, memory: 32GiB, vcores: 16}
  - {name: north, count: 4, subcluster: north, rack: north, memory: 32GiB, vcores: 16}
properties:
  yarn.federation.enabled: true
  yarn.federation.policy-manager: org.apache.hadoop.yarn.server.federation.policies.manager.WeightedLocalityPolicyManager
  yarnsim.federation.router-weights: east:1,west:1,north:1
  yarnsim.federation.amrm-weights: east:1,west:1,north:1
  yarn.resourcemanager.recovery.enabled: true
targets:
  - max(lateness) <= 0s
