package formats_test

import (
	"strings"
	"testing"

	"yarnsim/traces"
)

func TestSLSContainersKeepTheirExecutionType(t *testing.T) {
	const trace = `{"job.start.ms":0,"am.type":"dag","job.tasks":[{"container.duration.ms":5},{"container.duration.ms":6,"container.execution.type":"OPPORTUNISTIC"}]}`
	const synth = `{"num_jobs":1,"workloads":[{"workload_weight":1,"time_distribution":[{"time":1,"weight":1}],"job_classes":[{"class_weight":1,"type":"dag",
		"tasks":[{"type":"a","count":{"val":1},"time":{"val":5}},{"type":"b","count":{"val":1},"time":{"val":6},"execution_type":"OPPORTUNISTIC"}]}]}]}`
	for _, text := range []string{trace, synth} {
		result, err := importBytes(t.Context(), []byte(text))
		check(t, err)
		if rows := result.Workload.Apps[0].Tasks; rows[0].Execution != traces.Guaranteed || rows[1].Execution != traces.Opportunistic {
			t.Errorf("got the rows %+v", rows)
		}
		_, err = importBytes(t.Context(), []byte(strings.ReplaceAll(text, "OPPORTUNISTIC", "SPOT")))
		if err == nil || !strings.Contains(err.Error(), `the execution type is "SPOT"`) {
			t.Errorf("got the error %v", err)
		}
	}
}
