package schedulers

import "errors"

// MoveApp has the policy move an application to another queue, with all that it holds and asks for. A refusal changes nothing.
func (d *Driver) MoveApp(app *App, queue string) error {
	for _, h := range d.hooks {
		if h.MoveApp == nil {
			continue
		}
		from := app.Queue
		if err := h.MoveApp(app, queue); err != nil {
			return err
		}
		d.moveAbsent(app, from)
		return nil
	}
	return errors.New("this scheduler cannot move applications between queues")
}

// Move counts an application under another leaf from now on. It is for the hook MoveApp, and checks no limit.
func (c *Cluster) Move(app *App, to *Queue) {
	c.countInQueue(app, -1)
	app.Queue, app.user = to, to.User(app.User)
	c.countInQueue(app, 1)
	if app.waits.parent != &c.waits.unavailable {
		app.waits.leave(c.Clock.Now())
	}
	if app.Attempt != nil {
		c.Reconsider(app.Attempt)
	}
}

func (c *Cluster) countInQueue(app *App, sign int) {
	a := app.Attempt
	if a == nil {
		return
	}
	for q := app.Queue; q != nil; q = q.Parent {
		q.Used = q.Used.Plus(a.Used.Times(sign))
		q.Pending = q.Pending.Plus(a.Pending.Times(sign))
		q.Reserved = q.Reserved.Plus(a.Reserved.Times(sign))
	}
	if a.unplaced != nil {
		app.Queue.unplaced = app.Queue.unplaced.Plus(a.unplaced.size.Times(sign))
	}
	for range a.Live + a.ReservedNodes {
		app.user.count(sign)
	}
	c.usageChanged(app.Queue)
}

// moveAbsent takes along the containers that a restart has made the scheduler forget.
func (d *Driver) moveAbsent(app *App, from *Queue) {
	for c := range d.absentFrom {
		if c.Attempt.App == app {
			d.absentFrom[c] = app.Queue
			from.absent = from.absent.Minus(c.Room())
			app.Queue.absent = app.Queue.absent.Plus(c.Room())
		}
	}
}
