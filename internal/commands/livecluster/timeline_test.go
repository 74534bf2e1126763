package livecluster

import (
	"context"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strings"
	"testing"

	"yarnsim/internal/commands/livecluster/clustertest"
	"yarnsim/traces/formats"
	"yarnsim/traces/importer"
)

// historyServer answers as the application history does: the latest first, up to the limit.
func historyServer(apps []clustertest.App) http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc(historyPage, func(w http.ResponseWriter, r *http.Request) {
		var page []string
		for _, app := range slices.Backward(apps) {
			if app.StartedMs <= clustertest.Number(r, "startedTimeEnd", math.MaxInt64) && int64(len(page)) < clustertest.Number(r, "limit", 10) {
				page = append(page, fmt.Sprintf(`{"appId":%q,"appState":"FINISHED","startedTime":%d,"finishedTime":%d}`, app.ID(), app.StartedMs, app.StartedMs+60_000))
			}
		}
		fmt.Fprintf(w, `{"app":[%s]}`, strings.Join(page, ","))
	})
	return routes
}

// timelineServer answers as Timeline Service v2 does, with each application in one of the flows, and each flow on two days.
func timelineServer(apps []clustertest.App, flows ...string) http.Handler {
	page := func(w http.ResponseWriter, r *http.Request, entities []string) {
		from := clustertest.Number(r, "fromid", 0)
		entities = entities[from:min(int64(len(entities)), from+clustertest.Number(r, "limit", 100))]
		fmt.Fprintf(w, "[%s]", strings.Join(entities, ","))
	}
	routes := http.NewServeMux()
	routes.HandleFunc(timelinePage, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"About":"Timeline Reader API"}`) })
	routes.HandleFunc(timelinePage+"/flows", func(w http.ResponseWriter, r *http.Request) {
		var entities []string
		for i, flow := range slices.Concat(flows, flows) {
			entities = append(entities, fmt.Sprintf(`{"id":"day/%d","info":{"FROM_ID":"%[1]d","SYSTEM_INFO_USER":"ann","SYSTEM_INFO_FLOW_NAME":%q}}`, i, flow))
		}
		page(w, r, entities)
	})
	routes.HandleFunc(timelinePage+"/users/ann/flows/{flow}/apps", func(w http.ResponseWriter, r *http.Request) {
		var entities []string
		for _, app := range apps {
			if flows[app.Number%len(flows)] == r.PathValue("flow") {
				entities = append(entities, fmt.Sprintf(`{"metrics":[{"id":"YARN_APPLICATION_MEMORY","values":{"1":307200}}],"id":%q,"type":"YARN_APPLICATION",`+
					`"createdtime":%d,"events":[{"id":"YARN_APPLICATION_FINISHED","timestamp":%d}],"info":{"FROM_ID":"%d","YARN_APPLICATION_STATE":"FINISHED"}}`,
					app.ID(), app.StartedMs, app.StartedMs+60_000, len(entities)))
			}
		}
		page(w, r, entities)
	})
	return routes
}

func importedIDs(t *testing.T, replies ...importer.Reply) (ids []string) {
	t.Helper()
	result, err := formats.NewImporter().Import(t.Context(), nil, replies...)
	if err != nil {
		t.Fatal(err)
	}
	for _, app := range result.Workload.Apps {
		ids = append(ids, app.ID)
	}
	return ids
}

func TestTimelineServersArePagedToTheirEnd(t *testing.T) {
	apps := clustertest.Apps(50)
	for i := range apps[:20] {
		apps[i+10].StartedMs = apps[10].StartedMs
	}
	for name, c := range map[string]struct {
		server http.Handler
		read   func(*Client, context.Context) (importer.Reply, error)
	}{
		"application history": {historyServer(apps), (*Client).history},
		"v2":                  {timelineServer(apps, "nightly", "a/b c?", "select 50%"), (*Client).timeline},
	} {
		client := connect(t, Connection{}, clustertest.Serve(t, c.server))
		client.pageSize = 4
		reply, err := c.read(client, t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if ids := importedIDs(t, reply); !slices.Equal(ids, visibleIDs(apps)) {
			t.Errorf("%s gives %v", name, ids)
		}
	}
}

func TestATimelineServerIsToldFromAStandby(t *testing.T) {
	apps := clustertest.Apps(6)
	manager := clustertest.Serve(t, &clustertest.Manager{Apps: apps[4:]})
	history, v2 := clustertest.Serve(t, historyServer(apps[:5])), clustertest.Serve(t, timelineServer(apps[:5], "nightly"))
	for _, address := range []string{history, history + "/applicationhistory/apps", v2, v2 + timelinePage} {
		s, err := Fetch(t.Context(), []string{address, manager}, "", Connection{})
		if err != nil {
			t.Fatal(err)
		}
		if ids := importedIDs(t, s.Replies...); !slices.Equal(slices.Sorted(slices.Values(ids)), visibleIDs(apps)) || !s.HasCluster() {
			t.Errorf("with %s: %v", address, ids)
		}
		if fetch(t, address).HasCluster() {
			t.Errorf("%s alone gives a cluster", address)
		}
	}
}
