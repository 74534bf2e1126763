// Package server is the HTTP side of yarnsim serve: the workbench's page and API, and a ResourceManager's API over its runs.
package server

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/netutil"

	"yarnsim/internal/commands"
	"yarnsim/internal/commands/workbench"
	"yarnsim/internal/hadoopconf/secret"
	"yarnsim/internal/web/page"
	"yarnsim/internal/web/rmapi"
	"yarnsim/traces/source"
)

// mostConnections is far above what browsers and scrapers keep open. Further ones wait to be accepted.
const mostConnections = 512

// Options are those of the ResourceManager's API.
type Options struct {
	// At is the moment to show, as explain's --from takes it. Without one it is the end of a run, or with a Speed its start.
	At string
	// Speed is how many times as fast as the wall clock that moment advances.
	Speed float64
	// OpenAPI lets that API answer without the secret.
	OpenAPI bool
}

// Check finds what is wrong with the options whatever the run is, so that none is made in vain.
func (o Options) Check() error {
	const anyOrigin = 1
	if _, err := source.Moment("--at", o.At, anyOrigin, 0); err != nil {
		return commands.UsageError{Cause: err}
	}
	return nil
}

// A Server answers for one workbench.
type Server struct {
	bench    *workbench.Bench
	secret   string
	openAPI  bool
	managers *managers
	routes   http.Handler
}

// Listen takes a port of the loopback interface, or any free one for 0.
func Listen(port int) (net.Listener, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return nil, fmt.Errorf("%w; choose another --port, or leave it out for any free one", err)
	}
	return netutil.LimitListener(listener, mostConnections), nil
}

// New returns a server with a new secret. Its moment starts to advance now.
func New(bench *workbench.Bench, options Options) (_ *Server, err error) {
	s := &Server{bench: bench, secret: secret.WorkbenchPrefix + rand.Text(), openAPI: options.OpenAPI}
	s.managers, err = newManagers(bench, options)
	if err != nil {
		return nil, err
	}
	html, err := page.Workbench()
	if err != nil {
		return nil, err
	}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { send(w, http.StatusOK, "text/html; charset=utf-8", html) })
	routes.Handle("/api/", s.api())
	routes.HandleFunc("/runs/{id}/", s.managers.serveRun)
	routes.HandleFunc("/", s.managers.serveFirst)
	s.routes = routes
	return s, nil
}

// Address returns where the page is. Whoever has it may use the workbench.
func (s *Server) Address(listener net.Listener) string {
	return fmt.Sprintf("http://%s/%s/", listener.Addr(), s.secret)
}

// Serve answers until the context ends.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{
		Handler:           s,
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       30 * time.Second,
		WriteTimeout:      5 * time.Minute, // which includes making the page of a very large run
		IdleTimeout:       30 * time.Second,
		MaxHeaderBytes:    32 << 10,
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

var slashes = regexp.MustCompile(`//+`)

// ServeHTTP lets through only what the guards do.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	setSafeHeaders(w.Header())
	if reason := whyForeign(r); reason != "" {
		sendError(w, http.StatusForbidden, reason)
		return
	}
	if strings.Contains(r.URL.Path, "//") { // as a path that is added to the printed address has. A redirect would lose the secret.
		r = r.Clone(r.Context())
		r.URL.Path, r.URL.RawPath = slashes.ReplaceAllString(r.URL.Path, "/"), ""
	}
	switch prefix := s.secretPrefix(r); {
	case prefix != "" && r.URL.Path == prefix: // the page's own addresses are relative to the slash
		http.Redirect(w, r, prefix+"/", http.StatusTemporaryRedirect)
	case prefix != "":
		http.StripPrefix(prefix, s.routes).ServeHTTP(w, r)
	case s.isAuthorized(r):
		s.routes.ServeHTTP(w, r)
	case s.openAPI && rmapi.Serves(r.URL.Path):
		s.managers.serveFirst(w, r)
	default:
		w.Header().Set("WWW-Authenticate", `Bearer realm="yarnsim"`)
		sendError(w, http.StatusUnauthorized, "this needs the secret; use the whole address that yarnsim serve has printed, which is new at each start")
	}
}
