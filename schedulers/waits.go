package schedulers

import (
	"slices"

	"yarnsim/model"
	"yarnsim/sim"
)

// A Want is a kind of container that somebody waits for.
type Want struct {
	Size      model.Resource
	Partition *Partition
	ForAM     bool
	centre    string // the data centre that it is bound to, if any
	node      *Node  // the same, for an update
}

// waits gives each millisecond that an application waits to one cause. Gates that nobody waits
// behind are kept but not judged, until somebody comes.
type waits struct {
	cluster *Cluster
	// These are the policy's hooks. A level of the tree has no gates if its hook is nil.
	queueRefusal func(*Queue, Want) model.Refusal
	userRefusal  func(*User, *Partition) model.Refusal
	ownRefusal   func(*Request) model.Refusal
	stallRefusal func(*Request) model.Refusal

	root gate
	// unavailable is the root for applications whose requests have not reached the scheduler.
	unavailable gate
	outside     []*gate // the roots for waits that are none of the policy's
	rooms       []*room
}

// A waiter is an application's own gate, and what it has waited for so far.
type waiter struct {
	gate
	user    *userGates // that it is behind, if any
	outside *gate      // that it is behind while it asks the policy for nothing, if any
	waited  []model.Wait
	ended   bool

	account *model.Account
	settled sim.Time // when it last told that
}

func (w *waits) init(cluster *Cluster) {
	w.cluster = cluster
	w.root.refusal = &reason{model.Refusal{Cause: model.Heartbeat}}
	w.unavailable.refusal = &reason{model.Refusal{Cause: model.RMUnavailable}}
}

// findExplainers takes the hooks of a policy and its wrappers. Where several refuse, the first counts.
func (w *waits) findExplainers() {
	for _, h := range w.cluster.hooks {
		w.queueRefusal = orElse2(w.queueRefusal, h.QueueRefusal)
		w.userRefusal = orElse2(w.userRefusal, h.UserRefusal)
		w.ownRefusal = orElse(w.ownRefusal, h.OwnRefusal)
		w.stallRefusal = orElse(w.stallRefusal, h.StallRefusal)
	}
}

// SetUnavailable says whether, from now on, an application waits for a request that has not reached
// the scheduler. The scheduler need not know the application.
func (d *Driver) SetUnavailable(app *App, unavailable bool) {
	waiter, now := &app.waits, d.Clock.Now()
	if !app.countsWaits() || unavailable == (waiter.parent == &d.waits.unavailable) {
		return
	}
	waiter.leave(now)
	if unavailable {
		waiter.refusal = nil
		d.waits.begin(app, &d.waits.unavailable)
	} else if app.Attempt != nil {
		d.Reconsider(app.Attempt)
	}
}

// EndWaits follows an application's finish. What its attempt still asks for until it is removed holds nobody up.
func (d *Driver) EndWaits(app *App) {
	app.waits.leave(d.Clock.Now())
	app.waits.ended = true
}

func (a *App) countsWaits() bool { return !a.waitsElsewhere && !a.waits.ended }

// Waits returns what an application has waited for up to now. If the run ends while it waits, that wait is open.
func (d *Driver) Waits(app *App, runEnds bool) []model.Wait {
	waiter := &app.waits
	if waiter.parent != nil {
		waiter.Settle(d.Clock.Now())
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
	wait := waiter.entry(waiter.current().reason)
	since, stalled := d.Clock.StalledSince()
	if wait.Cause != model.Heartbeat || !stalled {
		return wait
	}
	refusal := d.explainStall(app.Attempt.mostUrgent())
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

func (d *Driver) explainStall(r *Request) model.Refusal {
	if r.IsProcessed() {
		return processorRefusal
	}
	want := d.asNodesSee(Want{Partition: r.Partition, ForAM: r.ForAM})
	usable := func(n *Node) bool {
		return n.Reservation == nil && d.Fits(r.Size, n.Free) && n.Partition.serves(&want) && !r.Attempt.Blacklisted(n)
	}
	if !slices.ContainsFunc(d.Nodes, usable) {
		return model.Refusal{Cause: model.NoNodeFits, Used: r.Partition.Held, Limit: r.Partition.Total}
	}
	if d.waits.stallRefusal != nil {
		return d.waits.stallRefusal(r)
	}
	return model.Refusal{}
}

func (w *waits) judgeQueue(q *Queue) {
	if len(q.gates) > 0 && w.mayRefuseWants(q) {
		w.judgeWants(q)
	}
	if len(q.limitedUsers) > 0 && w.mayRefuseUsers(q) {
		w.judgeUsers(q)
	}
}

func (w *waits) judgeWants(q *Queue) {
	q.someWantRefused = false
	for _, g := range q.gates {
		if g.waiters > 0 {
			w.judgeQueueGate(q, g)
		}
	}
}

func (w *waits) judgeQueueGate(q *Queue, g *gate) {
	verdict := w.queueRefusal(q, g.want)
	g.judge(&verdict, w.cluster.Clock.Now())
	if g.refusal != nil {
		q.someWantRefused = true
	}
}

// judgeApp puts an application behind the gates of its most urgent request.
func (w *waits) judgeApp(app *App) {
	waiter, now := &app.waits, w.cluster.Clock.Now()
	if waiter.parent == &w.unavailable || !app.countsWaits() {
		return
	}
	request := app.Attempt.mostUrgent()
	if request == nil {
		w.judgeOutside(app)
		return
	}
	want := Want{request.Size, request.Partition, request.ForAM, app.DataCentre, request.onlyNode()}
	if want.node != nil { // an update may ask for less than a node must have free in order to be offered
		want.Size = want.Size.Max(w.cluster.Rules.Minimum)
	}
	if waiter.parent == nil || waiter.want != want {
		waiter.leave(now)
		waiter.want = want
		w.begin(app, w.enter(app, want))
	}
	w.judgeOwn(app, request)
}

// begin starts an application's wait behind a gate.
func (w *waits) begin(app *App, behind *gate) {
	waiter := &app.waits
	waiter.settled = w.cluster.Clock.Now()
	waiter.attach(behind, waiter.settled)
	waiter.account = w.cluster.Accounts.Of(app.ID)
	waiter.account.SetWaiter(waiter)
}

// enter returns the last gate before an application's own, and counts the application behind it and those above.
func (w *waits) enter(app *App, want Want) *gate {
	if w.userRefusal != nil {
		return w.enterUser(app, want)
	}
	return w.enterQueue(app.Queue, want)
}

func (w *waits) enterQueue(q *Queue, want Want) *gate {
	if q == nil || w.queueRefusal == nil {
		return w.enterRoom(want)
	}
	g := enterGate(&q.gates, want, w.enterQueue(q.Parent, want), w.cluster.Clock.Now())
	if g.waiters == 1 {
		w.judgeQueueGate(q, g)
	}
	return g
}

func (w *waiter) leave(now sim.Time) {
	if w.parent == nil {
		return
	}
	w.Settle(now)
	w.account.SetWaiter(nil)
	for g := w.parent; g.parent != nil; g = g.parent {
		g.waiters--
	}
	if w.user != nil {
		w.user.waiters--
	}
	w.parent, w.user = nil, nil
}

// Settle moves the gate's totals into the application's waits, and its account.
func (w *waiter) Settle(now sim.Time) {
	w.catchUp(now)
	for _, spent := range w.totals {
		w.entry(spent.reason).Length += spent.length
		part := w.partOf(spent.ruling)
		w.account.Waited(&part, w.settled, spent.length)
	}
	w.totals = w.totals[:0]
	w.settled = now
}

func (w *waiter) partOf(r ruling) model.Part {
	part := model.Part{Kind: model.Waiting, Cause: r.reason.Cause, Setting: r.reason.Setting, Queue: r.reason.Queue}
	if r.also != nil {
		part.AlsoCause, part.AlsoSetting, part.AlsoQueue = r.also.Cause, r.also.Setting, r.also.Queue
	}
	if w.want.Partition != nil && part.Cause != model.RMUnavailable {
		part.Partition = w.want.Partition.NameInResults()
	}
	return part
}

func (w *waiter) entry(r *reason) *model.Wait {
	i := slices.IndexFunc(w.waited, func(wait model.Wait) bool { return sameReason(&wait.Refusal, &r.Refusal) })
	if i < 0 {
		i = len(w.waited)
		w.waited = append(w.waited, model.Wait{})
	}
	wait := &w.waited[i]
	wait.Refusal = r.Refusal
	wait.Need = w.want.Size
	return wait
}
