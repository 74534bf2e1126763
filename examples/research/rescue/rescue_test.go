package rescue

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"yarnsim/cli"
	"yarnsim/policytest"
	"yarnsim/schedulers"
)

func init() { schedulers.Register("rescue", New) }

// yarnsim runs a command on one node, which a long job has filled when an urgent one arrives.
func yarnsim(t *testing.T, args ...string) (status int, output string) {
	t.Chdir(t.TempDir())
	const trace = "app_id,submit_ms,deadline_ms,count,duration_ms,memory_mb\nlong,0,,3,3600000,2048\nurgent,60000,900000,1,60000,2048\n"
	if err := os.WriteFile("trace.csv", []byte(trace), 0o666); err != nil {
		t.Fatal(err)
	}
	var text bytes.Buffer
	status = cli.Main(append(args, "trace.csv", "--scheduler", "rescue", "--nodes", "1", "--node-memory", "8GiB", "--target", "max(lateness) < 1s"), &text, &text)
	return status, text.String()
}

func TestItsSettingDecidesWhetherADeadlineIsMet(t *testing.T) {
	for margin, want := range map[string]int{"600000": 0, "1000": 3} {
		if status, output := yarnsim(t, "run", "-D", "rescue.margin-ms="+margin); status != want {
			t.Errorf("with a margin of %s the status is %d:\n%s", margin, status, output)
		}
	}
}

func TestASweepOverItsSettingHasNoWarning(t *testing.T) {
	if status, output := yarnsim(t, "sweep", "--vary", "rescue.margin-ms=1000,600000"); status != 0 || strings.Contains(output, "Warning") {
		t.Errorf("the status is %d:\n%s", status, output)
	}
}

func TestASlipInItsSettingIsRefused(t *testing.T) {
	for slip, want := range map[string]string{"rescue.margn-ms=1": "did you mean rescue.margin-ms?", "rescue.margin-ms=soon": `"soon" is not a whole number`} {
		if status, output := yarnsim(t, "run", "-D", slip); status == 0 || !strings.Contains(output, want) {
			t.Errorf("%s gives the status %d:\n%s", slip, status, output)
		}
	}
}

func TestItPassesTheKit(t *testing.T) {
	if err := policytest.Check(t.Context(), "rescue"); err != nil {
		t.Fatal(err)
	}
}
