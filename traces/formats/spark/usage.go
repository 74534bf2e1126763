package spark

import (
	"regexp"
	"slices"

	"yarnsim/traces/internal/usage"
)

// taskMetrics are those of one task's thread.
type taskMetrics struct {
	RunMs *int64 `json:"Executor Run Time"`
	// Neither of these includes the other. Both are 0 where they were not measured.
	RunCPUNs         int64 `json:"Executor CPU Time"`
	DeserializeCPUNs int64 `json:"Executor Deserialize CPU Time"`
	// The bytes include those that a push-based shuffle had merged.
	ShuffleRead struct {
		WaitMs      int64 `json:"Fetch Wait Time"`
		LocalBytes  int64 `json:"Local Bytes Read"`
		RemoteBytes int64 `json:"Remote Bytes Read"`
	} `json:"Shuffle Read Metrics"`
}

// A cpuTime is a task's, within its run and outside it. It is zero if unknown.
type cpuTime struct{ insideMs, outsideMs float64 }

func (m *taskMetrics) cpu() cpuTime {
	const nsPerMs = 1e6
	if m.RunCPUNs <= 0 {
		return cpuTime{}
	}
	return cpuTime{float64(m.RunCPUNs) / nsPerMs, float64(max(0, m.DeserializeCPUNs)) / nsPerMs}
}

// shareLeft returns how much of a time is left when a part of it is taken out.
func shareLeft(wholeMs, lostMs int64) float64 { return 1 - float64(lostMs)/float64(max(1, wholeMs)) }

// These match the RDDs and the SQL operators that hand their rows to another process.
var (
	workerRDD      = regexp.MustCompile(`^(PythonRDD|(Pairwise|String)?RRDD|PipedRDD)$`)
	workerOperator = regexp.MustCompile(`"name":"\w*(Python\w*|InPandas\w*|InArrow|InR|InRWithArrow|ScriptTransformation)"`)
)

// usesWorkers reports whether the stage computes in processes of which Spark counts no CPU time.
func (s *stage) usesWorkers() bool {
	return slices.ContainsFunc(s.rdds, func(r rddInfo) bool {
		return workerRDD.MatchString(r.Name) || workerOperator.MatchString(r.Scope)
	})
}

// works returns what the step's tasks do, and then its failures.
func (s *step) works() []usage.Work {
	usesWorkers := s.usesWorkers()
	var attempts []usage.Attempt
	for _, r := range slices.Concat(s.tasks, s.failures) {
		a := usage.Attempt{RanMs: r.workMs, WorkMs: r.workMs, Failed: r.outcome != succeeded}
		if !usesWorkers {
			a.CPUMs = r.cpu.insideMs + r.cpu.outsideMs
		}
		// Any other stage fetches only to compute a cached partition again.
		if len(s.shuffles) > 0 {
			a.Bytes = r.fetchedBytes
			// The warm-up may have taken some of the wait out already, and a thread that computes does not wait.
			a.FetchMs = min(r.waitMs, r.workMs-int64(a.CPUMs))
		}
		attempts = append(attempts, a)
	}
	return usage.Works(attempts, 1)
}
