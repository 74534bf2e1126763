package traces_test

import (
	"testing"

	"yarnsim/traces"
)

func TestExecutionTypesAreReadInEitherCaseAndStored(t *testing.T) {
	w := readText(t, `app_id,submit_ms,duration_ms,execution_type
a,0,1000,
a,,1000,OPPORTUNISTIC
a,,1000,Promoted
a,,1000,demoted
a,,1000,guaranteed
`)
	for i, want := range []traces.Execution{traces.Guaranteed, traces.Opportunistic, traces.Promoted, traces.Demoted, traces.Guaranteed} {
		if got := w.Apps[0].Tasks[i].Execution; got != want {
			t.Errorf("row %d is %v, want %v", i+1, got, want)
		}
	}
	wantStoredWhole(t, w)
}
