package traces

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"yarnsim/internal/hadoopconf/sparkconf"
)

// This file changes an application of a workload. A size may be given by columns and by properties, and both must follow.

// The properties that size a Tez task's container. Hive's come first.
const (
	HiveTaskMemoryKey = "hive.tez.container.size"
	TezTaskMemoryKey  = "tez.task.resource.memory.mb"
	hiveTaskVCoresKey = "hive.tez.cpu.vcores"
	tezTaskVCoresKey  = "tez.task.resource.cpu.vcores"
)

// detached returns a copy whose rows and properties may be changed.
func (a App) detached() App {
	conf := map[string]string{}
	maps.Copy(conf, a.Conf)
	a.Conf, a.Tasks = conf, slices.Clone(a.Tasks)
	return a
}

// WithTaskMemory returns a copy of the application in which each task's container has the memory that resize makes of it.
func (a App) WithTaskMemory(resize func(mb float64) float64) (App, error) {
	a = a.detached()
	if a.Type == Tez {
		a.takeTezMemory()
	}
	for i := range a.Tasks {
		mb := math.Ceil(resize(float64(a.Tasks[i].MemoryMB)))
		if !(mb >= 1 && mb <= maxAmount) {
			return a, fmt.Errorf("a task would ask for %.0f MB; it may ask for 1 to %d", mb, maxAmount)
		}
		a.Tasks[i].MemoryMB = int32(mb)
	}
	a.letRowsSizeTasks()
	return a, nil
}

// WithTaskMemoryUpTo is WithTaskMemory for the containers above a size. If there is none, the application stays as it is.
func (a App) WithTaskMemoryUpTo(mostMB float64) (App, error) {
	isAbove := false
	capped, err := a.WithTaskMemory(func(mb float64) float64 {
		isAbove = isAbove || mb > mostMB
		return min(mb, mostMB)
	})
	if !isAbove {
		return a, nil
	}
	return capped, err
}

// StatesMemory is false if all rows have the trace's default, which gives way to the properties of Spark and Tez.
func (a *App) StatesMemory() bool {
	return slices.ContainsFunc(a.Tasks, func(t Tasks) bool { return t.MemoryMB != sparkconf.UnstatedMB })
}

// takeTezMemory fills in the memory that a Tez application gives only as a property.
func (a *App) takeTezMemory() {
	for _, key := range []string{HiveTaskMemoryKey, TezTaskMemoryKey} {
		if mb := positive(a.Conf[key]); mb > 0 && !a.StatesMemory() {
			for i := range a.Tasks {
				a.Tasks[i].MemoryMB = mb
			}
			return
		}
	}
}

// positive returns an amount, or 0 if the text is none. The framework refuses what does not parse.
func positive(text string) int32 {
	n, _ := strconv.ParseInt(text, 10, 32)
	return int32(max(0, n))
}

// letRowsSizeTasks sees to it that no property of the application, and no default of the cluster, overrules memory_mb.
func (a *App) letRowsSizeTasks() {
	switch a.Type {
	case Spark:
		for _, key := range sparkconf.ExecutorMemoryKeys {
			delete(a.Conf, key)
			delete(a.Conf, sparkconf.OtherName(key))
		}
		if !a.StatesMemory() {
			maps.Copy(a.Conf, unstatedExecutor)
		}
	case Tez:
		delete(a.Conf, HiveTaskMemoryKey)
		delete(a.Conf, TezTaskMemoryKey)
		if !a.StatesMemory() {
			a.Conf[TezTaskMemoryKey] = strconv.Itoa(sparkconf.UnstatedMB)
		}
	}
}

// unstatedExecutor adds up to sparkconf.UnstatedMB.
var unstatedExecutor = map[string]string{
	"spark.executor.memory": "640m", "spark.executor.memoryOverhead": "384m",
	"spark.executor.pyspark.memory": "0", "spark.memory.offHeap.enabled": "false",
}

// WithProperty returns a copy of the application with one of its own properties set, or removed if the value is
// empty. A property that sizes a container overrules the columns.
func (a App) WithProperty(key, value string) (App, error) {
	a = a.detached()
	if a.Type == Spark {
		a.keepHeap(key)
		a.forgetLabel(key)
		delete(a.Conf, sparkconf.OtherName(key))
	}
	a.Conf[key] = value
	if value == "" {
		delete(a.Conf, key)
	}
	if amount := positive(value); a.Type == Tez && amount > 0 {
		a.overruleTezSize(key, amount)
	}
	_, err := a.takeSparkSizes(true)
	return a, err
}

// forgetLabel takes a label out of the columns if a property has put it there, so that removing the property removes it.
func (a *App) forgetLabel(changedKey string) {
	switch {
	case a.Conf[changedKey] == "":
	case changedKey == sparkconf.MasterLabelKey:
		a.AMLabel = ""
	case changedKey == sparkconf.ExecutorLabelKey:
		for i := range a.Tasks {
			a.Tasks[i].Label = ""
		}
	}
}

// keepHeap writes down the heap that a column implies, so that a new overhead adds to that and not to Spark's default.
func (a *App) keepHeap(changedKey string) {
	conf := sparkconf.FromMap(sparkconf.WithRecorded(a.Conf))
	keep := func(keys []string, tracedMB int32, containerMiB func(*sparkconf.Conf) int64) {
		heapKey := keys[0]
		if !slices.Contains(keys, changedKey) || conf.Has(heapKey) || tracedMB == sparkconf.UnstatedMB {
			return
		}
		if heap := conf.HeapWithin(int64(tracedMB), heapKey, containerMiB); heap > 0 {
			a.Conf[heapKey] = strconv.FormatInt(heap, 10) + "m"
		}
	}
	keep(conf.MasterMemoryKeys(), a.AMMemoryMB, (*sparkconf.Conf).MasterMiB)
	if len(a.Tasks) > 0 {
		keep(sparkconf.ExecutorMemoryKeys, a.Tasks[len(a.Tasks)-1].MemoryMB, (*sparkconf.Conf).ExecutorMiB)
	}
}

// overruleTezSize writes a size to the columns too, since those come before a Tez application's own properties.
func (a *App) overruleTezSize(key string, amount int32) {
	switch key {
	case "tez.am.resource.memory.mb":
		a.AMMemoryMB = amount
	case "tez.am.resource.cpu.vcores":
		a.AMVCores = amount
	case HiveTaskMemoryKey, TezTaskMemoryKey:
		for i := range a.Tasks {
			a.Tasks[i].MemoryMB = amount
		}
		a.letRowsSizeTasks()
	case hiveTaskVCoresKey, tezTaskVCoresKey:
		for i := range a.Tasks {
			a.Tasks[i].VCores = amount
		}
		a.Conf[hiveTaskVCoresKey] = a.Conf[key]
	}
}
