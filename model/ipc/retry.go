package ipc

import (
	"math"

	"yarnsim/model"
	"yarnsim/sim"
)

// A Failure is how one try of a call has gone wrong.
type Failure uint8

// The failures, with Hadoop's exceptions.
const (
	Refused    Failure = iota // nothing listens on the port: ConnectException
	Silent                    // the machine does not answer: ConnectTimeoutException
	Dropped                   // the server has closed the connection: EOFException
	Unanswered                // the server has the call, and says nothing: SocketTimeoutException
	Busy                      // the server has turned the call away: RetriableException
	SentOn                    // it has done so, and points to the other server: StandbyException
)

const (
	endless = math.MaxInt32
	// longestSpan keeps sums of pauses from overflowing.
	longestSpan = 365 * 24 * sim.Hour
)

// A RetryPolicy says how a caller goes on after a failure. It has two layers. Hadoop's ipc.Client tries a few times
// to connect, and when that fails, or the call does, the proxy around it sleeps and begins again.
type RetryPolicy struct {
	// These are ipc.Client's.
	refusals, timeouts           int64 // how many of each it takes before it fails
	connectPause, connectTimeout sim.Time
	// AnswerTimeout is how long it waits for an answer, or 0 for ever.
	AnswerTimeout sim.Time

	// These are the proxy's. One that fails over turns to the next ResourceManager, and doubles its pause.
	failsOver      bool
	most           int64
	pause, longest sim.Time
}

// Tries counts the failures of one call. The zero value is a new call.
type Tries struct {
	// Failovers is how many times the caller has turned to the next ResourceManager.
	Failovers                   int64
	retries, refusals, timeouts int64
}

// RMProxy returns the policy with which ApplicationMasters and users call the ResourceManager.
func RMProxy(settings *model.Settings) RetryPolicy {
	return readRMProxy(settings, "yarn.resourcemanager.")
}

// ServerRMProxy returns the policy with which a NodeManager calls the ResourceManager.
func ServerRMProxy(settings *model.Settings) RetryPolicy {
	return readRMProxy(settings, "yarn.nodemanager.resourcemanager.", "yarn.resourcemanager.")
}

// readRMProxy takes the first of the prefixes under which a setting is given.
func readRMProxy(settings *model.Settings, prefixes ...string) RetryPolicy {
	read := func(name string, fallback, least sim.Time) sim.Time {
		for i := len(prefixes) - 1; i >= 0; i-- {
			fallback = readSpan(settings, prefixes[i]+name, fallback, least)
		}
		return fallback
	}
	p := readClient(settings)
	p.failsOver = settings.Bool("yarn.resourcemanager.ha.enabled", false)
	p.pause = read("connect.retry-interval.ms", 30*sim.Second, 1)
	p.most = -1
	wait := read("connect.max-wait.ms", 15*sim.Minute, -1)
	if wait >= 0 && wait < p.pause {
		wait = 0
	}
	if p.failsOver {
		p.refusals = readCount(settings, "yarn.client.failover-retries", 0, 0)
		p.timeouts = readCount(settings, "yarn.client.failover-retries-on-socket-timeouts", 0, 0)
		p.longest = readSpan(settings, "yarn.client.failover-sleep-max-ms", p.pause, 1)
		p.pause = readSpan(settings, "yarn.client.failover-sleep-base-ms", p.pause, 1)
		p.most = readCount(settings, "yarn.client.failover-max-attempts", -1, -1)
	} else {
		p.refusals = readCount(settings, "ipc.client.connect.max.retries", 10, 0)
		p.timeouts = readCount(settings, "ipc.client.connect.max.retries.on.timeouts", 45, 0)
	}
	if p.most == -1 {
		p.limitTo(wait)
	}
	return p
}

// NMProxy returns the policy with which a NodeManager is called. It lets ipc.Client try only once.
func NMProxy(settings *model.Settings) RetryPolicy {
	const waitKey = "yarn.client.nodemanager-connect.max-wait-ms"
	p := readClient(settings)
	p.pause = readSpan(settings, "yarn.client.nodemanager-connect.retry-interval-ms", 10*sim.Second, 1)
	wait := readSpan(settings, waitKey, 3*sim.Minute, -1)
	if wait == 0 {
		settings.Refuse(waitKey, "must be above 0, or -1 for no limit")
	}
	p.limitTo(wait)
	return p
}

func readClient(settings *model.Settings) RetryPolicy {
	p := RetryPolicy{
		connectPause:   readSpan(settings, "ipc.client.connect.retry.interval", sim.Second, 0),
		connectTimeout: readSpan(settings, "ipc.client.connect.timeout", 20*sim.Second, 0),
		AnswerTimeout:  max(0, readSpan(settings, "ipc.client.rpc-timeout.ms", 2*sim.Minute, math.MinInt32)),
	}
	// A caller that pings looks at the time only when it is about to.
	ping := readSpan(settings, "ipc.ping.interval", sim.Minute, 0)
	if settings.Bool("ipc.client.ping", true) && ping > 0 && ping < p.AnswerTimeout {
		p.AnswerTimeout = (p.AnswerTimeout + ping - 1) / ping * ping
	}
	return p
}

// limitTo turns a time to wait into a number of retries. So the time that the tries themselves take comes on top.
func (p *RetryPolicy) limitTo(wait sim.Time) {
	p.most = endless
	if wait >= 0 {
		p.most = min(int64(wait/p.pause), endless)
	}
}

// Endless reports whether a caller never runs out of retries.
func (p *RetryPolicy) Endless() bool { return p.most == endless }

// After counts a failure. It returns the time until the next try, or until the caller gives up. For Silent that includes
// the wait for the connection. Only a policy that fails over calls random, for a number from 0 to below 1.
func (p *RetryPolicy) After(failure Failure, t *Tries, random func() float64) (wait sim.Time, again bool) {
	if failure == Silent {
		wait = p.connectTimeout
	}
	switch {
	case failure == Refused && t.refusals < p.refusals:
		t.refusals++
		return p.connectPause, true
	case failure == Silent && t.timeouts < p.timeouts:
		t.timeouts++
		return wait, true
	case t.retries >= p.most:
		return wait, false
	case !p.failsOver:
		*t = Tries{retries: t.retries + 1}
		return wait + p.pause, true
	case t.retries > t.Failovers: // RMProxy allows one retry that is no failover, and nothing after it
		return wait, false
	}
	if pause := p.failoverPause(t.retries); pause > 0 {
		wait += sim.Time(float64(pause) * (random() + 0.5))
	}
	*t = Tries{retries: t.retries + 1, Failovers: t.Failovers}
	if failure != Busy {
		t.Failovers++
	}
	return wait, true
}

// doublings is after how many the pause begins again: Java shifts a long by the count modulo 64.
const doublings = 64

// failoverPause is none at first, and then doubles up to a limit. Where the doubling overflows, Hadoop's caller may not sleep.
func (p *RetryPolicy) failoverPause(retries int64) sim.Time {
	if retries == 0 {
		return 0
	}
	return max(0, min(p.pause<<(retries%doublings), p.longest))
}

// The next two are for a caller that loses its connection and is refused from then on. Its pauses are the mean ones.

// NextTry returns the time of its first try that is no earlier than some time, both counted from the loss.
func (p *RetryPolicy) NextTry(earliest sim.Time) (at sim.Time) {
	var tries Tries
	for failure, again := Dropped, true; again && at < earliest; failure = Refused {
		var wait sim.Time
		wait, again = p.After(failure, &tries, func() float64 { return 0.5 })
		at += wait
	}
	return max(at, earliest)
}

// Patience returns the time from the loss until it gives up, or Never.
func (p *RetryPolicy) Patience() sim.Time {
	if p.Endless() {
		return sim.Never
	}
	total := float64(p.most) * float64(p.refusals) * float64(p.connectPause)
	if !p.failsOver {
		total += float64(p.most) * float64(p.pause)
	} else {
		for retries := int64(1); retries <= min(p.most-1, doublings); retries++ {
			times := (p.most-1-retries)/doublings + 1
			total += float64(times) * float64(p.failoverPause(retries))
		}
	}
	return sim.Time(min(total, float64(100*longestSpan)))
}
