package rm

import (
	"math"

	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/sim"
)

// A ClientService takes the calls of users: Hadoop's ClientRMService.
type ClientService struct {
	rm    *rmContext
	rules submissionRules
	acls  applicationACLs
}

func newClientService(rm *rmContext, settings *model.Settings) *ClientService {
	return &ClientService{rm, readSubmissionRules(settings), readApplicationACLs(settings)}
}

var _ model.ClientService = (*ClientService)(nil)

// Submit takes an application. A refusal is a result: the application then ends as FAILED.
func (s *ClientService) Submit(submission *model.Submission) {
	a := newApp(s.rm, submission)
	s.rm.apps.add(a)
	a.achieve()
	refusal := s.rules.apply(&a.scheduled, submission.Host)
	s.rm.rpc.call(model.ClientServer, int32(submission.App), submitCall{a, refusal})
	a.reviewWait()
}

func newApp(rm *rmContext, s *model.Submission) *app {
	a := &app{rm: rm, submission: s, attempts: s.EarlierAttempts, amAllocated: sim.Never, finished: sim.Never, scheduled: schedulers.App{
		ID: s.App, Name: s.Name, Type: s.Type, Tags: s.Tags, User: s.User, QueueName: s.Queue, Submitted: rm.clock.Now(),
		AMSize: s.AMSize, AMLabel: s.AMLabel, Reservation: s.Reservation, Lifetime: s.Lifetime, Unmanaged: s.Unmanaged != nil,
		Admitted: s.Admitted, Outline: s.Outline, Finished: sim.Never,
	}}
	a.scheduled.SetShare(s.Share)
	if s.Priority != nil {
		a.scheduled.HasPriority = true
		a.scheduled.Priority = int32(max(math.MinInt32, min(*s.Priority, math.MaxInt32)))
	}
	return a
}

// A submitCall is served by handing it to the dispatcher's thread, which fires it.
type submitCall struct {
	app     *app
	refusal error // that it will meet
}

func (c submitCall) Waiting() bool { return c.app.state == appNew }
func (c submitCall) serve()        { c.app.rm.onDispatcherThread(c) }

func (c submitCall) Fire() {
	switch {
	case !c.Waiting():
	case c.refusal != nil:
		c.app.diagnostics = c.refusal.Error()
		c.app.post(onAppRejected)
	case c.app.rm.renewer.admit(c.app):
		c.app.post(onAppStart)
	}
}

func (c submitCall) giveUp() {
	if c.app.returnToRouter() {
		return
	}
	c.app.diagnostics = "its user gave up trying to reach the ResourceManager"
	c.app.post(onAppRejected)
}

// Kill ends an application, unless it is over or its ApplicationMaster has unregistered.
func (s *ClientService) Kill(id model.AppID, diagnostics string) {
	switch a := s.rm.apps.get(id); {
	case a == nil:
	case s.rm.rpc.isDirect() || a.state == appNew:
		a.kill(diagnostics)
		s.rm.events.Drain()
	default:
		s.rm.rpc.call(model.ClientServer, int32(id), killCall{a, diagnostics})
	}
}

// A killCall takes the same way as a submitCall.
type killCall struct {
	app         *app
	diagnostics string
}

func (c killCall) Waiting() bool { return c.app.finished == sim.Never }
func (c killCall) serve()        { c.app.rm.onDispatcherThread(c) }
func (c killCall) giveUp()       {}

func (c killCall) Fire() {
	if c.Waiting() {
		c.app.kill(c.diagnostics)
	}
}

// Report describes an application that is submitted and not yet over.
func (s *ClientService) Report(id model.AppID) (model.AppReport, bool) {
	if a := s.rm.apps.get(id); a != nil {
		return a.report(false), true
	}
	return model.AppReport{}, false
}

// Memory returns the cluster's metrics in MB, unless the ResourceManager is down.
func (s *ClientService) Memory() (pending, used, total int64, ok bool) {
	cluster := s.rm.scheduler
	return cluster.Queues[0].Pending.Memory, cluster.Held.Memory, cluster.Total.Memory, !s.rm.restarts.down
}

// Held returns the memory that containers take of a node, or -1 if the scheduler does not count the node.
func (s *ClientService) Held(id model.NodeID) int64 {
	n := s.rm.nodes.get(id)
	if n == nil || n.scheduled == nil {
		return -1
	}
	return n.scheduled.Total.Memory - n.scheduled.Free.Memory
}
