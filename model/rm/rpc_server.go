package rm

import (
	"strings"

	"yarnsim/model"
	"yarnsim/model/ipc"
	"yarnsim/sim"
)

// A server is Hadoop's ipc.Server. Readers take calls off the connections and put them into the call queue, and
// handlers take them from there. A call takes effect when its handler is done.
type server struct {
	load    *load
	part    model.ManagerPart
	rules   *ipc.QueueRules
	queue   *ipc.CallQueue[serverCall]
	readers []reader
	blocked []*reader // those that wait for room in the queue, the first to do so first
	unread  int       // calls that the readers have yet to put into the queue
	read    int64

	cost     micros
	freeAt   []micros // of each handler; they take turns, as all calls take equally long
	next     int
	handling []serverCall // in the order in which they end
	served   int64
	timer    sim.Timer
}

// A serverCall is a call on its way through a server.
type serverCall struct {
	*call
	user       string // only if the queue goes by it
	level      int
	queuedAt   sim.Time
	done       sim.Time // when its handler is
	overflowed bool
}

// serverSettings name each server's handlers and address under yarn.resourcemanager, with their defaults.
var serverSettings = [servers]struct {
	threadsKey string
	threads    int64
	addressKey string
	port       string
}{
	model.TrackerServer: {"resource-tracker.client.thread-count", 50, "resource-tracker.address", "8031"},
	model.MasterServer:  {"scheduler.client.thread-count", 50, "scheduler.address", "8030"},
	model.ClientServer:  {"client.thread-count", 50, "address", "8032"},
	model.AdminServer:   {"admin.client.thread-count", 1, "admin.address", "8033"},
}

// readServer returns how many handlers a server has, and the rules of its queue, which go by its port.
func readServer(settings *model.Settings, part model.ManagerPart, cost micros) (int, *ipc.QueueRules) {
	const prefix = "yarn.resourcemanager."
	own := &serverSettings[part]
	address := settings.String(prefix+own.addressKey, "")
	if ids := settings.List(managersKey); len(ids) > 0 && settings.Bool(haKey, false) {
		address = settings.String(prefix+own.addressKey+"."+ids[0], address)
	}
	port := own.port
	if colon := strings.LastIndexByte(address, ':'); colon >= 0 {
		port = address[colon+1:]
	}
	handlers := settings.Threads(prefix+own.threadsKey, own.threads)
	return handlers, ipc.ReadQueueRules(settings, port, handlers, int64(cost))
}

func (s *server) init(l *load, part model.ManagerPart, settings *model.Settings) {
	s.load, s.part, s.cost = l, part, l.costOf(part)
	handlers, rules := readServer(settings, part, s.cost)
	s.freeAt, s.rules = make([]micros, handlers), rules
	initBackground(&s.timer, model.ManagerStep, handlerRank+uint64(part), s)
	s.readers = make([]reader, settings.Threads("ipc.server.read.threadpool.size", 1))
	for i := range s.readers {
		r := &s.readers[i]
		r.server = s
		initBackground(&r.timer, model.ManagerStep, readerRank+uint64(part), r)
	}
	s.start()
}

// start gives the server an empty queue, which knows nothing of earlier calls.
func (s *server) start() { s.queue = ipc.NewCallQueue[serverCall](s.rules, s.load.rm.clock.Now()) }

// receive hands a call to the reader that has its caller's connection.
func (s *server) receive(c *call) {
	s.load.changed()
	s.readers[int(uint32(c.caller))%len(s.readers)].receive(serverCall{call: c})
}

// userOf returns the name under which a caller has authenticated. An ApplicationMaster's is that of its attempt.
func (s *server) userOf(c *call) string {
	var a *app
	if c.caller >= 0 && (s.part == model.MasterServer || s.part == model.ClientServer) {
		a = s.load.rm.apps.get(model.AppID(c.caller))
	}
	switch {
	case a == nil:
		return "yarn"
	case s.part == model.MasterServer && a.attempt != nil:
		return a.attempt.String()
	default:
		return a.submission.User
	}
}

// put reports whether the reader is rid of the call.
func (s *server) put(c *serverCall) bool {
	now := s.load.rm.clock.Now()
	if s.queue.KnowsCallers() {
		c.user = s.userOf(c.call)
		c.level = s.queue.Level(c.user, now)
	}
	c.queuedAt = now
	admission := s.queue.Put(*c, c.level, now)
	if admission == ipc.Queued {
		s.fillHandlers()
		return true
	}
	s.noteOverflow(c)
	if admission == ipc.TurnedAway {
		c.fail(s.queue.Refusal())
	}
	return admission == ipc.TurnedAway
}

func (s *server) noteOverflow(c *serverCall) {
	if !c.overflowed {
		c.overflowed = true
		s.load.report.Overflows++
	}
}

func (s *server) fillHandlers() {
	for len(s.handling) < len(s.freeAt) && s.queue.Len() > 0 {
		c := s.queue.Take()
		done := max(s.freeAt[s.next], s.load.now()) + s.cost
		s.freeAt[s.next] = done
		s.next = (s.next + 1) % len(s.freeAt)
		c.done = done.floor()
		s.handling = append(s.handling, c)
	}
	if clock := s.load.rm.clock; len(s.handling) > 0 && !s.timer.IsSet() {
		clock.Set(&s.timer, max(s.handling[0].done, clock.Now()))
	}
}

// Fire ends the oldest call.
func (s *server) Fire() {
	c, now := takeFirst(&s.handling), s.load.rm.clock.Now()
	s.served++
	s.load.changed()
	s.queue.Served(c.user, c.level, now-c.queuedAt, now)
	s.fillHandlers()
	if len(s.blocked) > 0 && s.blocked[0].resume() {
		takeFirst(&s.blocked).goOn()
	}
	if c.Waiting() {
		c.serve()
	}
}

// crash leaves every caller with a connection to a ResourceManager that is gone.
func (s *server) crash() {
	clock, calls := s.load.rm.clock, s.handling
	clock.Cancel(&s.timer)
	for s.queue.Len() > 0 {
		calls = append(calls, s.queue.Take())
	}
	for i := range s.readers {
		r := &s.readers[i]
		clock.Cancel(&r.timer)
		calls = append(calls, r.calls...)
		r.calls, r.freeAt, r.blocked = nil, 0, false
	}
	clear(s.freeAt)
	s.handling, s.blocked, s.unread = nil, nil, 0
	for _, c := range calls {
		c.connected = true
		c.Fire()
	}
}

// A reader has its share of a server's connections, and reads one call at a time. While it waits for room in the
// queue it reads nothing, whatever the priority of the calls behind.
type reader struct {
	server  *server
	calls   []serverCall // the first is being read, or waits for room
	blocked bool
	freeAt  micros
	timer   sim.Timer
}

func (r *reader) receive(c serverCall) {
	if r.blocked {
		r.server.noteOverflow(&c)
	}
	r.calls = append(r.calls, c)
	r.server.unread++
	if len(r.calls) == 1 {
		r.readCalls()
	}
}

// readCalls goes on until reading takes time, or the reader is blocked.
func (r *reader) readCalls() {
	l := r.server.load
	for len(r.calls) > 0 && !r.blocked {
		r.freeAt = max(r.freeAt, l.now()) + l.read
		if due := r.freeAt.floor(); due > l.rm.clock.Now() {
			l.rm.clock.Set(&r.timer, due)
			return
		}
		r.putFirst()
	}
}

// Fire ends the reading of a call.
func (r *reader) Fire() {
	r.server.load.changed()
	r.putFirst()
	r.readCalls()
}

func (r *reader) putFirst() {
	s := r.server
	s.read++
	if s.put(&r.calls[0]) {
		r.dropFirst()
		return
	}
	r.blocked = true
	s.blocked = append(s.blocked, r)
}

func (r *reader) dropFirst() {
	takeFirst(&r.calls)
	r.server.unread--
}

// resume reports whether the queue has now taken the call with which the reader waits.
func (r *reader) resume() bool {
	r.calls[0].queuedAt = r.server.load.rm.clock.Now()
	return r.server.queue.Resume(r.calls[0])
}

// goOn follows a resume that has succeeded.
func (r *reader) goOn() {
	r.blocked = false
	r.dropFirst()
	r.server.fillHandlers()
	r.readCalls()
}
