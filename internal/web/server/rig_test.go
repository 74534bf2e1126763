package server_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/legacy"

	"yarnsim/internal/commands"
	"yarnsim/internal/commands/workbench"
	"yarnsim/internal/web/server"
)

type unwatched struct{}

func (unwatched) Progress(float64, string, ...any) {}
func (unwatched) EndProgress()                     {}
func (unwatched) Warn([]string)                    {}
func (unwatched) Note(string)                      {}

// A rig is a server of the built-in example, on a port of its own.
type rig struct {
	t                     *testing.T
	address, root, secret string // with and without the secret, each with a slash at its end
}

func newRig(t *testing.T, options server.Options) *rig {
	t.Helper()
	bench, err := workbench.Open(t.Context(), commands.Setup{Out: t.TempDir()}, 4096, unwatched{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(bench.Close)
	listener, err := server.Listen(0)
	if err != nil {
		t.Fatal(err)
	}
	s, err := server.New(bench, options)
	if err != nil {
		t.Fatal(err)
	}
	served := make(chan error)
	go func() { served <- s.Serve(t.Context(), listener) }()
	t.Cleanup(func() {
		if err := <-served; err != nil {
			t.Error(err)
		}
	})
	r := &rig{t: t, address: s.Address(listener), root: "http://" + listener.Addr().String() + "/"}
	r.secret = strings.Trim(strings.TrimPrefix(r.address, r.root), "/")
	return r
}

type reply struct {
	status int
	header http.Header
	body   string
}

// ask takes the headers as names and values in turn.
func (r *rig) ask(method, address, body string, headers ...string) reply {
	request, err := http.NewRequestWithContext(r.t.Context(), method, address, strings.NewReader(body))
	if err != nil {
		panic(err)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return reply{body: err.Error()}
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body) // a reply that is cut short does not parse
	return reply{response.StatusCode, response.Header, string(text)}
}

func (r *rig) want(got reply, status int, part string) {
	r.t.Helper()
	if got.status != status || !strings.Contains(got.body, part) {
		r.t.Errorf("got %d %.300s, want %d with %q", got.status, got.body, status, part)
	}
}

func decoded[T any](t *testing.T, got reply) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(got.body), &value); err != nil {
		t.Errorf("%v in %d %.300s", err, got.status, got.body)
	}
	return value
}

// A described is a client that holds each request and each reply to the server's own OpenAPI description.
type described struct {
	*rig
	document *openapi3.T
	router   routers.Router
	answered map[string]bool // the operations that have succeeded
}

func (r *rig) described() *described {
	document, err := openapi3.NewLoader().LoadFromData([]byte(r.ask("GET", r.address+"api/openapi.yaml", "").body))
	if err != nil {
		r.t.Fatal(err)
	}
	if err := document.Validate(r.t.Context()); err != nil {
		r.t.Fatal(err)
	}
	document.Servers = nil // so that a path is matched as it stands
	router, err := legacy.NewRouter(document)
	if err != nil {
		r.t.Fatal(err)
	}
	return &described{r, document, router, map[string]bool{}}
}

func (d *described) call(method, path, body string) reply {
	d.t.Helper()
	request := &http.Request{Method: method, URL: &url.URL{Path: "/" + path}, Header: http.Header{"Content-Type": {"application/json"}}, Body: http.NoBody}
	if body != "" {
		request.Body = io.NopCloser(strings.NewReader(body))
	}
	route, parameters, err := d.router.FindRoute(request)
	if err != nil {
		d.t.Fatalf("%s %s: %v", method, path, err)
	}
	asked := &openapi3filter.RequestValidationInput{Request: request, PathParams: parameters, Route: route}
	if err := openapi3filter.ValidateRequest(context.Background(), asked); err != nil {
		d.t.Errorf("%s %s: %v", method, path, err)
	}
	got := d.ask(method, d.address+path, body)
	answered := &openapi3filter.ResponseValidationInput{RequestValidationInput: asked, Status: got.status, Header: got.header,
		Body: io.NopCloser(bytes.NewReader([]byte(got.body))), Options: &openapi3filter.Options{IncludeResponseStatus: true}}
	if err := openapi3filter.ValidateResponse(context.Background(), answered); err != nil {
		d.t.Errorf("%s %s: %.500v", method, path, err)
	}
	if got.status < 300 {
		d.answered[route.Operation.OperationID] = true
	}
	return got
}

// do returns a job once it has ended.
func (d *described) do(order string) workbench.Job {
	d.t.Helper()
	started := d.call("POST", "api/jobs", order)
	if started.status != http.StatusAccepted {
		d.t.Fatalf("%s: %d %s", order, started.status, started.body)
	}
	job := decoded[workbench.Job](d.t, started)
	for job.State == "waiting" || job.State == "running" {
		time.Sleep(5 * time.Millisecond)
		job = decoded[workbench.Job](d.t, d.call("GET", jobPath(job), ""))
	}
	return job
}
