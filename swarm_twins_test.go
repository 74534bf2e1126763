//go:build unix

package yarnsim_test

import (
	"bufio"
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"yarnsim/examples/research/rescue"
	"yarnsim/internal/files/testfiles"
	"yarnsim/model"
	"yarnsim/model/am/tez"
	"yarnsim/schedulers"
)

var twinSeeds = flag.Uint64("twin-seeds", 200, "how many cases TestSwarmOfAPolicyInGoAndInPython plays")

func init() { schedulers.Register("rescue", rescue.New) }

const servePython = `
import socketserver, sys
from rescue import Rescue

class Handler(socketserver.StreamRequestHandler):
    def handle(self):
        Rescue().play(self.rfile.readline, self.request.sendall)

with socketserver.UnixStreamServer(sys.argv[1], Handler) as server:
    print("listening", flush=True)
    server.serve_forever()
`

// pythonTwin returns the name of a scheduler that is python/examples/rescue.py.
func pythonTwin(t *testing.T) string {
	folder, err := os.MkdirTemp("", "twin") // the test's own would make too long a name for a socket
	if err != nil {
		t.Fatal(err)
	}
	socket := filepath.Join(folder, "rescue")
	server := exec.CommandContext(t.Context(), testfiles.Tool(t, "python3"), "-B", "-c", servePython, socket)
	server.Env, server.Stderr = append(os.Environ(), "PYTHONPATH=python/src:python/examples"), os.Stderr
	output, err := server.StdoutPipe()
	if err = cmp.Or(err, server.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = server.Wait(), os.RemoveAll(folder) })
	if !bufio.NewScanner(output).Scan() {
		t.Fatal("the policy does not listen")
	}
	return "socket:" + socket
}

// The swarm's cases again, under a policy that reserves, kills and sets timers. Its twin keeps its
// books from the protocol's changes alone, so any that is lost or wrong sets the two apart.
func TestSwarmOfAPolicyInGoAndInPython(t *testing.T) {
	t.Parallel()
	twin, scratch, preempted := pythonTwin(t), t.TempDir(), 0
	for seed := range *twinSeeds {
		kills, err := drawCase(seed).tryTwins(t, twin, filepath.Join(scratch, fmt.Sprint(seed)))
		if err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
		preempted += kills
	}
	if preempted < int(*twinSeeds)/10 {
		t.Errorf("only %d containers are preempted, so the cases show little", preempted)
	}
}

func (c *swarmCase) tryTwins(t *testing.T, twin, dir string) (preempted int, err error) {
	c.scenario["scheduler"] = "rescue"
	for i, group := range c.scenario["node_groups"].([]record) {
		group["data_centre"] = []string{"east", "west"}[i%2]
	}
	c.maybe(0.3, "yarnsim.queue.root.a.data-centre", "east")
	c.maybe(0.3, "yarnsim.policy.memory-only", true)
	c.maybe(0.5, "yarnsim.policy.max-am-share", 0.2, 1)
	margin := strconv.Itoa(c.IntN(60_000))
	c.properties["rescue.margin-ms"], c.properties["yarnsim.program.margin-ms"] = margin, margin
	resolved, workload, err := c.load(dir)
	if err != nil {
		return 0, err
	}
	for i := range workload.Apps {
		workload.Apps[i].DeadlineMs = new(workload.Apps[i].SubmitMs + c.Int64N(120_000))
	}
	if workload, err = tez.WithSessionPool(workload, resolved.Hadoop.Site); err != nil {
		return 0, err
	}
	scenario := resolved.Scenario
	inGo, err := witnessRun(t.Context(), scenario, workload)
	if err != nil {
		return 0, err
	}
	if err := errors.Join(inGo.checkEnd(), inGo.checkWaits(), inGo.checkRepeats(t.Context(), scenario)); err != nil || len(scenario.SubClusters) > 1 {
		return 0, err
	}
	for _, container := range inGo.ended {
		if container.Exit == model.Preempted {
			preempted++
		}
	}
	scenario.Scheduler = twin
	inPython, err := witnessRun(t.Context(), scenario, workload)
	if err != nil {
		return 0, err
	}
	return preempted, firstOdd(inGo.told, inPython.told)
}
