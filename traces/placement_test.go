package traces_test

import (
	"slices"
	"strings"
	"testing"

	"yarnsim/traces"
)

func TestTagsAndConstraintsAreStored(t *testing.T) {
	w := readText(t, `app_id,submit_ms,stage,duration_ms,allocation_tags,constraint
a,0,one,1000,x y x,
a,,two,1000,,"NOTIN,NODE,x"
a,,three,1000,,
`)
	for i, want := range [][]string{{"x", "y"}, {"two"}, {"three"}} {
		if got := w.Apps[0].Tasks[i].AllocationTags(); !slices.Equal(got, want) {
			t.Errorf("row %d has the tags %q, want %q", i+1, got, want)
		}
	}
	wantStoredWhole(t, w)
}

func TestWhatCannotBeASchedulingRequestIsRefused(t *testing.T) {
	spread := &traces.Placement{Constraint: "NOTIN,NODE,main"}
	for want, app := range map[string]traces.App{
		"only generic and service": {Type: traces.Gang, Tasks: []traces.Tasks{{Count: 1, Placement: spread}}},
		"leave hosts empty":        {Tasks: []traces.Tasks{{Count: 1, Placement: spread}, {Count: 1, Hosts: []string{"n1"}}}},
		"leave execution_type":     {Tasks: []traces.Tasks{{Count: 1, Placement: spread, Execution: traces.Opportunistic}}},
		"leave label empty":        {Tasks: []traces.Tasks{{Count: 1, Label: "x", Placement: &traces.Placement{Constraint: "OR(a=1:b=1)"}}}},
		"with blanks between":      {Tasks: []traces.Tasks{{Count: 1, Placement: &traces.Placement{Tags: []string{"all/a"}}}}},
		"constraint: the scope":    {Tasks: []traces.Tasks{{Count: 1, Placement: &traces.Placement{Constraint: "IN,HOST,a"}}}},
	} {
		app.ID = "a"
		if err := app.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a message with %q", err, want)
		}
	}
}
