package federation

import (
	"slices"
	"strings"
	"testing"
)

var twoSubClusters = []string{"east", "west"}

func TestAQueueHasItsOwnPolicyOrTheGeneralOne(t *testing.T) {
	settings := settingsOf(map[string]string{
		managerKey:                   " org.apache.hadoop.yarn.server.federation.policies.manager.WeightedHomePolicyManager ",
		ownPrefix + "router-weights": "east : 0.7,\n west:0.3,",
		queuePrefix + "root.etl.night.router-weights": "west:1",
	})
	all := readPolicies(settings, twoSubClusters, false)
	if err := settings.Err(); err != nil {
		t.Fatal(err)
	}
	for queue, want := range map[string][]float32{"root.etl.night": {0, 1}, "etl.night": {0, 1}, "root.etl": {0.7, 0.3}, "root.etl.night.late": {0.7, 0.3}} {
		if got := all.of(queue); !slices.Equal(got.routerWeights, want) || got.router != "WeightedRandomRouterPolicy" {
			t.Errorf("%s has %+v, and should have the weights %v", queue, got, want)
		}
	}
}

func TestBadSettingsAreRefusedByName(t *testing.T) {
	const weights = ownPrefix + "router-weights"
	for _, c := range []struct {
		settings map[string]string
		want     string
	}{
		{map[string]string{managerKey: "com.acme.Manager"}, managerKey + `: "com.acme.Manager" is none of Hadoop's own`},
		{map[string]string{managerKey: "WeightedHomePolicyManager"}, managerKey + ": WeightedRandomRouterPolicy needs weights: set " + weights},
		{map[string]string{weights: "east=1"}, weights + `: cannot read "east=1"`},
		{map[string]string{weights: "south:1"}, `there is no sub-cluster "south"; the nodes are in east and west`},
		{map[string]string{weights: "east:-1"}, "the weight of east must be a number from 0"},
		{map[string]string{weights: "east:0.5", ownPrefix + "router-policy": loadBasedPolicy}, "takes only the weights 0 and 1"},
		{map[string]string{paramsKey: "east:1"}, paramsKey + ": is not the JSON"},
		{map[string]string{ownPrefix + "headroom-alpha": "2"}, "must be from 0 to 1"},
		{map[string]string{"yarn.router.subcluster.heartbeat.expiration.time": "30 min"}, `"30 min" is not a time`},
		{map[string]string{managerKey: "WeightedLocalityPolicyManager", weights: "east:1", proxyKey: "true", pipelineKey: interceptorClass},
			"the AM proxy needs a weight above 0"},
	} {
		settings := settingsOf(c.settings)
		Check(settings, twoSubClusters)
		if err := settings.Err(); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v: got %v, want %q", c.settings, err, c.want)
		}
	}
}
