package tez

import (
	"cmp"
	"slices"

	"yarnsim/model"
	"yarnsim/model/am"
	"yarnsim/sim"
)

// A poolClient is a connection to HiveServer2, which borrows a session for each of its DAGs. YARN never hears of it.
type poolClient struct {
	client
	pool   *sessionPool
	report model.AppReport

	waitsFrom   sim.Time // Never unless it waits for a session
	session     *session // nil unless it has one
	waitsBefore []model.Wait
}

var _ am.Client = (*poolClient)(nil)

func newPoolClient(env *am.Env, plans []*dagPlan, pool *sessionPool) *poolClient {
	return &poolClient{client: client{env: env, plans: plans}, pool: pool, waitsFrom: sim.Never}
}

func (c *poolClient) Submit(submission *model.Submission) {
	c.submission = submission
	c.report = model.AppReport{ID: submission.App, State: "ACCEPTED", Submitted: c.env.Clock.Now(), AMAllocated: sim.Never, Finished: sim.Never}
	c.begin(func() {
		c.waitsFrom = c.env.Clock.Now()
		c.account().SetPace(model.Pace{Held: model.Part{Kind: model.Waiting, Cause: model.RunningAppsLimit, Setting: poolSizeKey}})
		c.pool.getSession(c)
	})
	c.finishIfDone()
}

func (c *poolClient) account() *model.Account { return c.env.Accounts.Of(c.submission.App) }

func (c *poolClient) use(s *session) {
	c.noteWaitForSession(false)
	if c.report.AMAllocated == sim.Never {
		c.report.AMAllocated = c.env.Clock.Now()
		c.report.Attempts = 1
		c.report.State = "RUNNING"
	}
	c.session = s
	c.env.Accounts.Of(s.submission.App).Lend(c.account())
	c.waitsBefore = s.reportSoFar().Waits
	s.submitDAG(c.plans[0], c.dagFinished)
}

func (c *poolClient) dagFinished(failure string) {
	c.returnSession()
	c.goOn(failure)
	c.finishIfDone()
}

func (c *poolClient) finishIfDone() {
	switch {
	case !c.isDone():
	case c.failure != "":
		c.finishNow(c.report, model.FinalFailed, c.failure)
	default:
		c.finishNow(c.report, model.FinalSucceeded, "")
	}
}

func (c *poolClient) returnSession() {
	s := c.session
	c.noteWaitsOfSession(s.reportSoFar(), false)
	c.env.Accounts.Of(s.submission.App).TakeBack(c.account())
	c.session = nil
	c.pool.returnSession(s)
}

// noteWaitForSession counts the pool as a limit on running applications.
func (c *poolClient) noteWaitForSession(open bool) {
	sessions := model.Resource{Memory: int64(c.pool.size)}
	wait := model.Wait{Length: c.env.Clock.Now() - c.waitsFrom, Open: open,
		Refusal: model.Refusal{Cause: model.RunningAppsLimit, Setting: poolSizeKey, Used: sessions, Limit: sessions}}
	c.report.Waits = model.AddWaits(c.report.Waits, []model.Wait{wait})
	c.waitsFrom = sim.Never
	c.account().SetPace(model.Pace{})
}

// noteWaitsOfSession takes on what the session has waited for since it was borrowed.
func (c *poolClient) noteWaitsOfSession(session model.AppReport, runEnds bool) {
	waits := slices.Clone(session.Waits)
	for i := range waits {
		if at := model.IndexOfLimit(c.waitsBefore, waits[i]); at >= 0 {
			waits[i].Length -= c.waitsBefore[at].Length
		}
		waits[i].Open = waits[i].Open && runEnds
	}
	c.report.Waits = model.AddWaits(c.report.Waits, waits)
	c.report.Queue = cmp.Or(c.report.Queue, session.Queue)
}

func (c *poolClient) Kill(diagnostics string) {
	switch {
	case c.session != nil:
		c.session.killDAG()
		c.returnSession()
	case c.waitsFrom != sim.Never:
		c.noteWaitForSession(false)
		c.pool.waiting = slices.DeleteFunc(c.pool.waiting, func(other *poolClient) bool { return other == c })
	}
	c.finishNow(c.report, model.FinalKilled, diagnostics)
}

func (c *poolClient) Stop() {
	switch {
	case c.session != nil:
		c.noteWaitsOfSession(c.session.report, true)
	case c.waitsFrom != sim.Never:
		c.noteWaitForSession(true)
	}
	c.env.Observer.AppEnded(&c.report)
}
