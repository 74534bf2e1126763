# A secured cluster. The backfill takes eight days, and the delegation token that it was submitted with lives for seven.
nodes: 4
node_memory: 16GiB
node_vcores: 8
properties:
  hadoop.security.authentication: kerberos
