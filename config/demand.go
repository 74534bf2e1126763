package config

import (
	"maps"
	"math"
	"slices"

	"yarnsim/internal/hadoopconf/sparkconf"
	"yarnsim/traces"
)

// targetLoad is how busy an assumed cluster is, on average.
const targetLoad = 0.7

// The names under which amounts holds the two built-in resource types.
const (
	memoryType = "memory-mb"
	vcoresType = "vcores"
)

// amounts holds a figure for each resource type.
type amounts map[string]float64

// A demand is what a workload asks of a cluster.
type demand struct {
	apps                      int
	queues, hosts, types      []string // sorted
	users, frameworks         map[string]bool
	masterLabels              map[string]bool
	sizesExecutors            bool                        // a Spark application gives a size other than the trace's default
	sizesTezTasks             bool                        // likewise, for Tez
	hasCPU, lacksCPU, fetches bool                        // some task does
	partitions                map[string]*partitionDemand // the default one, and those that tasks ask for
	largest                   amounts                     // of any container
	spanMs                    float64                     // from the first submission to the last end, if nothing waits
}

type partitionDemand struct {
	work  amounts // amount times milliseconds
	least amounts // what must fit at once for everything to finish
}

// measure takes requests as rounded up to a multiple of stepMB.
func measure(workload *traces.Workload, stepMB int64) demand {
	d := demand{partitions: map[string]*partitionDemand{}, largest: amounts{}, users: map[string]bool{}, frameworks: map[string]bool{}}
	d.partition("")
	if workload == nil || len(workload.Apps) == 0 {
		return d
	}
	step := float64(max(stepMB, 1))
	size := func(memory, vcores int32) amounts {
		return amounts{memoryType: math.Ceil(float64(memory)/step) * step, vcoresType: float64(vcores)}
	}
	masters, hosts := map[string]amounts{}, map[string]bool{} // masters holds each queue's largest
	masterPartitions := map[string]bool{}
	d.masterLabels = map[string]bool{}
	for i := range workload.Apps {
		for _, tasks := range workload.Apps[i].Tasks {
			d.partition(tasks.Label)
		}
	}
	for _, app := range workload.Apps {
		d.users[app.User], d.frameworks[app.Type] = true, true
		together := map[string]amounts{}
		for _, tasks := range app.Tasks {
			each := size(tasks.MemoryMB, tasks.VCores)
			for _, amount := range tasks.Resources {
				each[amount.Type] = float64(amount.Value)
			}
			d.sizesExecutors = d.sizesExecutors || app.Type == traces.Spark && tasks.MemoryMB != sparkconf.UnstatedMB
			d.sizesTezTasks = d.sizesTezTasks || app.Type == traces.Tez && tasks.MemoryMB != sparkconf.UnstatedMB
			d.hasCPU, d.lacksCPU = d.hasCPU || tasks.CPUMs != nil, d.lacksCPU || tasks.CPUMs == nil
			d.fetches = d.fetches || tasks.ShuffleMB > 0
			d.add(tasks.Label, each, float64(tasks.Count)*float64(tasks.DurationMs)/slots(app, tasks))
			if app.Type == traces.Gang || app.Type == traces.Service {
				together[tasks.Label] = together[tasks.Label].plus(each, float64(tasks.Count))
			}
			for _, host := range tasks.Hosts {
				hosts[host] = true
			}
		}
		for label, sum := range together {
			d.partition(label).least.raise(sum)
		}
		master, length := size(app.AMMemoryMB, app.AMVCores), shortestRun(app)
		for _, amount := range app.AMResources {
			master[amount.Type] = float64(amount.Value)
		}
		partition := app.AMLabel
		if d.partitions[partition] == nil { // a label of AMs alone says nothing of how many nodes have it
			partition = ""
		}
		d.add(partition, master, length)
		d.masterLabels[app.AMLabel], masterPartitions[partition] = true, true
		if masters[app.Queue] == nil {
			masters[app.Queue] = amounts{}
		}
		masters[app.Queue].raise(master)
		d.spanMs = max(d.spanMs, float64(app.SubmitMs-workload.Apps[0].SubmitMs)+length)
	}
	// Every queue runs an AM, which may take half of its share under the Fair scheduler.
	largestMaster := amounts{}
	for _, master := range masters {
		largestMaster.raise(master)
	}
	for label := range masterPartitions {
		d.partition(label).least.plus(largestMaster, 2*float64(len(masters)))
	}

	d.apps, d.queues, d.hosts = len(workload.Apps), slices.Sorted(maps.Keys(masters)), slices.Sorted(maps.Keys(hosts))
	d.types = slices.DeleteFunc(slices.Sorted(maps.Keys(d.largest)), func(name string) bool { return name == memoryType || name == vcoresType })
	return d
}

// slots returns how many tasks share one container at a time.
func slots(app traces.App, tasks traces.Tasks) float64 {
	if app.Type != traces.Spark {
		return 1
	}
	if tasks.Slots > 0 {
		return float64(tasks.Slots)
	}
	return float64(max(int(tasks.VCores)/sparkconf.FromMap(app.Conf).Int("spark.task.cpus", 1, 1), 1))
}

// shortestRun estimates an application's length on an empty cluster, as if its stages ran one after another.
func shortestRun(app traces.App) (ms float64) {
	longest := map[string]int64{}
	for _, tasks := range app.Tasks {
		if more := tasks.DurationMs - longest[tasks.Stage]; more > 0 {
			longest[tasks.Stage], ms = tasks.DurationMs, ms+float64(more)
		}
	}
	return ms
}

func (d *demand) partition(label string) *partitionDemand {
	if d.partitions[label] == nil {
		d.partitions[label] = &partitionDemand{work: amounts{}, least: amounts{}}
	}
	return d.partitions[label]
}

func (d *demand) add(label string, container amounts, ms float64) {
	partition := d.partition(label)
	partition.work.plus(container, ms)
	partition.least.raise(container)
	d.largest.raise(container)
}

// nodesFor returns how many nodes of a size carry a partition's load.
func (d *demand) nodesFor(label string, node amounts) float64 {
	nodes, partition := 1.0, d.partitions[label]
	for name, amount := range node {
		if amount > 0 {
			mean := partition.work[name] / max(d.spanMs, 1)
			nodes = max(nodes, max(mean, partition.least[name])/targetLoad/amount)
		}
	}
	return math.Ceil(nodes)
}

// plus adds n times b to a, which may be nil.
func (a amounts) plus(b amounts, n float64) amounts {
	if a == nil {
		a = amounts{}
	}
	for name, amount := range b {
		a[name] += float64(amount * n) // the conversion keeps the result the same on every processor
	}
	return a
}

func (a amounts) raise(b amounts) {
	for name, amount := range b {
		a[name] = max(a[name], amount)
	}
}
