package advice

// noRemedy says why the other modelled settings have none. A pattern is a regular expression, for the names in the catalogue of settings.
var noRemedy = []struct{ pattern, reason string }{
	{`^yarn\.nodemanager\.resource(\.memory-mb|\.cpu-vcores|-type\.)|^yarn\.resource-types$|^yarnsim\.node\.|nodes\.(in|ex)clude-path$|\.data-centre$`,
		"It describes the machines. More nodes are tried as such."},
	{`^yarnsim\.autoscaling\.<group>\.min$`, "It pays for more nodes all the time, which is tried as such."},
	{`^yarnsim\.(localization|am|container|rm|task|mapreduce|spark|tez|fair|conf|default|recorded)\.|^yarnsim\.node-labels\.ignored$`,
		"It tells the simulator how the cluster behaves, and changes nothing on a real one."},
	{`scheduler\.class$|legacy-queue-mode|^yarnsim\.(policy\.memory-only|packing|exec)`, "It chooses or belongs to another scheduler, which is for compare and migrate."},
	{`allocation\.file$|\.address(\.<rm-id>)?$|ha\.rm-ids$|^ipc\.<port>|tag-prefix$|group\.static\.mapping|aux-services\.manifest`, "It says where something is, or what it is called."},
	{`<queue>\.queues$|allow-zero-capacity-sum$|mapping-rule-json|queue-expiration-time$|queue-auto-removal`, "It shapes the tree of queues, which follows the organisation."},
	{`multi-node-sorting\.policy(\.names|\.<name>\.class)?$|skip\.node\.multiplier$`, "It tunes multi-node placement, which is tried as a whole."},
	{`template\.\*$`, "A template's setting has the remedy of the queue's."},
	{`^yarn\.acl\.enable$|max-application-priority$|workflow-priority-mappings`, "It is the site's policy on who may do what, and who comes first."},
	{`\.ha\.(enabled|automatic-failover\.enabled)$|container-executor\.(resources-handler\.)?class$|elastic-memory-control|resource\.memory\.enforced$`,
		"It takes more machines, or work on every node, and not just a setting."},
	{`[pv]mem-check-enabled$|container-monitor\.|resource-monitor\.|failures\.maxpercent$|application-timeouts\.monitor`,
		"It only decides whether or when a failure is noticed. The remedy is for the failure."},
	{`^yarnsim\.(disk|logs|hdfs)\.|^spark\.kerberos\.keytab$`, "It describes the machines or the programs."},
	{`security\.authentication$|^dfs\.namenode\.delegation|master-key-rolling|valid-time-remaining$|commit-window$|-threshold\.enabled$|^yarn\.log-aggregation-enable$`,
		"It keeps the cluster's data safe, or its logs, which is worth more than the time that it costs."},
	{`^ipc\.(callqueue|scheduler|cost-provider)\.`, "It is the site's policy on whose calls come first, and holds for HDFS too."},
	{`timeline-service\.|system-metrics-publisher\.|state-store\.max-completed`, "It decides what history the site keeps."},
	{`active-standby-elector|curator-leader-elector|resourcemanager\.store\.class$|^ipc\.(client\.ping|ping\.interval)$|admin\.client\.thread-count$`,
		"It belongs to how the site runs its ResourceManagers, and no application's wait points to it."},
	{`^spark\.(submit\.deployMode|yarn\.isPython|memory\.offHeap\.enabled)$|^tez\.am\.mode\.session$`,
		"It says what kind of program it is."},
}
