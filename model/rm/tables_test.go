package rm

import (
	"os"
	"slices"
	"strings"
	"testing"

	"yarnsim/sim"
)

// A transition is a machine, a state, an event and the next state.
type transition [4]string

// TestTablesAreHadoops holds the four state machines to those of Hadoop's jars, as conformance/hadoop/tables prints them.
func TestTablesAreHadoops(t *testing.T) {
	hadoop, omissions := readTransitions(t, "testdata/hadoop-tables.txt"), readTransitions(t, "testdata/omissions.txt")
	var ours []transition
	for _, machine := range sim.Machines() {
		if !strings.HasPrefix(machine.Name, "RM") {
			continue // a NodeManager's, which other tests here use
		}
		for _, edge := range machine.Edges {
			ours = append(ours, transition{machine.Name, edge.From, edge.Event, edge.To})
		}
	}
	for _, step := range ours {
		if !slices.Contains(hadoop, step) {
			t.Errorf("Hadoop has no %v", step)
		}
	}
	for _, step := range hadoop {
		if !slices.Contains(ours, step) && !slices.Contains(omissions, step) {
			t.Errorf("%v is left out, and testdata/omissions.txt does not say why", step)
		}
	}
	for i, step := range omissions {
		if slices.Contains(ours, step) || !slices.Contains(hadoop, step) || slices.Index(omissions, step) != i {
			t.Errorf("testdata/omissions.txt lists %v, which is no omission or is listed twice", step)
		}
	}
}

// readTransitions reads a transition a line. A field may hold several names, separated by commas, and = as
// the next state means the same state.
func readTransitions(t *testing.T, path string) (steps []transition) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		fields := strings.Fields(line)
		if len(fields) == 0 || fields[0] == "#" {
			continue
		}
		if len(fields) != 4 {
			t.Fatalf("%s: %q is no transition", path, line)
		}
		for from := range strings.SplitSeq(fields[1], ",") {
			for event := range strings.SplitSeq(fields[2], ",") {
				for to := range strings.SplitSeq(strings.ReplaceAll(fields[3], "=", from), ",") {
					steps = append(steps, transition{fields[0], from, event, to})
				}
			}
		}
	}
	return steps
}
