package rm

import (
	"yarnsim/model"
	"yarnsim/sim"
)

// renewalRank puts renewals after the liveness monitors of their millisecond.
const renewalRank = 1 << 32

// The tokenRenewer is Hadoop's DelegationTokenRenewer. It keeps the token of each application of a secured cluster alive.
type tokenRenewer struct {
	rm      *rmContext
	isProxy bool // it may fetch new tokens in their users' names
	// lastStretch is how near to its maximum life a token's expiry must be for that.
	lastStretch sim.Time
	renewals    map[*app]*renewal
}

// A renewal is Hadoop's DelegationTokenToRenew.
type renewal struct {
	renewer     *tokenRenewer
	credentials *model.Credentials
	token       *model.DelegationToken // the application's own, until a system token has taken its place
	timer       sim.Timer
}

func (r *tokenRenewer) init(rm *rmContext, settings *model.Settings) {
	r.rm = rm
	r.isProxy = settings.Bool(model.ProxyUserKey, false)
	r.lastStretch = settings.Millis("yarn.resourcemanager.system-credentials.valid-time-remaining", 3*sim.Hour, 0)
	r.renewals = map[*app]*renewal{}
}

// admit takes the token that the user fetched on submitting. It rejects the application if that cannot be renewed, and reports whether it may start.
func (r *tokenRenewer) admit(a *app) bool {
	context := a.submission.Launch
	if context == nil || context.Credentials == nil {
		return true
	}
	c := context.Credentials
	c.Own, c.System = c.NameNode.Issue(a.scheduled.Submitted), nil
	t := &renewal{renewer: r, credentials: c}
	t.timer.Init(model.LivenessCheck, renewalRank+uint64(a.AppID()), t)
	t.timer.Background = true
	if !t.renew(c.Own) {
		a.diagnostics = "its HDFS delegation token had expired when the ResourceManager got the submission"
		a.post(onAppRejected)
		return false
	}
	r.renewals[a] = t
	return true
}

// recover begins again with the token that was submitted, since the state store has no other.
func (r *tokenRenewer) recover(a *app) {
	t := r.renewals[a]
	if t == nil {
		return
	}
	r.rm.clock.Cancel(&t.timer)
	own := t.credentials.Own
	if !t.renew(own) && own.MaxDate < r.rm.clock.Now() && r.isProxy {
		t.replace()
	}
}

func (r *tokenRenewer) remove(a *app) {
	if t := r.renewals[a]; t != nil {
		r.rm.clock.Cancel(&t.timer)
		delete(r.renewals, a)
	}
}

// renew reports whether the NameNode has agreed. The next renewal comes when nine tenths of the time that is left have passed.
func (t *renewal) renew(token *model.DelegationToken) bool {
	clock := t.renewer.rm.clock
	t.token = token
	if !t.credentials.NameNode.Renew(token, clock.Now()) {
		return false
	}
	if left := token.Expires - clock.Now(); left > 0 {
		clock.Set(&t.timer, token.Expires-left/10)
	}
	return true
}

// replace fetches a token for the nodes. The application's own is renewed no more.
func (t *renewal) replace() {
	c := t.credentials
	c.System = c.NameNode.Issue(t.renewer.rm.clock.Now())
	t.renew(c.System)
}

// Fire is Hadoop's RenewalTimerTask.
func (t *renewal) Fire() {
	switch r := t.renewer; {
	case r.rm.restarts.down:
	case r.isProxy && t.token.MaxDate-t.token.Expires < r.lastStretch:
		t.replace()
	default:
		t.renew(t.token)
	}
}
