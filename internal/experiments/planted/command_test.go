package planted

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"yarnsim/cli"
)

// command calls the command line, and reads its answer. Calls must not overlap, since a command
// notes the files that it opens for the whole process.
func command(answer any, args ...string) error {
	var stdout, stderr bytes.Buffer
	status := cli.Main(slices.Concat(args, []string{"--json"}), &stdout, &stderr)
	if status != 0 {
		return fmt.Errorf("exit status %d: %s", status, strings.TrimSpace(stderr.String()))
	}
	return json.Unmarshal(stdout.Bytes(), answer)
}

// An outcome is the totals of a run.
type outcome struct {
	Apps       int
	Finished   int
	Containers int
	Duration   struct{ Mean float64 } `json:"duration_ms"`
	Slowdown   struct{ Mean float64 }
}

func run(args ...string) (outcome, error) {
	var summary struct{ Totals outcome }
	err := command(&summary, args...)
	return summary.Totals, err
}

func (o outcome) isComplete() bool {
	return o.Finished == o.Apps
}

func (o outcome) String() string {
	mean := time.Duration(o.Duration.Mean/second) * time.Second
	if o.isComplete() {
		return mean.String()
	}
	return fmt.Sprintf("%v (%d of %d incomplete)", mean, o.Apps-o.Finished, o.Apps)
}
