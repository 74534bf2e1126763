package schedulers

import (
	"errors"

	"yarnsim/sim"
)

// This file is what users may do to an application besides moving it, as far as the policy has a say.

// QueueAccess is what the ACLs of a queue and its ancestors let a user do there.
type QueueAccess struct{ Submit, Administer bool }

// AccessTo returns what a user may do in the queue with a name. A policy without ACLs lets everybody do all.
func (d *Driver) AccessTo(queue, user string) QueueAccess {
	for _, h := range d.hooks {
		if h.AccessTo != nil {
			return h.AccessTo(queue, user)
		}
	}
	return QueueAccess{Submit: true, Administer: true}
}

// SetPriority has the policy change an application's priority, for a user who asks.
func (d *Driver) SetPriority(app *App, user string, priority int32) error {
	for _, h := range d.hooks {
		if h.SetPriority != nil {
			return h.SetPriority(app, user, priority)
		}
	}
	return errors.New("only the Capacity scheduler changes the priority of an application")
}

// SetLifetime gives an application another Lifetime, or the longest that its queue allows.
func (d *Driver) SetLifetime(app *App, lifetime sim.Time) {
	app.Lifetime = lifetime
	for _, h := range d.hooks {
		if h.MaxLifetime != nil {
			app.Lifetime = min(app.Lifetime, h.MaxLifetime(app))
		}
	}
}
