package config

import (
	"maps"
	"testing"
)

func scaled(properties map[string]string) Inputs {
	return Inputs{
		NodeGroups:  []NodeGroup{{Name: "task", Count: new(Count(2)), Memory: 8192, VCores: 4}},
		Autoscaling: &Autoscaling{Dataproc: "policy.yaml", UpFactor: new(0.25), Groups: []ScaledGroup{{Name: "task"}}},
		Properties:  properties,
	}
}

const dataprocFile = "workerConfig: {minInstances: 2, maxInstances: 9}\nbasicAlgorithm: {yarnConfig: {scaleDownFactor: 0.75}}\n"

func TestPropertiesOverrideTheScenarioAndTheDataprocFile(t *testing.T) {
	inFolder(t, "policy.yaml", dataprocFile)
	want := map[string]string{
		upFactorKey: "0.5", downFactorKey: "0", upThresholdKey: "0.1", downThresholdKey: "0.2",
		cooldownKey: "30000", gracefulTimeoutKey: "60000", waitForDrainKey: "false",
		"yarnsim.autoscaling.task.min": "10", "yarnsim.autoscaling.task.max": "20",
	}
	in := scaled(want)
	if got := resolve(t, in, nil).Scaling.Settings(); !maps.Equal(got, want) {
		t.Errorf("the settings are %v, want %v", got, want)
	}
	in.Properties = nil
	mentions(t, resolve(t, in, nil).Scaling.Settings(), "up-factor:0.25", "down-factor:0.75", "task.max:9")
	equal(t, "having settings without a policy", (*ScalingPolicy)(nil).Settings() != nil, false)
}

func TestAPropertyOfTheAutoscalerIsChecked(t *testing.T) {
	inFolder(t, "policy.yaml", dataprocFile)
	for _, c := range [][3]string{
		{"up-factor", "2", "between 0 and 1"}, {"cooldown-ms", "5", "at least 10000"}, {"graceful-timeout-ms", "-1", "at least 0"},
		{"wait-for-drain", "yes", "true or false"}, {"task.min", "10", "above the group's max of 9"},
		{"task.max", "1", "below the group's min of 2"}, {"task.min", "-1", "from 0 to"}, {"core.max", "3", `no group "core"`},
	} {
		_, err := scaled(map[string]string{scalingPrefix + c[0]: c[1]}).Resolve(nil)
		mentions(t, err, scalingPrefix+c[0], c[2])
	}
	_, err := Inputs{Properties: map[string]string{upFactorKey: "1"}}.Resolve(nil)
	mentions(t, err, upFactorKey, "no autoscaling")
}
