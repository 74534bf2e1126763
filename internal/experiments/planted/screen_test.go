package planted

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"yarnsim"
	"yarnsim/config"
	"yarnsim/traces"
)

// screen writes the world to dir and runs it through the library. A draw makes hundreds of runs, too many
// for the command line: each call of that leaves its flags in memory, and waits for the garbage collector.
func (w *world) screen(t *testing.T, dir string) (o outcome, err error) {
	w.write(t, dir)
	workload, _, err := traces.ReadFile(filepath.Join(dir, "trace.csv"))
	if err != nil {
		return o, err
	}
	inputs, err := w.inputs(dir)
	if err != nil {
		return o, err
	}
	scenario, err := inputs.Resolve(workload)
	if err != nil {
		return o, err
	}
	result, err := yarnsim.Run(t.Context(), scenario, workload, yarnsim.Options{})
	if err != nil {
		return o, err
	}
	totals, err := json.Marshal(result.Summary.Totals)
	must(t, err)
	must(t, json.Unmarshal(totals, &o))
	return o, nil
}

// inputs is to the library what runArgs is to the command line.
func (w *world) inputs(dir string) (config.Inputs, error) {
	if w.needsScenario() {
		return config.ReadScenario(filepath.Join(dir, scenarioFile))
	}
	return config.Inputs{Conf: filepath.Join(dir, "conf"), Cluster: filepath.Join(dir, "nodes.csv")}, nil
}
