package rmapi

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"yarnsim/results"
	"yarnsim/sim"
)

// An attempt is one try of an application, as far as it has come.
type attempt struct {
	app               *appView
	number            int32
	state             string
	started, finished sim.Time
	master            *container // nil until it has one
}

// attemptsOf goes by the AMs' containers: an attempt begins when the one before has lost its own.
func (s *snapshot) attemptsOf(a *appView) (attempts []attempt) {
	if a.queue == nil {
		return nil
	}
	next := attempt{app: a, number: 1, started: a.Submitted, finished: sim.Never}
	masters := upTo(a.masters, s.now, (*container).allocation)
	for i := range masters {
		t := next
		t.master, t.number = &masters[i], max(t.number, masters[i].attempt)
		t.finished = ifCome(t.master.released, s.now)
		t.state = results.Failed
		attempts = append(attempts, t)
		next.number, next.started = t.number+1, t.finished
	}
	lastHasEnded := len(masters) > 0 && next.started != sim.Never
	if len(masters) == 0 || lastHasEnded && (a.isLive() || next.started < a.Finished && a.Attempts >= int64(next.number)) {
		attempts = append(attempts, next)
	}
	last := &attempts[len(attempts)-1]
	last.state, last.finished = a.state, a.finish()
	if a.state == accepted {
		last.state = "SCHEDULED"
	}
	return attempts
}

// suffix is what the ids of attempts and containers share with their application's.
func (a *appView) suffix() string { return strings.TrimPrefix(a.id, "application") }

func (t *attempt) id() string { return fmt.Sprintf("appattempt%s_%06d", t.app.suffix(), t.number) }

func (a *appView) containerID(c *container) string {
	return fmt.Sprintf("container%s_%02d_%06d", a.suffix(), c.attempt, c.number)
}

func (s *snapshot) attemptsPage(a *appView, _ *http.Request) (*document, *remoteException) {
	return &document{name: "appAttempts", body: object{{"appAttempt", listOf(s.attemptsOf(a), s.attemptInfo)}}}, nil
}

func (s *snapshot) attemptInfo(t attempt) object {
	var containerID, address, nodeID string
	if t.master != nil {
		n := &s.nodes[t.master.node]
		containerID, address, nodeID = t.app.containerID(t.master), n.httpAddress(), n.id()
	}
	return object{
		{"id", t.number}, {"startTime", s.epochMs(t.started)}, {"finishedTime", s.epochMs(t.finished)},
		{"containerId", containerID}, {"nodeHttpAddress", address}, {"nodeId", nodeID}, {"logsLink", ""},
		{"blacklistedNodes", ""}, {"nodesBlacklistedBySystem", ""},
		{"appAttemptId", t.id()}, {"exportPorts", "null"}, {"appAttemptState", t.state},
	}
}

// ofAttempt makes a page of the attempt that the path names.
func ofAttempt(show func(*snapshot, *attempt, *http.Request) (*document, *remoteException)) page {
	return ofApp(func(s *snapshot, a *appView, request *http.Request) (*document, *remoteException) {
		id, attempts := request.PathValue("attempt"), s.attemptsOf(a)
		if !strings.HasPrefix(id, "appattempt_") {
			return nil, illegalArgument("%.200q is not the id of an attempt, which begins with appattempt_", id)
		}
		at := slices.IndexFunc(attempts, func(t attempt) bool { return t.id() == id })
		if at < 0 {
			return nil, notFound("%s has no attempt %.200q at this moment", a.id, id)
		}
		return show(s, &attempts[at], request)
	})
}

// attemptPage has other fields than the list of attempts, since Hadoop shares it with the Timeline Server.
func (s *snapshot) attemptPage(t *attempt, _ *http.Request) (*document, *remoteException) {
	info := object{
		{"appAttemptId", t.id()}, {"host", "N/A"}, {"rpcPort", -1}, {"trackingUrl", ""}, {"originalTrackingUrl", "N/A"},
		{"diagnosticsInfo", ""}, {"appAttemptState", t.state},
	}
	if t.master != nil {
		info[1].value = s.nodes[t.master.node].host()
		info = append(info, field{"amContainerId", t.app.containerID(t.master)})
	}
	return &document{"appAttempt", append(info, object{{"startedTime", s.epochMs(t.started)}, {"finishedTime", s.epochMs(t.finished)}}...), mapped}, nil
}

// heldBy returns the containers that an attempt holds. A ResourceManager forgets those that have ended.
func (s *snapshot) heldBy(t *attempt) (held []*container) {
	granted := upTo(t.app.containers, s.now, (*container).allocation)
	for i := range granted {
		if c := &granted[i]; c.attempt == t.number && !hasCome(c.released, s.now) {
			held = append(held, c)
		}
	}
	return held
}

func (s *snapshot) containersPage(t *attempt, _ *http.Request) (*document, *remoteException) {
	infos := listOf(s.heldBy(t), func(c *container) object { return s.containerInfo(t.app, c) })
	return &document{"containers", object{{"container", infos}}, mapped}, nil
}

func (s *snapshot) containerPage(t *attempt, request *http.Request) (*document, *remoteException) {
	id := request.PathValue("container")
	for _, c := range s.heldBy(t) {
		if t.app.containerID(c) == id {
			return &document{"container", s.containerInfo(t.app, c), mapped}, nil
		}
	}
	return nil, notFound("%s holds no container %.200q at this moment", t.id(), id)
}

func (s *snapshot) containerInfo(a *appView, c *container) object {
	n := &s.nodes[c.node]
	return object{
		{"containerId", a.containerID(c)}, {"allocatedMB", c.size.Memory}, {"allocatedVCores", c.size.VCores},
		{"assignedNodeId", n.id()}, {"priority", 0},
		{"startedTime", s.epochMs(c.allocated)}, {"finishedTime", 0}, {"elapsedTime", int64(s.now - c.allocated)},
		{"logUrl", ""}, {"containerExitStatus", 0}, {"containerState", "RUNNING"},
		{"nodeHttpAddress", "http://" + n.httpAddress()}, {"nodeId", n.id()},
	}
}
