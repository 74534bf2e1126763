package forecast

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"yarnsim/internal/text/human"
	"yarnsim/traces"
	"yarnsim/traces/formats/rest"
	"yarnsim/traces/rmreport"
)

// mostLiveApps is the most that a forecast takes. A ResourceManager admits 10,000 by default.
const mostLiveApps = 50_000

// A Present is a cluster at one moment, as its ResourceManager told of it.
type Present struct {
	// NowMs is the moment, in epoch milliseconds by the ResourceManager's clock.
	NowMs    int64
	Warnings []string

	live  []*liveApp       // in the order of their submission
	ended *traces.Workload // what the ResourceManager still remembers
	used  map[string]nodeUse
}

// A liveApp has been submitted and has not ended.
type liveApp struct {
	*rmreport.Report
	now rmreport.Sample
	// app has what a trace knows of its submission, in epoch times.
	app traces.App
	// mayAskForMore says that the reply leaves requests out, so that having none says nothing.
	mayAskForMore bool
	label         string // the partition of its tasks
}

type nodeUse struct{ memoryMB, vcores int64 }

func (a *liveApp) hasStarted() bool {
	return a.now.Containers > 0 || a.Unmanaged && a.State == "RUNNING"
}

// startedMs is when its AM was launched. An older release says only when it was submitted.
func (a *liveApp) startedMs() int64 {
	if start := a.app.Recorded.StartMs; start != nil {
		return *start
	}
	return a.StartedMs
}

// ranMs is how long its AM has run.
func (a *liveApp) ranMs() float64 { return float64(max(0, a.now.AtMs-a.startedMs())) }

// ReadPresent reads a reply of /ws/v1/cluster/apps, and one of nodes if that is not nil. The name is for messages.
// momentMs is when they were made, or 0 to go by the times inside.
func ReadPresent(name string, apps, nodes []byte, momentMs int64) (*Present, error) {
	p := &Present{NowMs: momentMs}
	reports, err := p.latestReports(apps)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	var ended []traces.App
	for _, report := range reports {
		p.NowMs = max(p.NowMs, report.LatestMs())
		if report.Ended() {
			if app := report.Part().App; app.Check() == nil { // else it is only no use as history
				ended = append(ended, app)
			}
		} else {
			part := report.Part()
			p.live = append(p.live, &liveApp{Report: report, now: report.Sample(), app: part.App, label: part.Label})
		}
	}
	if len(p.live) > mostLiveApps {
		return nil, fmt.Errorf("%s has %s that have not ended, and the limit is %s", name, human.Plural(len(p.live), "application"), human.Count(mostLiveApps))
	}
	if p.ended, err = traces.New(ended); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	p.noteHiddenRequests()
	p.allowForRestart()
	p.readUse(nodes)
	return p, nil
}

// noteHiddenRequests tells a reply of an old release, or one with deSelects, by an application that waits without asking.
func (p *Present) noteHiddenRequests() {
	asks := func(a *liveApp) bool { return a.now.Pending > 0 }
	waits := func(a *liveApp) bool { return a.State == "ACCEPTED" && !a.hasStarted() }
	if slices.ContainsFunc(p.live, asks) || !slices.ContainsFunc(p.live, waits) {
		return
	}
	p.Warnings = append(p.Warnings, "the list of applications has no resourceRequests, so what the running ones ask for is known only from their earlier runs")
	for _, a := range p.live {
		a.mayAskForMore = true
	}
}

// allowForRestart raises the memory-seconds of the applications that have outlived a ResourceManager, as if each had
// held the same before as since. Both what it holds now and its total over the time since are too high a measure of that.
func (p *Present) allowForRestart() {
	var count int
	for _, a := range p.live {
		if a.RestartMs() == 0 {
			continue
		}
		meanMB := min(float64(a.now.HeldMB), 1000*float64(a.now.MemorySeconds)/float64(a.now.AtMs-a.RestartMs()))
		a.now.MemorySeconds = max(a.now.MemorySeconds, int64(meanMB*a.ranMs()/1000))
		count++
	}
	if count > 0 {
		p.Warnings = append(p.Warnings, fmt.Sprintf("a restart or failover of the ResourceManager has forgotten the earlier containers of %s, "+
			"so their work until then is estimated", human.Plural(count, "running application")))
	}
}

// IsIdle reports whether no application is live. Nothing in the list then tells when it was made.
func (p *Present) IsIdle() bool { return len(p.live) == 0 }

// heldMB is what the live applications hold.
func (p *Present) heldMB() (sum int64) {
	for _, a := range p.live {
		sum += a.now.HeldMB
	}
	return sum
}

// latestReports returns one for each application, in the order of their submission.
func (p *Present) latestReports(apps []byte) (reports []*rmreport.Report, err error) {
	at, hidden := map[string]int{}, 0
	err = rest.Decode(bytes.NewReader(apps), func(report *rmreport.Report) error {
		wrong := report.Check()
		i, seen := at[report.ID]
		switch {
		case report.ID == "" || report.StartedMs < 0:
			return fmt.Errorf("application %d of the list lacks id or startedTime; save the reply as the ResourceManager sends it", len(reports)+1)
		case report.StartedMs == 0:
			hidden++
		case wrong != nil && report.FinishedMs == 0:
			return fmt.Errorf("%.80s: %w", report.ID, wrong)
		case wrong != nil: // it is over, and only no use as history
		case seen:
			reports[i] = rmreport.Later(reports[i], report)
		default:
			at[report.ID], reports = len(reports), append(reports, report)
		}
		return nil
	})
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the reply breaks off; save it again")
	}
	if err == nil && hidden > 0 {
		err = fmt.Errorf("the times of %s are 0, as for a user who may not view them, so what they hold is unknown; "+
			"ask as a YARN administrator (yarn.admin.acl)", human.Plural(hidden, "application"))
	}
	slices.SortFunc(reports, func(a, b *rmreport.Report) int {
		return cmp.Or(cmp.Compare(a.StartedMs, b.StartedMs), cmp.Compare(a.ID, b.ID))
	})
	return reports, err
}

// readUse notes how full each node is, under its id and its host's name.
func (p *Present) readUse(nodes []byte) {
	var reply struct {
		Nodes struct {
			Node []struct {
				ID, NodeHostName               string
				UsedMemoryMB, UsedVirtualCores int64
			}
		}
	}
	_ = json.Unmarshal(nodes, &reply) // what is wrong with it shows when it is read as the cluster
	p.used = map[string]nodeUse{}
	var usedMB int64
	for _, node := range reply.Nodes.Node {
		p.used[node.ID] = nodeUse{node.UsedMemoryMB, node.UsedVirtualCores}
		p.used[node.NodeHostName] = p.used[node.ID]
		usedMB += node.UsedMemoryMB
	}
	heldMB := p.heldMB()
	// The two pages are not of quite the same moment, and the AM of a job that has just ended is still there.
	const slackMB = 8192
	if usedMB > heldMB+heldMB/5+slackMB {
		p.Warnings = append(p.Warnings, fmt.Sprintf("the nodes have %s in use, and the listed applications hold only %s, so the forecast is too early; "+
			"save both pages at one time, as a YARN administrator and without a filter", human.Memory(usedMB), human.Memory(heldMB)))
	}
}
