// Package clustertest has stand-ins for a secured cluster, all on loopback: ResourceManagers, a KDC and Knox.
package clustertest

import (
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Serve returns the address of a server that fails the test on anything but GET.
func Serve(t *testing.T, handler http.Handler) string {
	server := unstarted(t, handler)
	server.Start()
	return server.URL
}

// ServeTLS is Serve with a certificate that only the returned file vouches for.
func ServeTLS(t *testing.T, handler http.Handler) (address, caFile string) {
	server := unstarted(t, handler)
	server.StartTLS()
	caFile = filepath.Join(t.TempDir(), "ca.pem")
	must(t, os.WriteFile(caFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}), 0o600))
	return server.URL, caFile
}

func unstarted(t *testing.T, handler http.Handler) *httptest.Server {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			t.Errorf("%s %s", r.Method, r.URL)
		}
		handler.ServeHTTP(w, r)
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0) // of handshakes that a test means to fail
	t.Cleanup(server.Close)
	return server
}

// An App has run for a minute and ended.
type App struct {
	Number    int
	StartedMs int64
	Hidden    bool // from the user, by an ACL
}

// Apps returns some that start in threes, a second apart.
func Apps(n int) (apps []App) {
	for i := range n {
		apps = append(apps, App{Number: i + 1, StartedMs: 1_700_000_000_000 + int64(i/3)*1000})
	}
	return apps
}

// ID returns the application's.
func (a App) ID() string { return fmt.Sprintf("application_1700000000000_%04d", a.Number) }

// A Manager answers as a ResourceManager does.
type Manager struct {
	Apps []App
	// ID is the cluster's.
	ID int64
	// Standby makes it redirect to Peer, or say that none is active if that is "".
	Standby atomic.Bool
	Peer    string
	// Longest is the length of the longest list that it has sent.
	Longest atomic.Int64
}

var pages = map[string]string{
	"/ws/v1/cluster/nodes": `{"nodes":{"node":[{"id":"w1:8041","nodeHostName":"w1","rack":"/r","state":"RUNNING",` +
		`"availMemoryMB":65536,"availableVirtualCores":16}]}}`,
	"/ws/v1/cluster/scheduler": `{"scheduler":{"schedulerInfo":{"type":"capacityScheduler","queues":{"queue":[` +
		`{"queueName":"etl","capacity":100,"maxCapacity":100,"nodeLabels":["*"]}]}}}}`,
	"/conf": `<configuration><property><name>yarn.scheduler.minimum-allocation-mb</name><value>512</value>` +
		`<source>yarn-site.xml</source></property></configuration>`,
}

func (m *Manager) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	state := "ACTIVE"
	if m.Standby.Load() {
		state = "STANDBY"
	}
	switch path := r.URL.Path; {
	case path == "/ws/v1/cluster/info":
		fmt.Fprintf(w, `{"clusterInfo":{"id":%d,"haState":%q,"resourceManagerVersion":"3.4.1"}}`, m.ID, state)
	case path == "/conf": // which a standby answers itself
		fmt.Fprintf(w, "%s<!-- %s -->", pages[path], state)
	case state == "STANDBY" && m.Peer == "":
		fmt.Fprintln(w, "There is no active RM right now.")
	case state == "STANDBY":
		http.Redirect(w, r, m.Peer+r.URL.RequestURI(), http.StatusTemporaryRedirect)
	case path == "/ws/v1/cluster/apps":
		fmt.Fprintf(w, `{"apps":{"app":[%s]}}`, strings.Join(m.list(r), ","))
	case path == "/ws/v1/cluster/appstatistics":
		fmt.Fprintf(w, `{"appStatInfo":{"statItem":[{"state":"FINISHED","type":"*","count":%d}]}}`, len(m.Apps))
	case pages[path] != "":
		fmt.Fprint(w, pages[path])
	default:
		http.NotFound(w, r)
	}
}

// Number returns one of a request's query.
func Number(r *http.Request, key string, otherwise int64) int64 {
	n, err := strconv.ParseInt(r.URL.Query().Get(key), 10, 64)
	if err != nil {
		return otherwise
	}
	return n
}

// list follows RMWebServices: it cuts the list in no useful order, and only then drops what the user may not view.
func (m *Manager) list(r *http.Request) (entries []string) {
	apps := slices.DeleteFunc(slices.Clone(m.Apps), func(app App) bool {
		return app.StartedMs < Number(r, "startedTimeBegin", 0) || app.StartedMs > Number(r, "startedTimeEnd", math.MaxInt64)
	})
	slices.SortFunc(apps, func(a, b App) int { return a.Number*37%101 - b.Number*37%101 })
	for _, app := range apps[:min(int64(len(apps)), Number(r, "limit", math.MaxInt64))] {
		if !app.Hidden {
			entries = append(entries, fmt.Sprintf(`{"id":%q,"user":"ann","name":"job","queue":"etl","state":"FINISHED","finalStatus":"SUCCEEDED",`+
				`"applicationType":"TEZ","startedTime":%d,"finishedTime":%d,"memorySeconds":307200,"vcoreSeconds":180}`, app.ID(), app.StartedMs, app.StartedMs+60_000))
		}
	}
	m.Longest.Store(max(m.Longest.Load(), int64(len(entries))))
	return entries
}
