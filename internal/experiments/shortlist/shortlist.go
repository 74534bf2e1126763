// Package shortlist picks the changes that are worth a run, going by what some applications waited for.
package shortlist

import (
	"math"
	"slices"
	"strconv"

	"yarnsim/config"
	"yarnsim/internal/experiments/convert"
	"yarnsim/internal/hadoopconf"
	"yarnsim/internal/hadoopconf/fairconf"
	"yarnsim/internal/hadoopconf/knob"
	"yarnsim/model"
	"yarnsim/results"
	"yarnsim/traces"
)

const (
	triedSettings = 3    // how many of the settings that waits name are tried
	leastTried    = 0.02 // the share of all waiting below which a cause is not worth a run
	leastPace     = 0.25 // the same for heartbeats, which every application waits for a little
)

// A Candidate is a change, and the inputs that have it.
type Candidate struct {
	results.Change
	Inputs config.Inputs
}

type shortlist struct {
	inputs   config.Inputs
	scenario *config.Resolved
	values   knob.Values
	workload *traces.Workload
	stored   *results.Result
	apps     []*results.App
	found    []Candidate
}

// For returns the candidates that might help some applications of a result, which was run with these inputs.
func For(in config.Inputs, scenario *config.Resolved, workload *traces.Workload, stored *results.Result, apps []*results.App) []Candidate {
	s := &shortlist{inputs: in, scenario: scenario, values: knob.Read(scenario.Hadoop), workload: workload, stored: stored, apps: apps}
	waits := s.stored.Describe(s.apps).Waits
	s.addNamed(waits)
	share := map[string]float64{}
	for _, wait := range waits {
		share[wait.Cause] += wait.Share
		if wait.Forever > 0 {
			share[wait.Cause] = 1
		}
	}
	// The rest are settings that refuse nobody, so that no wait names them.
	fragmented := share[model.NoNodeFits.String()] >= leastTried
	full := fragmented || share[model.ClusterFull.String()] >= leastTried
	if queue := s.stored.FilledByAMs(); queue != "" || full {
		if queue == "" {
			queue = longestWaitingQueue(s.apps)
		}
		s.add(knob.AMLimit(s.scenario.Scheduler, queue), 0.5, 0.25)
	}
	if fragmented {
		s.addFinerRounding()
	}
	if full && s.scenario.Scheduler == convert.Capacity && slices.ContainsFunc(s.stored.Apps, func(a results.App) bool { return a.Queue != s.apps[0].Queue }) {
		s.switchOn(hadoopconf.MonitorKey)
	}
	if share[model.Heartbeat.String()] >= leastPace && s.scenario.Scheduler == convert.Fair {
		s.switchOn(fairconf.AssignMultipleKey)
	}
	s.addRemedies()
	s.addObstacles()
	crowded := s.isCrowded()
	if crowded {
		s.addCgroups()
	}
	if full || crowded {
		s.addNodes()
	}
	return s.found
}

// addRemedies tries the settings that decide what a failure costs. That time is lost in running, so no wait shows it.
func (s *shortlist) addRemedies() {
	for _, loss := range s.stored.Summary.Losses {
		switch loss.Fault {
		case model.FaultCrash.String(), model.FaultRack.String():
			s.add("yarn.nm.liveness-monitor.expiry-interval-ms", 0.5, 0.2)
		case model.FaultRMRestart.String():
			s.switchOn("yarn.resourcemanager.work-preserving-recovery.enabled")
		}
	}
}

// addNamed turns the settings behind the longest waits up and down.
func (s *shortlist) addNamed(waits []results.WaitTotal) {
	// Many queues may each wait a little behind the default that they all inherit.
	heirs, inherited := map[string]int{}, map[string]float64{}
	for _, wait := range waits {
		if fallback := s.values.Inherited(wait.Setting); fallback != "" {
			heirs[fallback]++
			inherited[fallback] += wait.Share
		}
	}
	var tried []string
	for _, wait := range waits {
		fallback := s.values.Inherited(wait.Setting)
		var settings []string
		if wait.Forever > 0 || wait.Share >= leastTried {
			settings = append(settings, wait.Setting)
		}
		if heirs[fallback] > 1 && inherited[fallback] >= leastTried {
			settings = append(settings, fallback)
		}
		for _, setting := range settings {
			if _, ok := s.values.Find(setting); ok && len(tried) < triedSettings && !slices.Contains(tried, setting) {
				tried = append(tried, setting)
				s.turn(setting, wait)
			}
		}
	}
}

func (s *shortlist) turn(setting string, wait results.WaitTotal) {
	if wait.Cause == model.LocalityDelay.String() {
		s.add(setting, 0.5, 0, 2)
		return
	}
	up := max(2, s.shortfall(wait.Setting))
	added := s.add(setting, up, 2.5*up)
	if added == 1 { // both reach the ceiling, where a limit is often too loose
		s.add(setting, 1.5)
	}
	s.add(setting, 0.5)
}

// shortfall returns the factor by which a limit must grow before the largest request that it refused fits at all.
func (s *shortlist) shortfall(setting string) (factor float64) {
	for _, a := range s.apps {
		if wait := a.OpenWait(); wait != nil && wait.Setting == setting && wait.Cause != model.RunningAppsLimit && wait.Limit.Memory > 0 {
			factor = max(factor, math.Ceil(float64(wait.Need.Memory)/float64(wait.Limit.Memory)))
		}
	}
	return factor
}

// add lists the setting at each multiple of its value, and returns how many of those are new.
func (s *shortlist) add(setting string, factors ...float64) (added int) {
	k, ok := s.values.Find(setting)
	if !ok {
		return 0
	}
	for _, factor := range factors {
		change := k.Scaled(factor)
		if change.To != change.From && !slices.ContainsFunc(s.found, func(c Candidate) bool { return c.Change == change }) {
			s.found = append(s.found, Candidate{change, s.inputs.With(change.Setting, change.To)})
			added++
		}
	}
	return added
}

func (s *shortlist) switchOn(setting string) {
	if k, ok := s.values.Find(setting); ok && k.Scaled(1).To == "true" {
		s.add(setting, 1)
	}
}

// addFinerRounding tries smaller steps of memory, if any container is rounded up.
func (s *shortlist) addFinerRounding() {
	setting := "yarn.scheduler.minimum-allocation-mb"
	if s.scenario.Scheduler == convert.Fair {
		setting = "yarn.scheduler.increment-allocation-mb"
	}
	k, _ := s.values.Find(setting)
	step, _ := strconv.Atoi(k.Value)
	rounded := func(tasks traces.Tasks) bool { return int(tasks.MemoryMB)%step != 0 }
	if step > 0 && slices.ContainsFunc(s.workload.Apps, func(a traces.App) bool { return slices.ContainsFunc(a.Tasks, rounded) }) {
		s.add(setting, 0.5, 0.125)
	}
}

// addNodes tries a cluster that is larger by a quarter.
func (s *shortlist) addNodes() {
	in, nodes := s.inputs, len(s.scenario.Nodes)
	in.Nodes = config.Count(nodes + (nodes+3)/4)
	change := results.Change{Setting: "nodes", From: strconv.Itoa(nodes), To: in.Nodes.String(), Flags: "--nodes " + in.Nodes.String()}
	s.found = append(s.found, Candidate{change, in})
}

func longestWaitingQueue(apps []*results.App) (longest string) {
	waited := map[string]int64{}
	for _, a := range apps {
		waited[a.Queue] += int64(a.Waited())
		if waited[a.Queue] > waited[longest] {
			longest = a.Queue
		}
	}
	return longest
}
