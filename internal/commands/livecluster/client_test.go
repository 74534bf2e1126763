package livecluster

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"yarnsim/internal/commands/livecluster/clustertest"
	"yarnsim/traces/formats/rest"
	"yarnsim/traces/rmreport"
)

// connect returns a client that hardly waits.
func connect(t *testing.T, connection Connection, addresses ...string) *Client {
	t.Helper()
	c, err := NewClient(addresses, "", connection)
	if err != nil {
		t.Fatal(err)
	}
	c.patience = patience{firstPause: time.Millisecond, forGlitch: time.Nanosecond, forFailover: time.Minute} // a glitch gets one more try
	return c
}

func requireError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

func write(t *testing.T, dir, name, content string) string {
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// listed returns the sorted ids of all applications, and how many are hidden.
func listed(t *testing.T, c *Client) (ids []string, hidden int) {
	t.Helper()
	list, err := c.Apps(t.Context(), AppsQuery{})
	if err == nil {
		err = rest.Decode(bytes.NewReader(list.Body), func(report *rmreport.Report) error {
			ids = append(ids, report.ID)
			return nil
		})
	}
	if err != nil {
		t.Fatal(err)
	}
	slices.Sort(ids)
	return ids, list.Hidden
}

func visibleIDs(apps []clustertest.App) (ids []string) {
	for _, app := range apps {
		if !app.Hidden {
			ids = append(ids, app.ID())
		}
	}
	return ids
}

func TestAClientFollowsTheActiveResourceManager(t *testing.T) {
	first, second := &clustertest.Manager{Apps: clustertest.Apps(1)}, &clustertest.Manager{Apps: clustertest.Apps(2)}
	var refusals atomic.Int32
	electing := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if second.Standby.Load() && refusals.Add(1) == 6 {
			second.Standby.Store(false)
		}
		second.ServeHTTP(w, r)
	})
	dying := httptest.NewServer(first)
	defer dying.Close()
	second.Standby.Store(true)
	c := connect(t, Connection{}, clustertest.Serve(t, electing)+","+dying.URL)
	if ids, _ := listed(t, c); len(ids) != 1 {
		t.Errorf("the first has one application, and the list %v", ids)
	}
	dying.Close()
	before := c.FailingOver()
	if ids, _ := listed(t, c); len(ids) != 2 {
		t.Errorf("the second has two applications, and the list %v", ids)
	}
	after := c.FailingOver()
	listed(t, c)
	if after-before < c.firstPause || c.FailingOver() != after {
		t.Errorf("the failover took %v, and a poll after it adds %v", after-before, c.FailingOver()-after)
	}
}

func TestAStandbysOwnPagesAreNotTakenForTheClusters(t *testing.T) {
	managers := []*clustertest.Manager{{}, {}}
	c := connect(t, Connection{}, clustertest.Serve(t, managers[0]), clustertest.Serve(t, managers[1]))
	for round, path := range []string{ConfPage, InfoPage, ConfPage} {
		managers[round%2].Standby.Store(true)
		managers[1-round%2].Standby.Store(false)
		if page, err := c.Get(t.Context(), path, nil); !strings.Contains(string(page), "ACTIVE") {
			t.Errorf("%s is %s (%v)", path, page, err)
		}
	}
}

func TestWithNoneActiveEachAddressIsExplained(t *testing.T) {
	standby := &clustertest.Manager{}
	standby.Standby.Store(true)
	dead := httptest.NewServer(nil)
	dead.Close()
	c := connect(t, Connection{}, clustertest.Serve(t, standby), dead.URL)
	c.forFailover = 20 * time.Millisecond
	_, err := c.Get(t.Context(), NodesPage, nil)
	requireError(t, err, ": it is a standby")
	requireError(t, err, dead.URL+": dial")
}

func TestAResourceManagerThatIsStillStartingIsNotTakenForAnIdleOne(t *testing.T) {
	address := clustertest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"clusterInfo":{"haState":"INITIALIZING"},"apps":null}`)
	}))
	_, err := connect(t, Connection{}, address).Snapshot(t.Context(), AppsQuery{})
	requireError(t, err, "still starting")
}

func TestOnlyWhatMayPassIsTriedAgain(t *testing.T) {
	status := func(code int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
	}
	for name, c := range map[string]struct {
		first http.HandlerFunc
		want  string // of the error; "" if the second try is made
	}{
		"busy":        {first: status(http.StatusServiceUnavailable)},
		"a fault":     {first: status(http.StatusInternalServerError)},
		"rate limits": {first: status(http.StatusTooManyRequests)},
		"cut short": {first: func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "100")
			fmt.Fprint(w, "{")
		}},
		"missing":   {status(http.StatusNotFound), "404 Not Found"},
		"forbidden": {status(http.StatusForbidden), "yarn.admin.acl"},
		"no scheme": {status(http.StatusUnauthorized), "offers no login"},
		"a page":    {func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>") }, "is not JSON"},
	} {
		t.Run(name, func(t *testing.T) {
			var asked atomic.Int32
			address := clustertest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if asked.Add(1) == 1 {
					c.first(w, r)
				} else {
					fmt.Fprint(w, "{}")
				}
			}))
			_, err := connect(t, Connection{}, address).Get(t.Context(), NodesPage, nil)
			if c.want != "" {
				requireError(t, err, c.want)
			} else if err != nil {
				t.Error(err)
			}
		})
	}
}

func TestPagesLoseAndDoubleNothing(t *testing.T) {
	burst := clustertest.Apps(100)
	for i := range burst[:60] {
		burst[i+20].StartedMs = burst[20].StartedMs
	}
	for name, c := range map[string]struct {
		apps    []clustertest.App
		longest int64
	}{"in threes": {clustertest.Apps(100), 10}, "more than a page in one millisecond": {burst, 62}} {
		manager := &clustertest.Manager{Apps: c.apps}
		client := connect(t, Connection{}, clustertest.Serve(t, manager))
		client.pageSize = 10
		if ids, hidden := listed(t, client); !slices.Equal(ids, visibleIDs(c.apps)) || hidden != 0 || manager.Longest.Load() != c.longest {
			t.Errorf("%s: %d applications, %d hidden, at most %d at once", name, len(ids), hidden, manager.Longest.Load())
		}
	}
}

func TestAGatewayThatDropsTheQueryStillGivesTheList(t *testing.T) {
	for _, n := range []int{9, 10, 11} {
		manager := &clustertest.Manager{Apps: clustertest.Apps(n)}
		c := connect(t, Connection{}, clustertest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			r.URL.RawQuery = ""
			manager.ServeHTTP(w, r)
		})))
		c.pageSize = 10
		if ids, _ := listed(t, c); !slices.Equal(ids, visibleIDs(manager.Apps)) {
			t.Errorf("of %d it lists %v", n, ids)
		}
	}
}

func TestAThinnedListIsNoticedAndStillHasAllThatIsVisible(t *testing.T) {
	apps := clustertest.Apps(100)
	for i := range apps {
		apps[i].Hidden = i%4 > 0
	}
	c := connect(t, Connection{}, clustertest.Serve(t, &clustertest.Manager{Apps: apps}))
	c.pageSize = 10
	for range 2 {
		if ids, hidden := listed(t, c); !slices.Equal(ids, visibleIDs(apps)) || hidden != 75 {
			t.Errorf("%d are listed and %d hidden, want 25 and 75", len(ids), hidden)
		}
	}
}

func TestTheAddressesOwnQueryChoosesApplications(t *testing.T) {
	c := connect(t, Connection{}, clustertest.Serve(t, &clustertest.Manager{Apps: clustertest.Apps(9)})+AppsPage+"?startedTimeBegin=1700000002000")
	if ids, hidden := listed(t, c); len(ids) != 3 || hidden != 0 {
		t.Errorf("it lists %v, with %d hidden", ids, hidden)
	}
}

func TestAddressesAsUsersCopyThem(t *testing.T) {
	for given, want := range map[string]string{
		"http://rm:8088/":                                           "http://rm:8088/ws/v1/cluster/apps",
		"http://rm:8088/cluster/apps/RUNNING":                       "http://rm:8088/ws/v1/cluster/apps",
		"http://ann@rm:8088/ui2/#/cluster-overview":                 "http://rm:8088/ws/v1/cluster/apps",
		"https://proxy/yarn/ws/v1/cluster/apps?states=A,B":          "https://proxy/yarn/ws/v1/cluster/apps",
		"https://knox/gateway/prod":                                 "https://knox/gateway/prod/resourcemanager/v1/cluster/apps",
		"https://knox/c1/cdp-proxy-api/resourcemanager/":            "https://knox/c1/cdp-proxy-api/resourcemanager/v1/cluster/apps",
		"https://knox/gateway/prod/resourcemanager/v1/cluster/apps": "https://knox/gateway/prod/resourcemanager/v1/cluster/apps",
	} {
		if got := connect(t, Connection{}, given).Name(AppsPage); got != want {
			t.Errorf("%s leads to %s", given, got)
		}
	}
}

func TestTheSitesFilesNameTheResourceManagers(t *testing.T) {
	const ha = "ha.enabled=true ha.rm-ids=a,b "
	for settings, want := range map[string]string{
		"hostname=rm":                               "http://rm:8088",
		"hostname=rm webapp.address=0.0.0.0:80":     "http://rm:80",
		"address=rm:8032 ha.rm-ids=a,b":             "http://rm:8088",
		"hostname=rm yarn.http.policy=HTTPS_ONLY":   "https://rm:8090",
		ha + "hostname.a=x webapp.address.b=y:8188": "http://x:8088 http://y:8188",
		ha + "yarn.http.policy=HTTPS_ONLY hostname.a=x hostname.b=y webapp.address.b=y:1 webapp.https.address.b=${yarn.resourcemanager.hostname.b}:2": "https://x:8090 https://y:2",
		ha + "hostname.a=x": "names no host in yarn.resourcemanager.webapp.address.b",
		"hostname=0.0.0.0":  "names no host",
	} {
		site := properties{}
		for setting := range strings.FieldsSeq(settings) {
			key, value, _ := strings.Cut(setting, "=")
			if !strings.HasPrefix(key, "yarn.") {
				key = managerPrefix + key
			}
			site[key] = value
		}
		dir := t.TempDir()
		write(t, dir, "yarn-site.xml", string(site.xml()))
		addresses, err := addressesIn(dir)
		if strings.Join(addresses, " ") != want {
			requireError(t, err, want)
		}
	}
}

func TestTwoClustersAreNotTakenForOne(t *testing.T) {
	manager := func(id int64) string { return clustertest.Serve(t, &clustertest.Manager{ID: id}) }
	_, err := Fetch(t.Context(), []string{manager(1), manager(2)}, "", Connection{})
	requireError(t, err, "two clusters")
	if _, err := Fetch(t.Context(), []string{manager(1), manager(1)}, "", Connection{}); err != nil {
		t.Errorf("two ways to one ResourceManager: %v", err)
	}
}
