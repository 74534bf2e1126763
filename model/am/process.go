package am

import (
	"yarnsim/model"
	"yarnsim/sim"
)

// A process is what an ApplicationMaster holds besides its container, from the end of its launch to its exit.
// Only one whose application has a launch context has any.
type process struct {
	master   *Master
	context  *model.LaunchContext
	ports    []nodePort
	loggedIn bool      // with a keytab
	expiry   sim.Timer // of its delegation token
}

// startUp comes just before registration. It reports whether the ApplicationMaster lives.
func (m *Master) startUp() bool {
	context := m.Env.LaunchContexts.Of(m.Job.ID)
	if context == nil {
		return true
	}
	p := &process{master: m, context: context}
	m.process = p
	if !p.logIn() {
		p.fail(model.FaultDelegationToken)
	} else if !p.bindPorts() {
		p.fail(model.FaultPorts)
	}
	return m.alive
}

func (p *process) fail(fault model.Fault) {
	p.master.Container.Blame(fault)
	p.master.Crash()
}

func (p *process) exit() {
	p.logOut()
	p.releasePorts()
}
