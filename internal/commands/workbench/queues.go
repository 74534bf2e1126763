package workbench

import (
	"maps"

	"yarnsim/internal/commands/check"
	"yarnsim/internal/hadoopconf/capacityconf"
	"yarnsim/internal/hadoopconf/fairconf"
	"yarnsim/internal/hadoopconf/queuepath"
	"yarnsim/schedulers"
)

// A Queue is a row of check's table, with the settings that most often change it. The first of those is its share, if it has a ShareForm.
type Queue struct {
	Path        string    `json:"path"`
	Parent      string    `json:"parent"`
	Partition   string    `json:"partition"`
	SubCluster  string    `json:"subcluster,omitempty"`
	Leaf        bool      `json:"leaf"`
	Guarantee   string    `json:"guarantee"`
	Maximum     string    `json:"maximum"`
	UserMaximum string    `json:"user_maximum,omitempty"`
	AMs         *int      `json:"ams,omitempty"`
	Share       float64   `json:"share"`
	Was         string    `json:"was,omitempty"`
	ShareForm   string    `json:"share_form,omitempty"`
	Settings    []Setting `json:"settings"`
}

func (l *loadedDraft) queues(values values) []Queue {
	was := map[check.Place]check.Amounts{}
	for _, q := range l.rowsBefore {
		was[q.Place] = withoutNoVCores(q.Guarantee)
	}
	queues, scheduler := []Queue{}, settingsOf(l.resolved.Scheduler)
	rootMB := map[check.Place]int64{}
	for _, q := range l.rows {
		queue := Queue{Path: q.Path, Parent: queuepath.Parent(q.Path), Partition: q.Partition, SubCluster: q.SubCluster, Leaf: q.Leaf,
			Guarantee: withoutNoVCores(q.Guarantee).String(), Maximum: q.Maximum.String(), AMs: q.AMs, Settings: []Setting{}}
		if q.Leaf {
			queue.UserMaximum = q.UserMaximum.String()
		}
		for name, amount := range was[q.Place] {
			if now, isCounted := q.Guarantee[name]; isCounted && now != amount {
				queue.Was = was[q.Place].String()
			}
		}
		partition, memoryMB := check.Place{SubCluster: q.SubCluster, Partition: q.Partition}, q.Guarantee["memory_mb"]
		rootMB[partition] = max(rootMB[partition], memoryMB, 1) // the root comes first
		queue.Share = float64(memoryMB) / float64(rootMB[partition])
		for _, key := range queue.usualKeys(scheduler) {
			queue.Settings = append(queue.Settings, values.describe(key))
		}
		if queue.Parent != "" && len(queue.Settings) > 0 {
			queue.ShareForm = formOf(scheduler, queue.Settings[0].Value)
		}
		queues = append(queues, queue)
	}
	return queues
}

// withoutNoVCores is for the guarantees of Fair's policies that share out only memory.
func withoutNoVCores(amounts check.Amounts) check.Amounts {
	amounts = maps.Clone(amounts)
	if amounts["vcores"] == 0 {
		delete(amounts, "vcores")
	}
	return amounts
}

// settingsOf names the one of Hadoop's schedulers whose file a scheduler reads.
func settingsOf(scheduler string) string {
	if scheduler == "capacity" || scheduler == "fair" {
		return scheduler
	}
	return schedulers.SettingsOf(scheduler)
}

func formOf(scheduler, share string) string {
	switch {
	case scheduler == "fair" || capacityconf.IsWeight(share):
		return "weight"
	case capacityconf.IsVector(share):
		return "amounts"
	}
	return "percent"
}

func (q *Queue) usualKeys(scheduler string) []string {
	switch scheduler {
	case "capacity":
		return q.capacityKeys()
	case "fair":
		return q.fairKeys()
	}
	return nil
}

func (q *Queue) capacityKeys() (keys []string) {
	if q.Parent != "" {
		keys = []string{capacityconf.LabelKey(q.Path, q.Partition, "capacity"), capacityconf.LabelKey(q.Path, q.Partition, "maximum-capacity")}
	}
	if q.Partition != "" { // the others hold in all partitions
		return keys
	}
	names := []string{"queues", "disable_preemption"}
	if q.Leaf {
		names = []string{"user-limit-factor", "minimum-user-limit-percent", "maximum-am-resource-percent", "max-parallel-apps", "ordering-policy", "disable_preemption", "state"}
	}
	for _, name := range names {
		keys = append(keys, capacityconf.QueueKey(q.Path, name))
	}
	return keys
}

func (q *Queue) fairKeys() (keys []string) {
	names := []string{"maxRunningApps", "schedulingPolicy", "fairSharePreemptionTimeout", "allowPreemptionFrom"}
	if q.Leaf {
		names = append([]string{"maxAMShare"}, names...)
	}
	if q.Parent != "" {
		names = append([]string{"weight", "minResources", "maxResources"}, names...)
	}
	for _, name := range names {
		keys = append(keys, fairconf.Setting{Owner: q.Path, Element: name}.String())
	}
	return keys
}
