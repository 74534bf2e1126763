package tez

import (
	"testing"

	"yarnsim/traces/internal/importtest"
)

const mb = 1 << 20

// checkUsage requires the same of a run in every form.
func checkUsage(t *testing.T, d madeDAG, want ...string) {
	t.Helper()
	for name, f := range (run{d}).forms() {
		t.Run(name, func(t *testing.T) {
			app, _ := importFiles(t, f)
			importtest.CheckUsage(t, app, want...)
		})
	}
}

func TestTasksHaveTheirCountersWithoutTheCopying(t *testing.T) {
	checkUsage(t, mapReduce(20_000,
		madeAttempt{created: 2000, start: 2000, end: 12_000, counters: map[string]int64{"CPU_MILLISECONDS": 9000, "PHYSICAL_MEMORY_BYTES": 300 * mb}},
		madeAttempt{task: 1, created: 2000, start: 2000, end: 4000},
		madeAttempt{vertex: 1, created: 4000, start: 5000, end: 20_000,
			counters: map[string]int64{"CPU_MILLISECONDS": 7000, "SHUFFLE_BYTES": 800 * mb, "SHUFFLE_PHASE_TIME": 10_000, "PHYSICAL_MEMORY_BYTES": 3000 * mb}},
		madeAttempt{vertex: 1, task: 1, created: 4000, start: 5000, end: 20_000,
			counters: map[string]int64{"CPU_MILLISECONDS": 500, "SHUFFLE_BYTES": mb, "SHUFFLE_PHASE_TIME": 10_000}}),
		"dag1/Map_1 10000ms cpu=9000 shuffle=0 peak=300",
		"dag1/Map_1 2000ms cpu=? shuffle=0 peak=300",
		"dag1/Reducer_2 5000ms cpu=5000 shuffle=800 peak=2048",
		"dag1/Reducer_2 7900ms cpu=500 shuffle=1 peak=2048")
}

func TestTheBytesOfEachInputCountOnce(t *testing.T) {
	for _, total := range []map[string]int64{nil, {"SHUFFLE_BYTES": 20 * mb}} {
		checkUsage(t, mapReduce(4000,
			madeAttempt{created: 2000, start: 2000, end: 3000},
			madeAttempt{vertex: 1, created: 3000, start: 3000, end: 4000, counters: total, inputBytes: []int64{10 * mb, 10 * mb}}),
			"dag1/Map_1 1000ms cpu=? shuffle=0 peak=0",
			"dag1/Reducer_2 1000ms cpu=? shuffle=20 peak=0")
	}
}

func TestAPairedTaskHasTheTotalsOfItsAttempts(t *testing.T) {
	const threw = "FAILED FRAMEWORK_ERROR"
	d := mapReduce(9000,
		madeAttempt{created: 2000, start: 2000, end: 3000, outcome: threw},
		madeAttempt{try: 1, created: 3000, start: 3000, end: 5000, counters: map[string]int64{"CPU_MILLISECONDS": 1000}},
		madeAttempt{vertex: 1, created: 5000, start: 5000, end: 6000, outcome: threw, counters: map[string]int64{"CPU_MILLISECONDS": 900, "SHUFFLE_BYTES": mb}},
		madeAttempt{vertex: 1, try: 1, created: 6000, start: 6000, end: 9000, counters: map[string]int64{"CPU_MILLISECONDS": 300, "SHUFFLE_BYTES": 2 * mb}})
	d.edges = []edge{{"Map 1", "Reducer 2", "ONE_TO_ONE"}}
	checkUsage(t, d, "dag1/Map_1 3000ms cpu=1500 shuffle=0 peak=0", "dag1/Reducer_2 4000ms cpu=1200 shuffle=3 peak=0")
}
