package cli_test

import (
	"regexp"
	"testing"
)

func TestMovingTheLateJobSavesItsDeadline(t *testing.T) {
	inCopyOfExamples(t)
	const dir = "examples/late-move/"
	got := output(t, "run", dir+"trace.csv", "--scenario", dir+"scenario.yaml", "--events", dir+"move.csv", "--check-invariants")
	if !regexp.MustCompile(`max\(lateness\) < 0s +met`).MatchString(got) {
		t.Errorf("it is late all the same:\n%s", got)
	}
}
