package advice

import (
	"strings"
	"testing"

	"yarnsim/internal/hadoopconf/knob"
)

func TestOnlyValuesBeyondTheOneInForceAreTried(t *testing.T) {
	for _, c := range []struct {
		remedy                 remedy
		setting, inForce, want string
	}{
		{remedy{values: shares}, "root.a maxAMShare", "0.5", "0.65 0.8"},
		{remedy{values: shares}, "root.a maxAMShare", "1", ""},
		{remedy{values: shares}, "root.a maxAMShare", "-1", ""},
		{remedy{values: fewer}, "root.a maxAMShare", "-1", fewer},
		{remedy{values: up}, capacity + "root.a.maximum-capacity", "40", "50 60 80 100"},
		{remedy{values: up}, capacity + "root.a.maximum-capacity", "100.0", ""},
		{remedy{values: down, unset: "8 4"}, "root.a maxRunningApps", "", "8 4"},
		{remedy{values: down, unset: "8 4"}, "root.a maxRunningApps", "4", "3 2 1"},
		{remedy{values: "120s 60s 30s"}, dynamic + "executorIdleTimeout", "2min", "60s 30s"},
		{remedy{values: "1024 2048 4096"}, "spark.executor.memoryOverhead", "2g", "4096"},
		{remedy{values: on}, fair + "assignmultiple", "TRUE", ""},
	} {
		if got := strings.Join(c.remedy.valuesFor(knob.Knob{Setting: c.setting, Value: c.inForce}), " "); got != c.want {
			t.Errorf("%s at %q has the values %q, want %q", c.setting, c.inForce, got, c.want)
		}
	}
}

func TestBetweenIsRound(t *testing.T) {
	for _, c := range [][3]string{{"1024", "1536", "1200"}, {"120", "60", "80"}, {"0.3", "0.5", "0.4"}, {"3", "4", ""}, {"0.3", "0.4", ""}, {"60s", "30s", ""}, {"0", "9", ""}} {
		if got := Between(c[0], c[1]); got != c[2] {
			t.Errorf("between %s and %s is %q, want %q", c[0], c[1], got, c[2])
		}
	}
}
