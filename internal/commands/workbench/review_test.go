package workbench_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"yarnsim/config"
	"yarnsim/internal/commands/workbench"
	"yarnsim/results"
)

func step(at, action, target string) []workbench.Step {
	return []workbench.Step{{At: at, Action: workbench.Action{Name: action, Target: target}}}
}

// wantMistakes checks that a draft has just these, each as "FIELD: part of its message", and that it does not run.
func (b bench) wantMistakes(d Draft, want ...string) {
	b.t.Helper()
	review := must(b.Check(b.t.Context(), d))
	got := slices.DeleteFunc(review.Findings, func(f workbench.Finding) bool { return f.Level != "error" })
	isWanted := func(f workbench.Finding, want string) bool {
		field, message, _ := strings.Cut(want, ": ")
		return f.Field == field && strings.Contains(f.Message, message)
	}
	if review.OK || !slices.EqualFunc(got, want, isWanted) || len(review.Queues) == 0 {
		b.t.Errorf("%+v has %+v and %d queues, want %q", d, got, len(review.Queues), want)
	}
	if _, err := b.Start(b.t.Context(), Order{Kind: workbench.Run, Draft: d}); !errors.Is(err, workbench.ErrInvalid) {
		b.t.Errorf("%+v is started with %v", d, err)
	}
}

func TestAMistakeStandsBesideItsField(t *testing.T) {
	inFolder(t, "")
	b := open(t, usual())
	b.wantMistakes(Draft{Settings: settings{root + "a.capacity": "lots"}}, "settings."+root+"a.capacity: is not a percentage")
	b.wantMistakes(Draft{Settings: settings{root + "a.capacity": "30"}}, "settings."+root+"a.capacity: add up to 105")
	b.wantMistakes(Draft{Settings: settings{root + "a.capacity": "30", root + "b.capacity": "30"}}, ": children of root add up to 60")
	b.wantMistakes(Draft{Settings: settings{root + "a.user-limit-facter": "2"}}, "settings."+root+"a.user-limit-facter: did you mean")
	b.wantMistakes(Draft{Settings: settings{root + "<queue>.capacity": "2"}}, "settings."+root+"<queue>.capacity: fill in")
	b.wantMistakes(Draft{Scheduler: "fair", Settings: settings{"root.a.weight": "x"}}, "settings.root.a.weight: x")
	b.wantMistakes(Draft{Nodes: "0"}, "nodes: at least 1")
	b.wantMistakes(Draft{NodeMemory: "64GiB"}, "node_memory: a list of nodes")
	b.wantMistakes(Draft{WhatIf: []string{"user=ann: drop", " ", "user=ann: load=2"}}, "what_if.2: no application matches")
	b.wantMistakes(Draft{Timeline: step("", "node-down", "r1")}, "timeline.0: give it a time")
	b.wantMistakes(Draft{Faults: []workbench.Fault{{Action: workbench.Action{Name: "node-down"}}}}, "faults.0: the mean time")
	b.wantMistakes(Draft{Nodes: "many", Targets: []string{"soon"}, WhatIf: []string{"user=eve: drop"}, Timeline: step("1m", "node-down", "r9"), Settings: evenShares},
		"nodes: not a count", "targets.0: write it like", "what_if.0: no application matches", "timeline.0: no node or rack")
}

func TestADraftCanNameNoFileOrCommand(t *testing.T) {
	inFolder(t, "")
	b := open(t, usual())
	b.wantMistakes(Draft{Scheduler: "exec:touch started"}, "scheduler: there is no scheduler")
	b.wantMistakes(Draft{Timeline: step("1m", "refresh-queues", "fair")}, "timeline.0: names a folder")
	b.wantMistakes(Draft{Timeline: step("1m", " Refresh-Nodes", "conf")}, "timeline.0: names a folder")
	for _, c := range [][3]string{
		{"yarn.scheduler.fair.allocation.file", "other.xml", "names a file"},
		{"yarn.resourcemanager.nodes.exclude-path", "hosts", "names a file"},
		{root + "a.acl_submit_applications", "${env.HOME}", "variable"},
		{"fs.s3a.secret.key", "hunter2", "a secret"},
	} {
		b.wantMistakes(Draft{Settings: settings{c[0]: c[1]}}, "settings."+c[0]+": "+c[2])
	}
	for _, action := range b.State().Actions {
		if strings.HasPrefix(action.Name, "refresh") {
			t.Errorf("%s is offered", action.Name)
		}
	}
}

func TestADraftPastALimitIsRefused(t *testing.T) {
	inFolder(t, "")
	b := open(t, usual())
	b.wantMistakes(Draft{Nodes: "100001"}, "nodes: at most 100,000")
	b.wantMistakes(Draft{WhatIf: []string{"*: load=1000, load=1000"}}, "what_if.0: 100,000 applications")
	b.wantMistakes(Draft{WhatIf: []string{"*: load=1000", "*: load=1000"}}, "what_if.1: 100,000 applications")
	add := workbench.Step{At: "1m", Action: workbench.Action{Name: "node-add", Target: "more", Value: "count=60000"}}
	b.wantMistakes(Draft{Timeline: []workbench.Step{add, add}}, "timeline.1: at most 100,000")
	b.wantMistakes(Draft{Targets: slices.Repeat([]string{"max(start) < 1m"}, 101)}, ": 100 items")
}

func describe(q workbench.Queue) string {
	return fmt.Sprintf("%s %s (was %s) %.2f, %s %s=%s from %s", q.Path, q.Guarantee, q.Was, q.Share, q.ShareForm, q.Settings[0].Key, q.Settings[0].Value, q.Settings[0].Base)
}

func TestTheTreeSaysWhatEachQueueGetsUnderEitherScheduler(t *testing.T) {
	inFolder(t, "")
	for _, c := range []struct {
		conf string
		set  settings
		want string
	}{
		{"conf", evenShares, "root.a 16 GiB (was 8 GiB) 0.50, percent " + root + "a.capacity=50 from 25"},
		{"conf", settings{root + "a.capacity": "1w", root + "b.capacity": "3w"}, "root.a 8 GiB (was ) 0.25, weight " + root + "a.capacity=1w from 25"},
		{"fair", settings{"root.a weight": "0.2", "root.b weight": "1.4"}, "root.a 4 GiB (was 8 GiB) 0.12, weight root.a weight=0.2 from 1"},
	} {
		b := open(t, setupOf(config.Inputs{Conf: c.conf, Cluster: "nodes.csv"}, "trace.csv"))
		review := must(b.Check(t.Context(), Draft{Settings: c.set}))
		at := slices.IndexFunc(review.Queues, func(q workbench.Queue) bool { return q.Path == "root.a" })
		if !review.OK || describe(review.Queues[at]) != c.want {
			t.Errorf("got %s with %+v, want %s", describe(review.Queues[at]), review.Findings, c.want)
		}
	}
}

func TestTheTreeHasTheQueuesThatFairMakesOnDemand(t *testing.T) {
	inFolder(t, "")
	edit(t, "trace.csv", "b1,", "c1,1700000000000,c,cy,1,1000\nb1,")
	edit(t, "fair/fair-scheduler.xml", "<weight>3", "<weight>2")
	b := open(t, setupOf(config.Inputs{Conf: "fair", Cluster: "nodes.csv"}, "trace.csv"))
	tree := func(set settings) (text string) {
		review := must(b.Check(t.Context(), Draft{Settings: set}))
		for _, queue := range review.Queues[1:] {
			text += describe(queue) + "\n"
		}
		return text + fmt.Sprint(review.Findings)
	}
	wantIn(t, tree(nil), "root.b 16 GiB (was ) 0.50", "root.c 8 GiB (was ) 0.25, weight root.c weight=1", "makes 1 queue on demand under root, such as c")
	wantIn(t, tree(settings{"root.c weight": "5"}), "root.b 8 GiB (was 16 GiB)", "root.c 20 GiB (was 8 GiB)")
}

func TestTheTreeAllowsForTheQueuesThatCapacityMakesOnDemand(t *testing.T) {
	inFolder(t, "")
	edit(t, "trace.csv", "b1,", "c1,1700000000000,root.c,cy,1,1000\nd1,1700000000000,root.team.d,di,1,1000\nb1,")
	s := usual()
	s.Inputs.Properties = settings{root + "a.capacity": "1w", root + "b.capacity": "4w",
		root + "auto-queue-creation-v2.enabled": "true", root + "auto-queue-creation-v2.leaf-template.capacity": "2w"}
	b := open(t, s)
	review := must(b.Check(t.Context(), Draft{}))
	if len(review.Queues) != 3 {
		t.Fatalf("the tree has %+v", review.Queues)
	}
	wantIn(t, describe(review.Queues[2]), "root.b 16 GiB (was ) 0.50") // 4w of 1w, 4w, 2w and a parent's 1w
	inRun := must(results.Read(must(b.ResultOf(1))))
	at := slices.IndexFunc(inRun.Summary.Queues, func(q results.QueueSummary) bool { return q.Queue == "root.b" })
	if mb := inRun.Timeline.Queues[at].At("guarantee_memory_mb", 1); mb != 16384 {
		t.Errorf("the run guarantees it %v MB", mb)
	}
	wantIn(t, fmt.Sprint(review.Findings), "makes 2 queues on demand under root", "allow for them")
}

func TestAMoveToAQueueThatIsNotThereGetsAWarning(t *testing.T) {
	inFolder(t, "")
	review := must(open(t, usual()).Check(t.Context(), Draft{WhatIf: []string{"user=ann: queue=b", "user=bob: queue=root.nope"}}))
	if len(review.Findings) != 1 || review.Findings[0].Field != "what_if.1" {
		t.Errorf("got %+v", review.Findings)
	}
}

func TestATargetIsJudgedAsThingsAreWhileItIsTyped(t *testing.T) {
	inFolder(t, "")
	b := open(t, usual())
	findings := func() string {
		return fmt.Sprint(must(b.Check(t.Context(), Draft{Targets: []string{"root.a: max(duration) < 7m", "root.c: max(duration) < 1m"}})).Findings)
	}
	wantIn(t, findings(), "note Without the draft it is missed", "targets.0", "warning", "matches no application")
	edit(t, "trace.csv", "ann,60,", "ann,6,")
	if got := findings(); got != "[]" {
		t.Errorf("while the changed files have no baseline: %s", got)
	}
	b.run(Draft{})
	wantIn(t, findings(), "note Without the draft it is met")
}

func TestASettingIsFoundByItsKeyOrItsMeaning(t *testing.T) {
	inFolder(t, "")
	b := open(t, usual())
	for _, c := range []struct{ query, scheduler, want string }{
		{"root.b user-limit-factor", "", root + "b.user-limit-factor = 1, by default 1: The most that one user may hold"},
		{"B multiple GUARANTEE root.b", "", root + "b.user-limit-factor"},
		{root + "a.user-settings.ann.weight", "", root + "a.user-settings.ann.weight = 1"},
		{"root.a maxAMShare", "fair", "root.a maxAMShare = 0.5"},
		{"maxAMShare", "", "none"},
		{"allocation.file", "fair", "none"},
	} {
		got := "none"
		if found := must(b.FindSettings(t.Context(), workbench.Search{Query: c.query, Draft: Draft{Scheduler: c.scheduler}})); len(found) > 0 {
			got = fmt.Sprintf("%s = %s, by default %s: %s", found[0].Key, found[0].Value, found[0].Default, found[0].Meaning)
		}
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("%q gives %s, want %s", c.query, got, c.want)
		}
	}
}
