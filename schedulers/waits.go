package schedulers

import (
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
)

// waits gives each millisecond that an application waits to one cause. Gates that nobody waits
// behind are kept but not judged, until somebody comes.
type waits struct {
	cluster     *Cluster
	explainer   Explainer
	ofUsers     UserExplainer
	byPartition bool // ofUsers is a partitionExplainer
	root        gate
	// unavailable is the root for applications whose requests have not reached the scheduler.
	unavailable gate
	rooms       []*room
}

// A waiter is an application's own gate, and what it has waited for so far.
type waiter struct {
	gate
	waited []model.Wait
}

// A user is one user within one leaf queue. Only a UserExplainer's applications have one.
type user struct {
	name       string
	leaf       *Queue
	containers int // reservations too
	gates      []*gate
	listed     bool // in the leaf's holders
}

func (q *Queue) user(name string) *user {
	if q.users[name] == nil {
		if q.users == nil {
			q.users = map[string]*user{}
		}
		q.users[name] = &user{name: name, leaf: q}
	}
	return q.users[name]
}

func (u *user) count(containers int) {
	if u == nil {
		return
	}
	if u.containers += containers; !u.listed {
		u.listed, u.leaf.holders = true, append(u.leaf.holders, u)
	}
}

func (w *waits) init(cluster *Cluster) {
	w.cluster = cluster
	w.root.refusal = &reason{model.Refusal{Cause: model.Heartbeat}}
	w.unavailable.refusal = &reason{model.Refusal{Cause: model.RMUnavailable}}
}

// SetUnavailable says whether, from now on, an application waits for a request that has not reached
// the scheduler. The scheduler need not know the application.
func (d *Driver) SetUnavailable(app *App, unavailable bool) {
	w, waiter, now := &d.dirty.waits, &app.waits, d.Clock.Now()
	if unavailable == (waiter.parent == &w.unavailable) {
		return
	}
	waiter.leave(now)
	if unavailable {
		waiter.refusal = nil
		waiter.attach(&w.unavailable, now)
	} else if app.Attempt != nil {
		d.Reconsider(app.Attempt)
	}
}

// Waits returns what an application has waited for up to now. If the run ends while it waits, that wait is open.
func (d *Driver) Waits(app *App, runEnds bool) []model.Wait {
	waiter := &app.waits
	if waiter.parent != nil {
		waiter.settle(d.Clock.Now())
		if runEnds {
			d.openWait(app).Open = true
		}
	}
	return waiter.waited
}

// openWait returns the wait that the end of the run cuts short. If the run has stalled, a heartbeat is not what is
// lacking, so the time since then goes to a cause that would cost too much to follow all along.
func (d *Driver) openWait(app *App) *model.Wait {
	waiter := &app.waits
	wait := waiter.entry(waiter.current())
	since, stalled := d.Clock.StalledSince()
	if wait.Cause != model.Heartbeat || !stalled {
		return wait
	}
	refusal := d.stallRefusal(app.Attempt.Requests[0])
	if refusal.Cause == model.NoCause {
		return wait
	}
	moved := min(wait.Length, d.Clock.Now()-since)
	wait.Length -= moved
	waiter.waited = slices.DeleteFunc(waiter.waited, func(w model.Wait) bool { return w.Cause == model.Heartbeat && w.Length == 0 })
	wait = waiter.entry(&reason{refusal})
	wait.Length += moved
	return wait
}

func (d *Driver) stallRefusal(r *Request) model.Refusal {
	want := d.ofRoom(Want{Partition: r.Partition, ForAM: r.ForAM})
	usable := func(n *Node) bool {
		return n.Reservation == nil && d.Fits(r.Size, n.Free) && n.Partition.serves(&want) && !r.Attempt.Blacklisted(n)
	}
	if !slices.ContainsFunc(d.Nodes, usable) {
		return model.Refusal{Cause: model.NoNodeFits, Used: r.Partition.Held, Limit: r.Partition.Total}
	}
	if explainer, ok := d.policy.(StallExplainer); ok {
		return explainer.StallRefusal(r)
	}
	return model.Refusal{}
}

func (w *waits) updateQueue(q *Queue) {
	for _, g := range q.gates {
		if g.waiters > 0 {
			w.judgeQueue(q, g)
		}
	}
	holders := q.holders[:0]
	for _, u := range q.holders {
		w.judgeUser(u, u.gates...)
		if u.listed = u.containers > 0; u.listed {
			holders = append(holders, u)
		}
	}
	q.holders = holders
}

func (w *waits) judgeQueue(q *Queue, g *gate) {
	verdict := w.explainer.QueueRefusal(q, g.want)
	g.judge(&verdict, w.cluster.Clock.Now())
}

// A partitionExplainer is a UserExplainer that reads nothing of a want but its partition.
type partitionExplainer interface{ LimitsUsersByPartition() }

// judgeUser asks once for gates that get the same answer. Under a long backlog a user has one for every size.
func (w *waits) judgeUser(u *user, gates ...*gate) {
	var verdict model.Refusal
	var askedFor *Partition
	for _, g := range gates {
		if g.waiters == 0 {
			continue
		}
		if u.containers > 0 && (g.want.Partition != askedFor || !w.byPartition) {
			verdict, askedFor = w.ofUsers.UserRefusal(u.leaf, u.name, g.want), g.want.Partition
		}
		g.judge(&verdict, w.cluster.Clock.Now())
	}
}

// updateApp puts an application behind the gates of its most urgent request.
func (w *waits) updateApp(app *App) {
	waiter, now := &app.waits, w.cluster.Clock.Now()
	if waiter.parent == &w.unavailable {
		return
	}
	if len(app.Attempt.Requests) == 0 {
		waiter.leave(now)
		return
	}
	request := app.Attempt.Requests[0]
	if want := (Want{request.Size, request.Partition, request.ForAM, app.DataCentre}); waiter.parent == nil || waiter.want != want {
		waiter.leave(now)
		waiter.want = want
		waiter.attach(w.enterLast(app, want), now)
	}
	if w.explainer != nil {
		verdict := w.explainer.OwnRefusal(request)
		waiter.judge(&verdict, now)
	}
}

// enterLast returns the last gate before an application's own, and counts the application behind it and those above.
func (w *waits) enterLast(app *App, want Want) *gate {
	u := app.user
	switch {
	case w.explainer == nil:
		return w.enterRoom(want)
	case u == nil:
		return w.enterQueue(app.Queue, want)
	}
	g := w.enter(&u.gates, want, w.enterQueue(u.leaf, want))
	if g.waiters == 1 {
		w.judgeUser(u, g)
	}
	return g
}

func (w *waits) enterQueue(q *Queue, want Want) *gate {
	if q == nil {
		return w.enterRoom(want)
	}
	g := w.enter(&q.gates, want, w.enterQueue(q.Parent, want))
	if g.waiters == 1 {
		w.judgeQueue(q, g)
	}
	return g
}

// enter finds or makes the gate for a want, reusing one that nobody waits behind.
func (w *waits) enter(gates *[]*gate, want Want, parent *gate) *gate {
	var idle *gate
	for _, g := range *gates {
		if g.waiters == 0 {
			idle = g
		} else if g.want == want {
			g.waiters++
			return g
		}
	}
	if idle == nil {
		idle = &gate{}
		*gates = append(*gates, idle)
	}
	idle.want, idle.waiters, idle.totals = want, 1, idle.totals[:0]
	idle.attach(parent, w.cluster.Clock.Now())
	return idle
}

func (w *waiter) leave(now sim.Time) {
	if w.parent == nil {
		return
	}
	w.settle(now)
	for g := w.parent; g.parent != nil; g = g.parent {
		g.waiters--
	}
	w.parent = nil
}

// settle moves the gate's totals into the application's account.
func (w *waiter) settle(now sim.Time) {
	w.catchUp(now)
	for _, s := range w.totals {
		w.entry(s.reason).Length += s.length
	}
	w.totals = w.totals[:0]
}

func (w *waiter) entry(r *reason) *model.Wait {
	i := slices.IndexFunc(w.waited, func(wait model.Wait) bool { return sameReason(&wait.Refusal, &r.Refusal) })
	if i < 0 {
		i, w.waited = len(w.waited), append(w.waited, model.Wait{})
	}
	wait := &w.waited[i]
	wait.Refusal, wait.Need = r.Refusal, w.want.Size
	return wait
}
