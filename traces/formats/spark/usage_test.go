package spark

import (
	"testing"

	"yarnsim/traces/internal/importtest"
)

const mb = 1 << 20

// used gives a task's metrics. A quarter of its megabytes are local.
func used(runMs, cpuMs, deserializeCPUMs, waitMs, fetchedMB int64) fields {
	return fields{"Task Metrics": fields{
		"Executor Run Time": runMs, "Executor CPU Time": cpuMs * 1e6, "Executor Deserialize CPU Time": deserializeCPUMs * 1e6,
		"Shuffle Read Metrics": fields{"Fetch Wait Time": waitMs, "Local Bytes Read": fetchedMB * mb / 4, "Remote Bytes Read": fetchedMB * mb * 3 / 4},
	}}
}

func checkUsage(t *testing.T, log string, want ...string) {
	t.Helper()
	app, _ := onlyApp(t, "log", log)
	importtest.CheckUsage(t, app, want...)
}

// afterShuffle returns a script in which stage 0 has written a shuffle, and the stage that reads it.
func afterShuffle(tasks int) (*script, scriptAttempt) {
	s := newScript()
	scan, sum := shuffleStage(0, 1, rdd(1, 1)), resultStage(1, tasks, rdd(2, tasks, 1)).after(0)
	s.job(0, nil, scan, sum)
	s.submit(0, scan).task(0, "a", 0, 1000)
	return s, s.submit(1000, sum)
}

func TestTasksHaveTheirCPUTimeAndShuffleWithoutTheCopying(t *testing.T) {
	s, sum := afterShuffle(4)
	sum.task(0, "a", 1000, 5000, used(5000, 2000, 10, 1500, 400)).
		task(1, "a", 1000, 5000, used(5000, 2000, 10, 1500, 2)).
		task(2, "a", 1000, 5000, used(5000, 2000, 10, 0, 2)).
		task(3, "a", 1000, 5000, used(5000, 1000, 10, 0, 2))
	checkUsage(t, s.end(6000),
		"shuffle-0 1000ms cpu=? shuffle=0 peak=0",
		"result-1 3500ms cpu=2010 shuffle=400 peak=0",
		"result-1 4800ms cpu=2010 shuffle=2 peak=0",
		"result-1 5000ms cpu=2010 shuffle=2 peak=0",
		"result-1 5000ms cpu=1010 shuffle=2 peak=0",
		"driver 0ms cpu=? shuffle=0 peak=0")
}

func TestARetriedFetchIsTakenOutOnlyOnce(t *testing.T) {
	s, sum := afterShuffle(2)
	sum.task(0, "a", 1000, 3000, used(3000, 1000, 0, 500, 400))
	s.preempt("b", 5000)
	sum.task(1, "a", 4000, 18_000, used(18_000, 1000, 0, 15_500, 400))
	checkUsage(t, s.end(22_000),
		"shuffle-0 1000ms cpu=? shuffle=0 peak=0",
		"result-1 2500ms cpu=1000 shuffle=400 peak=0",
		"driver 0ms cpu=? shuffle=0 peak=0")
}

func TestAnExceptionWithoutCPUTimeIsAsBusyAsItsStage(t *testing.T) {
	s := newScript()
	s.submit(0, resultStage(0, 1)).
		task(0, "a", 0, 400, used(400, 0, 0, 0, 0), ended("ExceptionFailure")).
		task(0, "a", 400, 2000, used(2000, 1000, 0, 0, 0))
	checkUsage(t, s.end(2400), "result-0 2000ms cpu=1000 shuffle=0 peak=0", "result-0 400ms cpu=200 shuffle=0 peak=0")
}

func TestTheWarmUpTakesItsCPUTimeWithIt(t *testing.T) {
	s := newScript()
	s.submit(0, resultStage(0, 2)).
		task(0, "a", 0, 2100, used(1500, 300, 540, 0, 0)).
		task(1, "a", 2100, 1010, used(1000, 100, 5, 0, 0))
	checkUsage(t, s.end(3110), "result-0 1010ms cpu=209 shuffle=0 peak=0", "result-0 1010ms cpu=105 shuffle=0 peak=0")
}

func TestALostCachedPartitionTakesItsCPUTimeAndShuffleWithIt(t *testing.T) {
	s := newScript()
	s.submit(0, resultStage(0, 1, cachedRDD(1, 1))).task(0, "b", 0, 8000)
	s.preempt("b", 9000)
	s.submit(10_000, resultStage(1, 1, rdd(2, 1, 1), cachedRDD(1, 1))).task(0, "a", 10_000, 10_000, used(10_000, 5000, 0, 100, 64))
	checkUsage(t, s.end(20_000), "result-0 8000ms cpu=? shuffle=0 peak=0", "result-1 2000ms cpu=1000 shuffle=0 peak=0")
}

func TestAStageThatComputesInWorkersHasNoCPUTime(t *testing.T) {
	scope := func(name string) fields { return fields{"Scope": `{"id":"7","name":"` + name + `"}`} }
	for _, c := range []struct {
		rdd fields
		cpu string
	}{
		{fields{"Name": "PythonRDD"}, "?"},
		{fields{"Name": "RRDD"}, "?"},
		{fields{"Name": "PipedRDD"}, "?"},
		{scope("ArrowEvalPython"), "?"},
		{scope("FlatMapGroupsInPandas"), "?"},
		{scope("FlatMapGroupsInR"), "?"},
		{scope("Scan parquet MontyPython"), "30"},
		{fields{"Name": "MapPartitionsRDD"}, "30"},
	} {
		s := newScript()
		s.submit(0, resultStage(0, 1, rdd(2, 1, 1), with(rdd(1, 1), c.rdd))).task(0, "a", 0, 1000, used(1000, 30, 0, 0, 0))
		checkUsage(t, s.end(1000), "result-0 1000ms cpu="+c.cpu+" shuffle=0 peak=0")
	}
}

func TestThePeakIsTheExecutorsAndFitsItsContainer(t *testing.T) {
	jvm := fields{"JVMHeapMemory": 500 * mb, "JVMOffHeapMemory": 100 * mb, "OffHeapUnifiedMemory": 40 * mb, "DirectPoolMemory": 2 * mb}
	resident := fields{"JVMHeapMemory": 500 * mb, "ProcessTreeJVMRSSMemory": 700 * mb, "ProcessTreePythonRSSMemory": 200 * mb, "ProcessTreeOtherRSSMemory": 3 * mb}
	for want, peaks := range map[string]fields{"642": jvm, "903": resident, "1408": {"JVMHeapMemory": 5000 * mb}, "0": {"JVMHeapMemory": 0}} {
		s := newScript()
		s.submit(0, resultStage(0, 2)).task(0, "a", 0, 1000, fields{"Task Executor Metrics": peaks}).task(1, "b", 0, 900)
		checkUsage(t, s.end(1000), "result-0 1000ms cpu=? shuffle=0 peak="+want, "result-0 900ms cpu=? shuffle=0 peak="+want)
	}
}

func TestAStagesPeaksCountForTheProfileOfTheirExecutor(t *testing.T) {
	s := newScript()
	s.event("ExecutorAdded", fields{"Executor ID": "large", "Timestamp": scriptStart, "Executor Info": fields{"Resource Profile Id": 1}})
	s.submit(0, resultStage(0, 1)).task(0, "a", 0, 1000)
	for id, heapMB := range map[string]int{"a": 300, "b": 400, "large": 900, "driver": 800} {
		s.event("StageExecutorMetrics", fields{"Executor ID": id, "Executor Metrics": fields{"JVMHeapMemory": heapMB * mb}})
	}
	checkUsage(t, s.end(1000), "result-0 1000ms cpu=? shuffle=0 peak=400")
}
