package server

import (
	"context"
	"net/http"
	"sync"
	"time"

	"yarnsim/internal/commands"
	"yarnsim/internal/commands/workbench"
	"yarnsim/internal/text/human"
	"yarnsim/internal/web/rmapi"
	"yarnsim/results"
	"yarnsim/sim"
	"yarnsim/traces/source"
)

// managers answers as the ResourceManager of any run would, at one moment that all runs share.
type managers struct {
	bench   *workbench.Bench
	firstID int
	inTurn  func(http.HandlerFunc) http.HandlerFunc

	from  sim.Time
	speed float64
	since time.Time

	// A run is read when it is first asked for. Only the first and the latest other one stay in memory.
	first, other openRun
}

type openRun struct {
	mutex   sync.Mutex
	dir     string
	handler http.Handler
}

func newManagers(bench *workbench.Bench, options Options) (*managers, error) {
	id, summary, err := bench.First()
	if err != nil {
		return nil, err
	}
	m := &managers{bench: bench, firstID: id, inTurn: inTurns(4), speed: options.Speed, since: time.Now()}
	m.from, err = startOf(options, summary)
	return m, err
}

func startOf(options Options, summary *results.Summary) (sim.Time, error) {
	if options.At == "" && options.Speed == 0 {
		return human.MaxTime, nil // which is past the end of any run
	}
	at, err := source.Moment("--at", options.At, summary.OriginMs, 0)
	switch {
	case err != nil:
		return 0, commands.UsageError{Cause: err}
	case at < 0:
		return 0, commands.Usagef("--at is %s before the start of the run", human.Duration(-at))
	}
	return sim.Time(at), nil
}

func (m *managers) now() sim.Time {
	played := m.speed * float64(time.Since(m.since).Milliseconds())
	return m.from + sim.Time(min(played, human.MaxTime))
}

func (m *managers) serveFirst(w http.ResponseWriter, r *http.Request) {
	if err := m.serve(w, r, m.firstID); err != nil {
		sendRefusal(w, err)
	}
}

func (m *managers) serveRun(w http.ResponseWriter, r *http.Request) {
	ofJob(func(w http.ResponseWriter, r *http.Request, id int) (err error) {
		http.StripPrefix("/runs/"+r.PathValue("id"), http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			err = m.serve(w, r, id)
		})).ServeHTTP(w, r)
		return err
	})(w, r)
}

func (m *managers) serve(w http.ResponseWriter, r *http.Request, id int) error {
	if !rmapi.Serves(r.URL.Path) {
		return workbench.Refusal{Kind: workbench.ErrNotFound, Message: "there is no such page; the ResourceManager's API begins at ws/v1/cluster"}
	}
	dir, err := m.bench.ResultOf(id)
	if err != nil {
		return err
	}
	run := &m.other
	if id == m.firstID {
		run = &m.first
	}
	m.inTurn(func(w http.ResponseWriter, r *http.Request) {
		var handler http.Handler
		handler, err = m.open(r.Context(), run, dir)
		if err == nil {
			handler.ServeHTTP(w, r)
		}
	})(w, r)
	return err
}

// open goes on reading when its client gives up, so that a large run is there for the next try.
func (m *managers) open(ctx context.Context, open *openRun, dir string) (http.Handler, error) {
	open.mutex.Lock()
	defer open.mutex.Unlock()
	if open.dir == dir {
		return open.handler, nil
	}
	open.dir, open.handler = "", nil
	run, err := rmapi.Open(context.WithoutCancel(ctx), dir)
	if err != nil {
		return nil, err
	}
	open.dir, open.handler = dir, run.Handler(m.now)
	return open.handler, nil
}
