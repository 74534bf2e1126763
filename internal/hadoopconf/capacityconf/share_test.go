package capacityconf

import (
	"strings"
	"testing"

	"yarnsim/model"
)

// AbstractCSQueue.updateEffectiveResources, and ResourceCalculationDriver outside the legacy mode.
func TestSharesInEachMode(t *testing.T) {
	const whole, mixed = "..81920/80", "legacy-queue-mode.enabled=false | "
	for _, c := range []struct {
		name, settings string
		want           map[string]string // by queue, or by queue@label
	}{
		{"a percentage is of the parent's guarantee", nested,
			map[string]string{"root": "81920/80" + whole, "p": "40960/40" + whole, "x": "30720/30" + whole, "y": "10240/10" + whole}},
		{"a percentage is a float, and its product is truncated", twoLeaves + "root.a.capacity=70 | root.b.capacity=30",
			map[string]string{"a": "57343/55" + whole, "b": "24576/24" + whole}},
		{"a maximum is of the parent's maximum, and -1 is all of it", nested + "root.p.maximum-capacity=75 | root.p.x.maximum-capacity=50 | root.p.y.maximum-capacity=-1",
			map[string]string{"x": "30720/30..30720/30", "y": "10240/10..61440/60"}},
		{"weights are normalized among siblings", twoLeaves + "root.a.capacity=1.5w | root.b.capacity=0.5w",
			map[string]string{"a": "61440/60" + whole, "b": "20480/20" + whole}},
		{"weights may stand under a percentage", nested + "root.p.x.capacity=1w | root.p.y.capacity=0w",
			map[string]string{"x": "40960/40" + whole, "y": "0/0" + whole}},
		{"amounts need not fill the cluster", twoLeaves + "root.a.capacity=[memory=10Gi,vcores=4] | root.b.capacity=[memory=2048,vcores=2] | root.b.maximum-capacity=[memory=4096,vcores=8]",
			map[string]string{"a": "10240/4" + whole, "b": "2048/2..4096/8"}},
		{"amounts shrink in proportion when the cluster is short", twoLeaves + "root.a.capacity=[memory=122880,vcores=120] | root.b.capacity=[memory=40960,vcores=40]",
			map[string]string{"a": "61440/60" + whole, "b": "20480/20" + whole}},
		{"a queue in amounts takes its parent's maximum", `root.queues=p | root.p.capacity=[memory=4096,vcores=4] | root.p.maximum-capacity=[memory=8192,vcores=8]
			root.p.queues=x | root.p.x.capacity=[memory=2048,vcores=2]`,
			map[string]string{"x": "2048/2..8192/8"}},
		{"each partition is shared out by itself", twoLeaves + `root.accessible-node-labels.gpu.capacity=100
			root.a.accessible-node-labels.gpu.capacity=25 | root.a.accessible-node-labels.gpu.maximum-capacity=50 | root.b.accessible-node-labels.gpu.capacity=75`,
			map[string]string{"a": "61440/60" + whole, "a@gpu": "4096/4..8192/8", "b@gpu": "12288/12..16384/16"}},
		{"a queue without settings for a label has none of it", twoLeaves + "root.a.accessible-node-labels.gpu.capacity=100",
			map[string]string{"a@gpu": "16384/16..16384/16", "b@gpu": "0/0..0/0"}},
		{"amounts come first, then percentages of the rest, then weights", mixed + `root.queues=w,v,b,a
			root.a.capacity=[memory=20480,vcores=20] | root.b.capacity=50 | root.v.capacity=1w | root.w.capacity=2w`,
			map[string]string{"a": "20480/20" + whole, "b": "30720/30" + whole, "v": "10240/10" + whole, "w": "20480/20" + whole}},
		{"a vector has a mode for each type", mixed + twoLeaves + "root.a.capacity=[memory=20480,vcores=50%] | root.b.capacity=[memory=1w,vcores=25%]",
			map[string]string{"a": "20480/40" + whole, "b": "61440/20" + whole}},
	} {
		t.Run(c.name, func(t *testing.T) {
			config := sized(t, c.settings)
			for place, want := range c.want {
				queue, label, _ := strings.Cut(place, "@")
				expect(t, place, bounds(config.Find(queue).Share(label)), want)
			}
		})
	}
}

// AbstractParentQueue.setChildQueues, AbstractCSQueue.updateConfigurableResourceLimits and CapacitySchedulerConfiguration.
func TestCapacitiesThatTheResourceManagerRefuses(t *testing.T) {
	const (
		amounts = `root.queues=p | root.p.capacity=[memory=4096,vcores=4] | root.p.maximum-capacity=[memory=8192,vcores=8]
			root.p.queues=x | root.p.x.capacity=[memory=2048,vcores=2] | `
		noChildShares = nested + "root.p.x.capacity=0 | root.p.y.capacity=0 | "
	)
	for _, c := range []struct{ name, settings, key, words string }{
		{"children must add up to 100", twoLeaves + "root.b.capacity=24.9", "root.b.capacity", "add up to 99.9"},
		{"the sum may be off by 0.05", twoLeaves + "root.b.capacity=24.96", "", ""},
		{"so must each label's", twoLeaves + "root.a.accessible-node-labels.gpu.capacity=60", "root.a.accessible-node-labels.gpu.capacity", `add up to 60 for the label "gpu"`},
		{"children may not all have 0", noChildShares, "root.p.y.capacity", "add up to 0"},
		{"unless the parent allows it", noChildShares + "root.p.allow-zero-capacity-sum=true", "", ""},
		{"or has 0 itself", noChildShares + "root.p.capacity=0 | root.b.capacity=100", "", ""},
		{"or has a weight", noChildShares + "root.p.capacity=1w | root.b.capacity=1w", "", ""},
		{"a parent with 0 has nothing to share", nested + "root.p.capacity=0 | root.b.capacity=100", "root.p.y.capacity", "must be 0 too"},
		{"a percentage is at most 100", twoLeaves + "root.a.capacity=101", "root.a.capacity", "from 0 to 100"},
		{"a percentage has no sign", twoLeaves + "root.a.capacity=75%", "root.a.capacity", "is not a percentage"},
		{"a weight is at most 10000", twoLeaves + "root.a.capacity=10001w", "root.a.capacity", "from 0w to 10000w"},
		{"siblings use one mode", twoLeaves + "root.a.capacity=3w", "root.queues", "mix"},
		{"except outside the legacy mode", twoLeaves + "root.a.capacity=3w | legacy-queue-mode.enabled=false", "", ""},
		{"amounts go all the way down", amounts + "root.p.x.capacity=100", "root.p.queues", "in amounts, or none"},
		{"and hold for every label", amounts + "root.p.x.accessible-node-labels.gpu.capacity=100", "root.p.x.accessible-node-labels.gpu.capacity", "for every label"},
		{"children's amounts fit in the parent's", amounts + "root.p.x.capacity=[memory=5120,vcores=2]", "root.p.capacity", "less than its children's"},
		{"a maximum fits in the parent's", amounts + "root.p.x.maximum-capacity=[memory=9216,vcores=8]", "root.p.x.maximum-capacity", "above the maximum of root.p"},
		{"a capacity fits in its maximum", amounts + "root.p.x.maximum-capacity=[memory=1024,vcores=8]", "root.p.x.capacity", "above the queue's maximum"},
	} {
		_, err := load(c.settings, model.Release{})
		expectRefusal(t, c.name, err, c.key, c.words)
	}
}

// AbstractLeafQueue.updateMaximumApplications and updateMaxAppsPerUser.
func TestLimitsOnApplicationsFollowTheShare(t *testing.T) {
	for settings, want := range map[string]string{ // for root.b, and for one of its users
		"":                                 "[2500 2500]",
		"maximum-applications=100":         "[25 25]",
		"root.b.maximum-applications=7":    "[7 7]",
		"global-queue-max-application=300": "[300 300]",

		"global-queue-max-application=300 | maximum-applications=100":       "[100 100]",
		"root.b.accessible-node-labels.gpu.capacity=100":                    "[10000 10000]",
		"root.b.minimum-user-limit-percent=25 | root.b.user-limit-factor=2": "[2500 1250]",
		"root.b.user-limit-factor=2":                                        "[2500 2500]",
		"root.b.minimum-user-limit-percent=25 | user-limit-factor=-1":       "[2500 2500]",
	} {
		b := sized(t, twoLeaves+settings).Find("b")
		expect(t, settings, []int{b.MaxApps(), b.MaxAppsPerUser()}, want)
	}
}
