package results

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Release 1.0.0 had one thread for the dispatcher and the scheduler.
func TestALoadTableIsReadByThePartsOfItsOwnSummary(t *testing.T) {
	result := &Result{}
	result.Summary.Manager = &ManagerLoad{}
	result.Summary.End, result.Summary.Interval, result.Timeline.Intervals = 1000, 1000, 1
	header := "time_ms,nodes,decisions_per_s"
	for _, part := range []string{"node_rpc", "am_rpc", "client_rpc", "dispatcher"} {
		result.Summary.Manager.Parts = append(result.Summary.Manager.Parts, PartLoad{Part: part})
		header += strings.ReplaceAll(",P_busy,P_queue_mean,P_queue_peak", "P", part)
	}
	path := filepath.Join(t.TempDir(), "resourcemanager.csv")
	if err := os.WriteFile(path, []byte(header+"\n0,3,2,0,0,0,0,0,0,0,0,0,0.5,1,4\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	if err := readManager(path, result); err != nil {
		t.Fatal(err)
	}
	if got := result.Timeline.Manager["dispatcher_busy"]; len(got) != 1 || got[0] != 0.5 {
		t.Errorf("the dispatcher is busy for %v", got)
	}
}
