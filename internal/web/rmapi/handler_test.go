package rmapi_test

import (
	"encoding/xml"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"yarnsim/internal/web/rmapi"
	"yarnsim/sim"
)

func TestAMistakeGetsARemoteException(t *testing.T) {
	r := play(t, busyCluster, busyTrace)
	for target, want := range map[string]string{
		"/apps?states=ASLEEP":                              "400 BadRequestException",
		"/apps?finalStatus=succeeded":                      "400 IllegalArgumentException",
		"/apps?limit=0":                                    "400 BadRequestException",
		"/apps?limit=many":                                 "400 BadRequestException",
		"/apps?startedTimeBegin=-1":                        "400 BadRequestException",
		"/apps?finishedTimeBegin=2&finishedTimeEnd=1":      "400 BadRequestException",
		"/apps?queue=none":                                 "400 BadRequestException",
		"/apps?deSelects=name":                             "400 BadRequestException",
		"/apps/load":                                       "400 BadRequestException",
		"/apps/application_1_1":                            "404 NotFoundException",
		"/apps/" + appID(1) + "/appattempts/appattempt_1_": "404 NotFoundException",
		"/appstatistics?applicationTypes=tez,spark":        "400 BadRequestException",
		"/nodes?states=ASLEEP":                             "400 IllegalArgumentException",
		"/nodes/worker-1":                                  "400 IllegalArgumentException",
		"/nodes/worker-9:8041":                             "404 NotFoundException",
		"/reservation/list":                                "404 NotFoundException",
	} {
		reply := r.ask(busyMoment, "GET", api+target, "")
		if got := reply.Result().Status[:4] + parse(reply.Body.String()).at("RemoteException/exception").String(); got != want {
			t.Errorf("%s: got %s, want %s", target, got, want)
		}
	}
	reply := r.ask(busyMoment, "PUT", api+"/apps/"+appID(1)+"/state", "application/xml")
	if reply.Code != http.StatusMethodNotAllowed || reply.Header().Get("Allow") != "GET, HEAD" || !strings.Contains(reply.Body.String(), "<RemoteException>") {
		t.Errorf("a PUT got %d: %s", reply.Code, reply.Body)
	}
}

func TestTheAcceptHeaderChoosesTheFormat(t *testing.T) {
	r := play(t, busyCluster, busyTrace)
	for accept, want := range map[string]string{
		"":                     "200 application/json",
		"*/*":                  "200 application/json",
		"application/xml":      "200 application/xml",
		"*/*, application/xml": "200 application/xml",
		"application/xml;q=0.5, application/json":   "200 application/json",
		"text/html,application/xml;q=0.9,*/*;q=0.8": "200 application/xml",
		"text/csv": "406 application/json",
	} {
		reply := r.ask(busyMoment, "GET", api+"/info", accept)
		isXML := strings.HasPrefix(reply.Body.String(), "<?xml")
		if got := reply.Result().Status[:4] + reply.Header().Get("Content-Type"); got != want+"; charset=utf-8" || isXML != strings.HasSuffix(want, "xml") {
			t.Errorf("%q: got %s, want %s", accept, got, want)
		}
	}
}

func TestItServesItsOwnPathsWithoutRedirects(t *testing.T) {
	r := play(t, busyCluster, busyTrace)
	for _, path := range []string{api, api + "/", api + "//apps/", "/jmx", "/metrics", "/prom", "/conf", "/cluster"} {
		asked, reply := 0, httptest.NewRecorder()
		r.run.Handler(func() sim.Time { asked++; return 0 }).ServeHTTP(reply, httptest.NewRequest("HEAD", path, nil))
		if !rmapi.Serves(path) || reply.Code != http.StatusOK || asked != 1 {
			t.Errorf("%s: status %d, and the moment was asked for %d times", path, reply.Code, asked)
		}
	}
	for _, path := range []string{"", "/", "/ws/v1/clusters", "/metrics/more", api + "/../../../page"} {
		if rmapi.Serves(path) {
			t.Errorf("it claims %q", path)
		}
	}
}

// oddName has what ends a string in each format.
const oddName = `a"b\c<d>&e}`

func playOddNames(t *testing.T) *rig {
	quoted := `"` + strings.ReplaceAll(oddName, `"`, `""`)
	return play(t, "scheduler: fair\nnodes: 2", "app_id,name,user,queue,submit_ms,duration_ms\na,"+quoted+"\n\x01\","+quoted+`",`+quoted+"\",0,60000\n")
}

func TestUsersTextStaysText(t *testing.T) {
	r := playOddNames(t)
	expect(t, r.get(sim.Second, api+"/apps").at("apps/app/0"), "name="+oddName+"\n\x01", "user="+oddName, "queue=root."+oddName)
	var apps struct {
		Name string `xml:"app>name"`
	}
	if err := xml.Unmarshal([]byte(r.text(sim.Second, api+"/apps", "application/xml")), &apps); err != nil || apps.Name != oddName+"\n\uFFFD" {
		t.Errorf("XML has %q, %v", apps.Name, err)
	}
	expect(t, r.get(sim.Second, "/jmx?qry="+url.QueryEscape("Hadoop:q1="+oddName+",*")), "beans/0/tag.Queue=root."+oddName)
	if got := samplesOf(r.text(sim.Second, "/metrics", ""))[`queue_metrics_apps_running{queue="root.a\"b\\c<d>&e}",context="yarn",hostname="yarnsim"}`]; got != "1" {
		t.Errorf("Prometheus gets %q", got)
	}
}

func TestJMXTakesPatternsAndAttributes(t *testing.T) {
	r := play(t, busyCluster, busyTrace)
	const queues = "Hadoop:service=ResourceManager,name=QueueMetrics,"
	for pattern, want := range map[string]string{
		queues + "q0=root":              "root",
		queues + "q0=root,q1=*":         "root.etl root.teams",
		queues + "q1=teams,*":           "root.teams root.teams.adhoc root.teams.bi",
		"Had*:q2=b?,name=Queue*,*":      "root.teams.bi",
		"Hadoop:name=QueueMetrics":      "",
		"java.lang:name=QueueMetrics,*": "",
	} {
		if got := r.get(busyMoment, "/jmx?qry="+url.QueryEscape(pattern)).column("beans", "tag.Queue"); got != want {
			t.Errorf("%s: got %q, want %q", pattern, got, want)
		}
	}
	expect(t, r.get(busyMoment, "/jmx?get="+queues+"q0=root::AppsKilled").at("beans/0"), "AppsKilled=1", "AppsFailed=<nil>", "name="+queues+"q0=root")
	for query, want := range map[string]int{"qry=Hadoop": 400, "qry=Hadoop:name": 400, "get=" + queues + "q0=root": 400, "get=" + queues + "q0=root::Mood": 404} {
		if got := r.ask(busyMoment, "GET", "/jmx?"+query, "").Code; got != want {
			t.Errorf("%s: got %d, want %d", query, got, want)
		}
	}
}
