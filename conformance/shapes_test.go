package main

import (
	"io"
	"path/filepath"
	"strings"
	"testing"

	"yarnsim/cli"
)

func TestEveryShapeRuns(t *testing.T) {
	for _, s := range shapes {
		t.Run(s.name, func(t *testing.T) {
			folder := t.TempDir()
			args, err := s.write(folder, 1)
			if err != nil {
				t.Fatal(err)
			}
			var complaints strings.Builder
			status := cli.Main(append(args, "--out", filepath.Join(folder, "result")), io.Discard, &complaints)
			if status != 0 || complaints.Len() > 0 {
				t.Errorf("the status is %d: %s", status, complaints.String())
			}
		})
	}
}

func TestAShapeOfTheCapacitySchedulerRunsOnlyUnderIt(t *testing.T) {
	trials, err := chooseTrials([]string{"shapes"}, []string{"capacity", "fair"})
	if want := 2*len(shapes) - 1; err != nil || len(trials) != want {
		t.Errorf("got %d trials and %v, want %d", len(trials), err, want)
	}
	if _, err := chooseTrials([]string{"auto-queues"}, []string{"fair"}); err == nil {
		t.Error("auto-queues was accepted under the Fair scheduler")
	}
}
