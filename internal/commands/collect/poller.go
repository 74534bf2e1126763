package collect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"yarnsim/internal/commands/livecluster"
	"yarnsim/internal/hadoopconf/versionsign"
	"yarnsim/internal/text/human"
	"yarnsim/traces/formats/collected"
)

// The nodes and the settings are long pages that seldom change, so they are not part of every poll.
const (
	nodesEvery    = time.Minute
	settingsEvery = 5 * time.Minute
)

// lastingFailure is how long a page of the settings may fail before they are stored without it.
const lastingFailure = 6 * time.Hour

// errOtherCluster ends a collector, where any other failure to poll may pass.
var errOtherCluster = errors.New("so the folder is left as it is; name a new one, and import both if they are of one cluster")

// A poller makes one poll after another.
type poller struct {
	client *livecluster.Client
	now    func() time.Time
	warn   func(format string, args ...any)
	// last is the poll before, with its nodes and settings. It is the zero value before the first.
	last  collected.Poll
	known known
}

// resumeFrom goes on from a stored poll.
func (p *poller) resumeFrom(last *collected.Poll) error {
	reports, err := last.Reports()
	p.last, p.known = *last, knownOf(reports, last.Header)
	return err
}

// poll returns one with the nodes and settings, changed or not. After an error the next call covers its time too.
func (p *poller) poll(ctx context.Context) (*collected.Poll, error) {
	poll, live, ended, err := p.listApps(ctx)
	if err == nil && poll.Gap != nil {
		// A gap is believed only of lists that were made after the ResourceManager had started.
		if err = p.client.RequireRecovered(ctx); err == nil {
			poll, live, ended, err = p.listApps(ctx)
		}
	}
	if err != nil {
		return nil, err
	}
	if err := p.checkCluster(poll, live, ended); err != nil {
		return nil, err
	}
	reports := slices.Clone(live.reports)
	for _, report := range ended.reports {
		if p.known.isNews(report) {
			reports = append(reports, report)
		}
	}
	poll.Apps, err = collected.AppList(reports)
	if err != nil {
		return nil, err
	}
	p.readCluster(ctx, poll)
	p.warnOfLosses(poll)
	p.last, p.known = *poll, knownOf(slices.Concat(live.reports, ended.reports), poll.Header)
	return poll, nil
}

// listApps returns the two lists, and a poll with what they say of the whole.
func (p *poller) listApps(ctx context.Context) (poll *collected.Poll, live, ended listing, err error) {
	live, err = list(ctx, p.client, livecluster.AppsQuery{States: livecluster.LiveStates})
	if err != nil {
		return nil, live, ended, err
	}
	poll = p.begin(live)
	ended, err = p.known.listEnded(ctx, p.client, live)
	poll.Hidden, poll.LastEnded = live.hidden+ended.hidden, ended.lastToEnd()
	poll.Gap = p.known.gap(live, ended, poll.AtMs)
	return poll, live, ended, err
}

// begin returns a poll with its time, and with all else as it was.
func (p *poller) begin(live listing) *collected.Poll {
	poll := new(p.last)
	nowMs := p.now().UnixMilli()
	if momentMs := live.momentMs(); momentMs > 0 {
		poll.AheadMs = momentMs - nowMs
	}
	poll.FormatVersion, poll.PreviousMs, poll.AtMs = collected.FormatVersion, p.last.AtMs, nowMs+poll.AheadMs
	return poll
}

// checkCluster notes the client's addresses in the poll, unless they and the applications are all strange to the folder.
func (p *poller) checkCluster(poll *collected.Poll, live, ended listing) error {
	addresses := p.client.Addresses()
	isKnown := func(address string) bool { return slices.Contains(p.last.Managers, address) }
	if !slices.ContainsFunc(addresses, isKnown) && !p.known.isAmong(live, ended) {
		return fmt.Errorf("the folder was collected from %s, and %s knows none of its latest applications, %w",
			human.List(p.last.Managers), p.client.Name(""), errOtherCluster)
	}
	poll.Managers = slices.Compact(slices.Sorted(slices.Values(slices.Concat(p.last.Managers, addresses))))
	return nil
}

// isDue allows for a timer, or cron, that comes a little early.
func isDue(nowMs, lastMs int64, every time.Duration) bool {
	const earlyMs = 5000
	return nowMs < lastMs || nowMs-lastMs >= every.Milliseconds()-earlyMs
}

// readCluster renews the nodes and settings that are due. Those that cannot be read stay as they were.
func (p *poller) readCluster(ctx context.Context, poll *collected.Poll) {
	if isDue(poll.AtMs, poll.SettingsReadMs, settingsEvery) {
		if snapshot, err := p.client.Cluster(ctx); err == nil {
			p.takeSettings(poll, snapshot)
			takeNodes(poll, snapshot.Files()["nodes.json"])
		}
	} else if isDue(poll.AtMs, poll.NodesReadMs, nodesEvery) {
		reply, _ := p.client.Get(ctx, livecluster.NodesPage, nil) // a failure that lasts is among the warnings of the settings
		takeNodes(poll, reply)
	}
}

func takeNodes(poll *collected.Poll, reply []byte) {
	poll.NodesReadMs = poll.AtMs
	// A ResourceManager that has just taken over lists no nodes until they have registered.
	if nodes, err := collected.ParseNodes(reply); err == nil && len(nodes.Node) > 0 {
		poll.Nodes = nodes
	}
}

func (p *poller) takeSettings(poll *collected.Poll, snapshot *livecluster.Snapshot) {
	poll.SettingsReadMs = poll.AtMs
	for _, reply := range snapshot.Replies {
		version, _ := versionsign.InInfo(reply.Body)
		poll.HadoopVersion = cmp.Or(version, poll.HadoopVersion)
	}
	settings := &collected.Settings{Files: map[string]string{}, Lacks: len(snapshot.Warnings)}
	for path, text := range snapshot.Files() {
		if name, isSetting := strings.CutPrefix(path, "conf/"); isSetting {
			settings.Files[name] = string(text)
		}
	}
	isWorse := poll.Settings != nil && (settings.Lacks > poll.Settings.Lacks || len(settings.Files) < len(poll.Settings.Files))
	isNewlyWorse := isWorse && poll.WorseSinceMs == 0
	if p.last.AtMs == 0 || isNewlyWorse {
		for _, warning := range snapshot.Warnings {
			p.warn("%s", warning)
		}
	}
	if isNewlyWorse {
		poll.WorseSinceMs = poll.AtMs
	}
	isPassing := isWorse && !isDue(poll.AtMs, poll.WorseSinceMs, lastingFailure)
	if len(settings.Files) > 0 && !isPassing {
		poll.Settings, poll.WorseSinceMs = settings, 0
	}
}

func (p *poller) warnOfLosses(poll *collected.Poll) {
	if poll.Gap != nil {
		p.warn("%v", poll.Gap)
	}
	if poll.Hidden > 0 && p.last.Hidden == 0 {
		p.warn("this user may not view %s; collect as a YARN administrator (yarn.admin.acl)", human.Plural(poll.Hidden, "application"))
	}
}
