package simple

import (
	"slices"

	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/sim"
)

const spacingKey = "yarnsim.policy.turn-interval-ms"

// turns is the scheduler of a Policy with Decide. It follows the changes, and says when a turn is due.
type turns struct {
	*scheduler
	timer     sim.Timer
	lastTurn  sim.Time
	heartbeat sim.Time // the interval of a node's
	spacing   sim.Time // the least between two turns
	alarm     *Alarm
	rang      bool
	acting    bool // what changes now is the policy's own doing

	// A node is silent before its first heartbeat, and while those stay away. It gets no container then, as under any other scheduler.
	silent    map[*schedulers.Node]bool
	wasSilent bool // some node was, at the last turn
	roomy     roomIndex
	reserved  []*schedulers.Container        // oldest first
	lingering map[*schedulers.Container]bool // they have ended, and hold their nodes
	unseen    []*Job                         // their requests have changed since the last turn

	// These last for one turn.
	aside   map[*schedulers.Node]model.Resource
	misfits []kind
	victims []*schedulers.Container
}

var _ schedulers.Pacer = (*turns)(nil)

func newTurns(s *scheduler) *turns {
	t := &turns{scheduler: s, lastTurn: -sim.EndOfTime, silent: map[*schedulers.Node]bool{}, lingering: map[*schedulers.Container]bool{}}
	t.aside = map[*schedulers.Node]model.Resource{}
	t.heartbeat = model.NodeHeartbeatInterval(s.cluster.Settings)
	t.spacing = s.cluster.Settings.Millis(spacingKey, max(1, t.heartbeat/4), 1)
	t.timer.Init(model.PolicyTurn, s.cluster.Rank(0), sim.Func(t.take))
	t.timer.Background = true // a turn is no progress in itself
	t.alarm = NewAlarm(s.cluster, func() {
		t.rang = true
		t.scheduleAt(s.cluster.Clock.Now())
	})
	s.cluster.AddHooks(schedulers.Hooks{
		RequestChanged: t.noteRequest, PlacesChanged: t.noteAsking, NodeFreed: t.nodeFreed, NodeFellSilent: t.silence,
		NodeResized:        func(node *schedulers.Node, _ model.Resource) { t.noteNode(node) },
		ContainerRecovered: t.noteStart,
	})
	return t
}

func (t *turns) Idle() bool                       { return len(t.silent) == 0 }
func (t *turns) Needs(node *schedulers.Node) bool { return t.silent[node] }

func (t *turns) Heartbeat(node *schedulers.Node) {
	if t.silent[node] {
		delete(t.silent, node)
		t.noteNode(node)
	}
}

func (t *turns) NodeAdded(node *schedulers.Node) { t.silence(node) }

func (t *turns) silence(node *schedulers.Node) {
	if !t.silent[node] {
		t.silent[node] = true
		t.noteNode(node)
	}
}

func (t *turns) NodeRemoved(node *schedulers.Node) {
	delete(t.silent, node)
	t.fileNode(node)
	t.note(Change{Kind: NodeLeft, Node: node})
}

func (t *turns) noteNode(node *schedulers.Node) {
	t.fileNode(node)
	t.note(Change{Kind: NodeChanged, Node: node, Usable: t.usable(node)})
}

func (t *turns) usable(node *schedulers.Node) bool { return !node.Removed && !t.silent[node] }

func (t *turns) fileNode(node *schedulers.Node) {
	t.roomy.file(node, t.usable(node) && t.cluster.Fits(t.round(model.Resource{}), node.Free))
}

// AttemptAdded is where a job arrives, since an application may still be refused after AddApp.
func (t *turns) AttemptAdded(attempt *schedulers.Attempt) {
	if job := t.jobs[attempt.App]; !job.arrived {
		job.arrived = true
		t.note(Change{Kind: JobArrived, Job: job})
	}
	t.noteAsking(attempt)
}

func (t *turns) AppRemoved(app *schedulers.App) {
	job := t.jobs[app]
	t.scheduler.AppRemoved(app)
	if job.arrived {
		t.note(Change{Kind: JobEnded, Job: job})
	}
}

// noteRequest passes over an ApplicationMaster that only confirms what grants have left of its request.
func (t *turns) noteRequest(request *schedulers.Request, was schedulers.Demand) {
	if request.Demand != was || request.Places() > 0 {
		t.noteAsking(request.Attempt)
	}
}

func (t *turns) noteAsking(attempt *schedulers.Attempt) {
	if job := t.jobs[attempt.App]; job != nil && job.arrived {
		if len(t.unseen) == 0 || t.unseen[len(t.unseen)-1] != job {
			t.unseen = append(t.unseen, job)
		}
		t.note(Change{Kind: JobAsks, Job: job})
	}
}

func (t *turns) noteStart(c *schedulers.Container) {
	t.fileNode(c.Node)
	t.note(Change{Kind: ContainerStarted, Container: c})
}

func (t *turns) ContainerEnded(c *schedulers.Container) {
	if c.Reserved {
		t.forgetReservation(c)
		return
	}
	t.scheduler.ContainerEnded(c)
	if c.HoldsNode() {
		t.lingering[c] = true
	}
	t.note(Change{Kind: ContainerEnded, Container: c})
}

func (t *turns) nodeFreed(node *schedulers.Node, c *schedulers.Container) {
	t.fileNode(node)
	if t.lingering[c] {
		delete(t.lingering, c)
		t.note(Change{Kind: ContainerLeft, Container: c})
	}
}

func (t *turns) note(change Change) {
	if t.acting {
		return
	}
	if t.Observe != nil {
		t.Observe(change)
	}
	t.schedule()
}

// schedule lets changes that come thick and fast share a turn.
func (t *turns) schedule() { t.scheduleAt(t.lastTurn + t.spacing) }

func (t *turns) scheduleAt(at sim.Time) {
	clock := t.cluster.Clock
	at = max(at, clock.Now(), t.cluster.FrozenUntil)
	if !t.timer.IsSet() || at < t.timer.Time() {
		clock.Set(&t.timer, at)
	}
}

func (t *turns) take() {
	if t.cluster.Frozen() {
		t.schedule()
		return
	}
	t.settleReservations()
	t.cluster.Clock.Cancel(&t.timer) // this turn sees what that has changed
	if len(t.asking) > 0 || t.rang {
		t.decide()
	}
	t.noteDeclined()
	if !t.timer.IsSet() && slices.ContainsFunc(t.reserved, t.isRipe) {
		t.schedule()
	}
}

// noteDeclined blames the policy for the waits that it has seen, except where only silent nodes have room.
func (t *turns) noteDeclined() {
	jobs, fits := t.unseen, map[kind]bool{}
	if len(t.silent) > 0 || t.wasSilent {
		jobs = t.asking
		for _, w := range t.wanted {
			fits[w.kind] = slices.ContainsFunc(t.roomy, func(node *schedulers.Node) bool { return t.cluster.Fits(w.size, node.Free) })
		}
	}
	t.wasSilent = len(t.silent) > 0
	for _, job := range jobs {
		if job.Next != nil {
			t.setDeclined(job, !t.wasSilent || fits[job.filed])
		}
	}
	t.unseen = t.unseen[:0]
}

func (t *turns) decide() {
	t.lastTurn, t.rang, t.misfits = t.cluster.Clock.Now(), false, t.misfits[:0]
	t.acting = true
	t.Decide(&Turn{t})
	t.acting = false
	clear(t.aside)
	for _, victim := range t.victims {
		t.cluster.Kill(victim)
	}
	t.victims = t.victims[:0]
	if t.timer.IsSet() { // a container that has yet to launch ends at once, and a policy may grant and kill it for ever
		t.cluster.Clock.Set(&t.timer, t.lastTurn+max(t.heartbeat, t.spacing))
	}
}
