package rm

import (
	"strconv"
	"strings"

	"yarnsim/model"
	"yarnsim/sim"
)

// A pool is the handlers of one RPC server and their call queue: Hadoop's ipc.Server.
// A call takes effect when its handler is done.
type pool struct {
	load      *load
	freeAt    []micros // of each handler; they take turns, as all calls take equally long
	next      int
	calls     []timedCall // with a handler, then in the queue, then waiting for room in it
	served    int64
	queueSize int
	backsOff  bool // a full queue turns a call away
	timer     sim.Timer
}

type timedCall struct {
	*call
	done sim.Time
}

func (p *pool) init(l *load, server model.ManagerPart, settings *model.Settings, threadsKey, addressKey string, usualPort int) {
	const prefix = "yarn.resourcemanager."
	count := func(key string, fallback int64) int {
		n := settings.Int(key, fallback)
		if n < 1 || n > 10_000 {
			settings.Refuse(key, "must be from 1 to 10000, not %d", n)
			return 1
		}
		return int(n)
	}
	port := strconv.Itoa(usualPort)
	if address := settings.String(prefix+addressKey, ""); strings.Contains(address, ":") {
		port = address[strings.LastIndexByte(address, ':')+1:]
	}
	p.load = l
	p.freeAt = make([]micros, count(prefix+threadsKey, 50))
	p.queueSize = len(p.freeAt) * count("ipc.server.handler.queue.size", 100)
	p.backsOff = settings.Bool("ipc."+port+".backoff.enable", false) || settings.Bool("ipc.backoff.enable", false)
	initBackground(&p.timer, model.ManagerStep, poolRank+uint64(server), p)
}

func (p *pool) queued() int { return min(max(0, len(p.calls)-len(p.freeAt)), p.queueSize) }

func (p *pool) take(c *call) {
	l := p.load
	l.changed()
	if p.queued() == p.queueSize {
		l.report.Overflows++
		if p.backsOff {
			c.retry()
			return
		}
	}
	done := max(p.freeAt[p.next], l.now()) + l.call
	p.freeAt[p.next] = done
	p.next = (p.next + 1) % len(p.freeAt)
	p.calls = append(p.calls, timedCall{c, done.floor()})
	if !p.timer.IsSet() {
		l.rm.clock.Set(&p.timer, p.calls[0].done)
	}
}

// Fire ends the oldest call.
func (p *pool) Fire() {
	c := takeFirst(&p.calls)
	if len(p.calls) > 0 {
		p.load.rm.clock.Set(&p.timer, p.calls[0].done)
	}
	p.served++
	p.load.changed()
	if c.Waiting() {
		c.serve()
	}
}

func (p *pool) crash() {
	rm, calls := p.load.rm, p.calls
	rm.clock.Cancel(&p.timer)
	clear(p.freeAt)
	p.calls = nil
	for _, c := range calls {
		c.Fire()
	}
}
