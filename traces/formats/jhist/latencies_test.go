package jhist

import (
	"slices"
	"strings"
	"testing"

	"yarnsim/traces"
)

func TestAJobKeepsTheTimesThatItsAMTook(t *testing.T) {
	started := record{"AM_STARTED", fields{"startTime": epoch + 2000}}
	inited := record{"JOB_INITED", fields{"launchTime": epoch + 3500}}
	for name, c := range map[string]struct {
		masters        []record
		startMs        int64
		launch, finish string
	}{
		"with the ResourceManager's launch": {[]record{started}, epoch + 500, "3000", "400"},
		"with its own start alone":          {[]record{started}, epoch + 2000, "", "400"},
		"after a second AM":                 {[]record{started, started}, epoch + 500, "", ""},
	} {
		j, err := readJob(strings.NewReader(asJSON(slices.Concat(c.masters, wholeJob, []record{inited}))), false)
		if err != nil {
			t.Fatal(err)
		}
		app := traces.App{Recorded: &traces.Recorded{StartMs: &c.startMs, FinishMs: new(int64(epoch + 88_400))}}
		j.part(nil).Joined(&app)
		if app.Conf[string(traces.AMLaunch)] != c.launch || app.Conf[string(traces.AMFinish)] != c.finish {
			t.Errorf("%s: got %v", name, app.Conf)
		}
	}
}

func TestTheStartOfAJVMIsTheLeastThatAMapsCounterLeavesOut(t *testing.T) {
	for want, cpuMs := range map[string][2]int64{"1500": {8500, 4000}, "3000": {1000, 2000}, "": {12_000, 4000}} {
		j, err := readJob(strings.NewReader(asJSON(slices.Concat(submitted(2, 0),
			ran("MAP", "m_0_0", 0, 10_000, "FINISHED", fields{"counters": counted(cpuMs[0], 0, 0)}),
			ran("MAP", "m_1_0", 0, 10_000, "FINISHED", fields{"counters": counted(cpuMs[1], 0, 0)})))), false)
		if err != nil {
			t.Fatal(err)
		}
		if got := j.part(nil).Conf[string(traces.JVMStart)]; got != want {
			t.Errorf("with %v ms of CPU it is %q, want %q", cpuMs, got, want)
		}
	}
}
