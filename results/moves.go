package results

import (
	"fmt"
	"maps"
	"slices"

	"yarnsim/traces"
)

// CheckMoves refuses a run in which a what-if has moved applications to a queue that takes none of them.
// The others would seem to gain by the move, though only because that work is gone.
func (r *Result) CheckMoves(w *traces.Workload) error {
	if !w.HasMoves {
		return nil
	}
	refusals, takesAny := map[string]string{}, map[string]bool{}
	for i := range w.Apps {
		if a := &r.Apps[i]; w.Apps[i].Admitted && a.Queue != "" {
			takesAny[a.SubmittedQueue] = true
		} else if w.Apps[i].Admitted && a.State == Failed {
			refusals[a.SubmittedQueue] = a.Diagnostics
		}
	}
	for _, queue := range slices.Sorted(maps.Keys(refusals)) {
		if !takesAny[queue] {
			return fmt.Errorf("--what-if moves applications to %s, which takes none of them: %s. Give it a place in the configuration, or with -D", queue, refusals[queue])
		}
	}
	return nil
}
