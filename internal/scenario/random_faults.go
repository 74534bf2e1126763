package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"

	"yarnsim/config"
	"yarnsim/internal/text/human"
	"yarnsim/model"
	"yarnsim/sim"
)

const (
	// processRank puts random faults after the scripted events of their millisecond.
	processRank = 1 << 32
	// faultsOutlast is how long random faults go on, by default, after all work could have ended.
	// They must stop some time, or work that they always interrupt would run for ever.
	faultsOutlast = 24 * sim.Hour
	mostFaults    = 10_000_000
)

// A process makes an action strike at random. Each node, rack or application has a stream of its own,
// and the times depend on nothing that happens in the run, so every scheduler meets the same faults.
type process struct {
	script *script
	*config.Event
	action action
	apply  func(id int)
	rank   uint64
	twin   uint64 // how many earlier processes have the same action and target
	// patience is how long it goes on, without an until, after the last submission or end of an application.
	patience sim.Time
	gaveUp   sim.Time                  // when that ran out, or 0
	groups   map[string][]model.NodeID // the nodes that fail together, by the name of the rack or the one node
}

func (s *script) prepareProcesses() error {
	if len(s.scenario.Faults) == 0 {
		return nil
	}
	patience, twins := s.longestWork()+faultsOutlast, map[[2]string]uint64{}
	for i := range s.scenario.Faults {
		event := &s.scenario.Faults[i]
		key := [2]string{event.Action, event.Target}
		p := &process{script: s, Event: event, rank: processRank + uint64(i), twin: twins[key], patience: patience, groups: map[string][]model.NodeID{}}
		twins[key]++
		if err := p.prepare(); err != nil {
			return model.Finding{Source: event.Source, Message: err.Error()}
		}
		s.processes = append(s.processes, p)
	}
	return nil
}

// longestWork returns about how long the largest application takes if it has the first nodes to itself.
func (s *script) longestWork() (longest sim.Time) {
	var memory float64
	for _, node := range s.scenario.Nodes {
		memory += float64(node.Capacity.Memory)
	}
	for i := range s.workload.Apps {
		app := &s.workload.Apps[i]
		length := float64(app.ThinkMs+app.CriticalPathMs()) + app.MemoryTime()/max(1024, memory)
		longest = max(longest, sim.Time(min(length, float64(human.MaxTime))))
	}
	return longest
}

// until returns the last moment at which the process may strike. By default that moves on while applications end.
func (p *process) until() sim.Time {
	s := p.script
	if given := cmp.Or(p.Until, s.scenario.Until); given > 0 {
		return given
	}
	latest := max(p.At, s.users.lastEnd)
	if apps := s.workload.Apps; len(apps) > 0 {
		latest = max(latest, sim.Time(apps[len(apps)-1].SubmitMs))
	}
	return latest + p.patience
}

func (p *process) prepare() (err error) {
	s := p.script
	if p.action, p.apply, err = s.prepareAction(p.Event, p.rank); err != nil {
		return err
	}
	subjects := 1
	switch {
	case p.PerRack && p.action.on != onNodes:
		return fmt.Errorf("%s does not act on nodes, so it cannot strike per rack", p.Action)
	case p.action.on == onNodes:
		subjects = len(s.planned)
		if p.Target != "" {
			err = s.checkNodes(p.Event)
		}
	case p.action.on == onApp && p.Target != "":
		_, err = s.appNamed(p.Event)
	}
	if err == nil && float64(subjects)*float64(p.until()-p.At)/float64(p.Every+p.action.lasts(p.Event)) > mostFaults {
		err = errors.New(p.Action + " would strike more than " + human.Count(mostFaults) + " times; make it rarer, or give it an until")
	}
	return err
}

func (s *script) startProcesses() {
	for _, p := range s.processes {
		if p.action.on == onCluster {
			p.begin("", func() bool {
				p.apply(0)
				return true
			})
		}
	}
}

func (p *process) nodeAdded(id model.NodeID, spec model.NodeSpec) {
	if p.action.on != onNodes || p.Target != "" && !p.script.selects(p.Target, spec) {
		return
	}
	subject := spec.Name
	if p.PerRack {
		subject = spec.Rack
	}
	p.groups[subject] = append(p.groups[subject], id)
	if len(p.groups[subject]) > 1 {
		return
	}
	p.begin(subject, func() bool {
		for _, id := range p.groups[subject] {
			p.apply(int(id))
		}
		return true
	})
}

// appSubmitted exposes an application to random faults for as long as it lives.
func (s *script) appSubmitted(id model.AppID) {
	for _, p := range s.processes {
		if name := s.workload.Apps[id].ID; p.action.on == onApp && (p.Target == "" || p.Target == name) {
			p.begin(name, func() bool {
				_, alive := s.masters.Clients.Report(id)
				if alive {
					p.apply(int(id))
				}
				return alive
			})
		}
	}
}

// begin starts the faults of one subject. They go on while strike returns true.
func (p *process) begin(subject string, strike func() bool) {
	clock := p.script.clock
	v := &victim{process: p, strike: strike, dice: sim.Stream(p.script.scenario.Seed, "faults\x00"+p.Action+"\x00"+p.Target+"\x00"+subject, p.twin)}
	v.timer.Init(model.ScriptedEvent, p.rank, v)
	v.timer.Background = true // a fault that may come is no reason to wait
	v.wait(max(p.At, clock.Now()))
}

// A victim is one subject of a process.
type victim struct {
	*process
	timer  sim.Timer
	dice   *rand.Rand
	strike func() bool
}

func (v *victim) wait(from sim.Time) {
	v.script.clock.Set(&v.timer, from+1+sim.Time(v.dice.ExpFloat64()*float64(v.Every)))
}

// Fire is a fault. The wait for the next begins when it is over.
func (v *victim) Fire() {
	now := v.script.clock.Now()
	if now > v.until() {
		v.gaveUp = cmp.Or(v.gaveUp, now)
	} else if v.strike() {
		v.wait(now + v.action.lasts(v.Event))
	}
}

// checkFaultsLasted refuses a run in which work ended only after its random faults had stopped unasked.
func (s *script) checkFaultsLasted() error {
	for _, p := range s.processes {
		if p.Until == 0 && p.gaveUp > 0 && s.users.lastEnd > p.gaveUp {
			return model.Finding{Source: p.Source, Message: fmt.Sprintf("under random %s no application ended for over a day, and work may never end; "+
				"make the fault rarer, give it an until, or give the run --until", p.Action)}
		}
	}
	return nil
}
