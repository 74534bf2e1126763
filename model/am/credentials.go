package am

import (
	"slices"
	"strings"

	"yarnsim/internal/hadoopconf/sparkconf"
	"yarnsim/internal/text/human"
	"yarnsim/model"
	"yarnsim/sim"
	"yarnsim/traces"
)

// This file is an application's side of its delegation token.

// A tokenIssuer gives the applications of a secured cluster their credentials. It is nil on any other.
type tokenIssuer struct {
	nameNode model.NameNode
	assumed  []string // the applications whose record shows that they must have had a keytab
}

func newTokenIssuer(site *model.Settings) *tokenIssuer {
	if !strings.EqualFold(site.String(model.AuthenticationKey, ""), "kerberos") {
		return nil
	}
	const day = 24 * sim.Hour
	return &tokenIssuer{nameNode: model.NameNode{
		RenewInterval: site.Millis(model.TokenRenewalKey, day, sim.Second),
		MaxLifetime:   site.Millis(model.TokenLifetimeKey, 7*day, sim.Second),
	}}
}

var accessByName = map[string]model.HDFSAccess{"token": model.ByToken, "keytab": model.ByKeytab, "none": model.NoAccess}

// credentialsOf checks what the application says of its access even where that does not matter.
func (i *tokenIssuer) credentialsOf(app *traces.App, settings *model.Settings) *model.Credentials {
	name := settings.String(traces.HDFSAccessKey, "")
	access, stated := accessByName[strings.ToLower(name)]
	if !stated && name != "" {
		settings.Refuse(traces.HDFSAccessKey, "must be token, keytab or none, not %.80q", name)
	}
	switch {
	case i == nil:
		return nil
	case stated:
	case hasKeytab(app, settings):
		access = model.ByKeytab
	case i.hasOutlivedToken(app):
		access = model.ByKeytab
		i.assumed = append(i.assumed, app.ID)
	}
	return &model.Credentials{NameNode: i.nameNode, Access: access}
}

// hasKeytab is true of YARN's services and of HiveServer2, since neither starts on a secured cluster without one.
// An unmanaged ApplicationMaster runs under its user's own login.
func hasKeytab(app *traces.App, settings *model.Settings) bool {
	namesOne := slices.ContainsFunc(sparkconf.KeytabKeys, func(key string) bool { return settings.String(key, "") != "" })
	return app.Type == traces.Service || app.PooledSession || app.UnmanagedAM || app.Type == traces.Spark && namesOne
}

// hasOutlivedToken goes by its longest task if it had not ended when it was recorded.
func (i *tokenIssuer) hasOutlivedToken(app *traces.App) bool {
	if r := app.Recorded; r != nil && r.FinishMs != nil {
		return sim.Time(*r.FinishMs-app.SubmitMs) > i.nameNode.MaxLifetime
	}
	return app.Recorded.StillRunning() && sim.Time(longestTask(app)) > i.nameNode.MaxLifetime
}

func longestTask(app *traces.App) (ms int64) {
	for i := range app.Tasks {
		ms = max(ms, app.Tasks[i].DurationMs)
	}
	return ms
}

func (i *tokenIssuer) warnOfAssumptions(site *model.Settings) {
	if i != nil && len(i.assumed) > 0 {
		site.Warn(traces.HDFSAccessKey, "is taken to be keytab for %s, such as %.80q, that the trace shows to have run for longer than a token's %s",
			human.Plural(len(i.assumed), "application"), i.assumed[0], human.Duration(i.nameNode.MaxLifetime))
	}
}

// logIn reports whether the process can reach HDFS as it starts.
func (p *process) logIn() bool {
	switch c := p.context.Credentials; {
	case c == nil:
	case c.Access == model.ByKeytab:
		p.loggedIn = true
		c.Logins++
	case c.Access == model.ByToken:
		p.master.InitTimer(&p.expiry, tokenDue{p})
		p.expiry.Background = true // or no run on a secured cluster would be called stuck
		return p.watchToken()
	}
	return true
}

func (p *process) logOut() {
	p.master.Env.Clock.Cancel(&p.expiry)
	if p.loggedIn {
		p.context.Credentials.Logins--
	}
}

// watchToken reports whether the token is valid, and looks again when it would no longer be without a renewal.
func (p *process) watchToken() bool {
	token := p.context.Credentials.Own
	if !token.IsValid(p.master.Now()) {
		return false
	}
	p.master.Env.Clock.Set(&p.expiry, token.Expires+1)
	return true
}

// tokenDue stands for the program's first call to the NameNode after an expiry.
type tokenDue struct{ process *process }

func (e tokenDue) Fire() {
	if p := e.process; p.master.unregisterAt == sim.EndOfTime && !p.watchToken() {
		p.fail(model.FaultDelegationToken)
	}
}

// giveUpWithoutToken ends an application whose nodes can no longer download its files. Every further try would fail alike.
func (p *process) giveUpWithoutToken(completed []model.ContainerStatus) {
	for _, status := range completed {
		if c := status.Container; status.Exit == model.ExitInvalid && c.Fault == model.FaultDelegationToken {
			p.master.GiveUp(model.FinalFailed, "a container could not start"+p.context.Note(c))
			return
		}
	}
}
