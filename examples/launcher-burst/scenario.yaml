# Twelve launchers start on the hour and fill the AM limit, so none of their children can start.
# With --conf own-queue the launchers have a queue of their own, and all finish.
conf: conf
nodes: 4
node_memory: 32GiB
node_vcores: 16
