package rmapi_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"yarnsim/sim"
)

func TestAnApplicationShowsNothingOfItsFuture(t *testing.T) {
	r := play(t, busyCluster, busyTrace)
	dropped := api + "/apps/" + appID(5)
	if got := r.ask(60*sim.Second-1, "GET", dropped, "").Code; got != http.StatusNotFound {
		t.Errorf("before its submission its status is %d", got)
	}
	expect(t, r.get(90*sim.Second-1, dropped).at("app"),
		"finalStatus=UNDEFINED", "finishedTime=0", "elapsedTime=29999", "diagnostics=", "progress=0.0", fmt.Sprint("startedTime=", originMs+60000))
	expect(t, r.get(busyMoment, dropped).at("app"),
		"state=KILLED", "finalStatus=KILLED", fmt.Sprint("finishedTime=", originMs+90000), "elapsedTime=30000", "allocatedMB=-1")
	expect(t, r.get(40*sim.Second, api+"/apps/"+appID(3)).at("app"),
		"state=ACCEPTED", "launchTime=0", "masterNodeId=", "memorySeconds=0", "resourceRequests/0/numContainers=1", "resourceRequests/0/capability/memory=2048")

	load := api + "/apps/" + appID(1)
	early, later := r.get(20*sim.Second, load).at("app"), r.get(21*sim.Second, load).at("app")
	expect(t, early, "state=RUNNING", "numAMContainerPreempted=0", "priority=3", "queue=root.etl")
	if grown := later.int("memorySeconds") - early.int("memorySeconds"); grown != early.int("allocatedMB") {
		t.Errorf("in a second its memorySeconds grew by %d, while it held %d MB", grown, early.int("allocatedMB"))
	}
	if got := early.int("runningContainers") - 1 + early.int("resourceRequests/0/numContainers"); got != 24 {
		t.Errorf("it holds or asks for %d containers, and has 24 tasks", got)
	}
	expect(t, r.get(sim.EndOfTime, load).at("app"), "finalStatus=SUCCEEDED", "progress=100.0", "numAMContainerPreempted=1", "numNonAMContainerPreempted=0", "preemptedResourceMB=1024")
}

func TestTimeStandsStillAtTheEndOfARunThatWasCutShort(t *testing.T) {
	r := play(t, busyCluster+"until: 100s", busyTrace)
	atEnd := r.text(100*sim.Second, api+"/apps", "")
	expect(t, parse(atEnd), "apps/app/0/state=RUNNING", "apps/app/0/elapsedTime=100000")
	if r.text(5*sim.Hour, api+"/apps", "") != atEnd {
		t.Error("the applications went on after the run")
	}
}

func TestFiltersChooseAsHadoopsDo(t *testing.T) {
	r := play(t, busyCluster, busyTrace)
	for query, want := range map[string]string{
		"":                               "1 2 3 4 5",
		"state=killed":                   "5",
		"states=FAILED,killed":           "4 5",
		"states=FAILED&state=KILLED":     "4 5",
		"finalStatus=UNDEFINED":          "1 2 3",
		"user=bob":                       "2 4",
		"user=Bob":                       "",
		"queue=etl":                      "1 3",
		"queue=root.teams.bi":            "5",
		"queue=teams":                    "2", // a parent has only the live ones
		"limit=2":                        "1 2",
		"user=bob&limit=1":               "2",
		"name=nightly":                   "1 3",
		"name=ask":                       "2",
		"applicationTypes=spark,YARN":    "1 2 4 5",
		"applicationTags=DAILY":          "1 3",
		"applicationTags=etl,other":      "1",
		"finishedTimeBegin=1":            "4 5",
		"finishedTimeEnd=1735689650000":  "1 2 3 4", // a live one has finished at 0
		"startedTimeBegin=1735689640000": "3 4 5",
		"startedTimeEnd=1735689640000":   "1 2 3",
	} {
		got := strings.ReplaceAll(r.get(busyMoment, api+"/apps?"+query).column("apps/app", "id"), "application_1735689600000_000", "")
		if got != want {
			t.Errorf("%s: got %q, want %q", query, got, want)
		}
	}
	expect(t, r.get(busyMoment, api+"/apps?deSelects=resourceRequests,TIMEOUTS").at("apps/app/0"),
		"resourceRequests=<nil>", "timeouts=<nil>", "amNodeLabelExpression=")
	statistics := r.get(busyMoment, api+"/appstatistics?states=killed,failed&applicationTypes=Yarn")
	expect(t, statistics.at("appStatInfo/statItem"), "0/state=FAILED", "0/count=1", "1/type=yarn", "1/count=1")
}

func TestIdsHaveHadoopsFormAndKeepTheTraces(t *testing.T) {
	r := play(t, "nodes: 2", `app_id,submit_ms,duration_ms
plain,1000,1000
application_1735689600000_0001,2000,1000
application_77_123456,3000,1000
application_77_123456~2,4000,1000
`)
	apps := r.get(sim.EndOfTime, api+"/apps")
	if got, want := apps.column("apps/app", "id"), appID(2)+" "+appID(1)+" application_77_123456 "+appID(3); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	expect(t, r.get(sim.EndOfTime, api+"/apps/application_1735689600000_2"), "app/name=plain")
}

func TestATraceWithACalendarKeepsItsTimes(t *testing.T) {
	r := play(t, "nodes: 2", "app_id,submit_ms,duration_ms\na,1773000000000,1000\nb,1773000005000,1000\n")
	expect(t, r.get(sim.EndOfTime, api+"/apps"), "apps/app/1/startedTime=1773000005000")
}

func TestAttemptsFollowTheAMs(t *testing.T) {
	r := play(t, flatCluster+"timeline: [{at: 20s, action: am-crash, target: load}]", busyTrace)
	attempts := api + "/apps/" + appID(1) + "/appattempts"
	for at, want := range map[sim.Time]string{19 * sim.Second: "RUNNING", busyMoment: "FAILED RUNNING", sim.EndOfTime: "FAILED FINISHED"} {
		if got := r.get(at, attempts).column("appAttempts/appAttempt", "appAttemptState"); got != want {
			t.Errorf("at %d: got %s, want %s", at, got, want)
		}
	}
	expect(t, r.get(19*sim.Second, attempts), "appAttempts/appAttempt/0/finishedTime=0")
	expect(t, r.get(busyMoment, attempts).at("appAttempts/appAttempt"), fmt.Sprint("0/finishedTime=", originMs+20000),
		"1/appAttemptId=appattempt_1735689600000_0001_000002", "1/containerId=container_1735689600000_0001_02_000001")
	expect(t, r.get(40*sim.Second, api+"/apps/"+appID(3)+"/appattempts").at("appAttempts/appAttempt"), "0/id=1")

	second := attempts + "/appattempt_1735689600000_0001_000002"
	expect(t, r.get(busyMoment, second), "amContainerId=container_1735689600000_0001_02_000001")
	held := r.get(busyMoment, second+"/containers").items("container")
	if want := r.get(busyMoment, api+"/apps/"+appID(1)).int("app/runningContainers"); int64(len(held)) != want {
		t.Errorf("it lists %d containers, and runs %d", len(held), want)
	}
	expect(t, r.get(busyMoment, second+"/containers/"+held[1].at("containerId").String()), "allocatedMB=3072")
}

func TestAMovedApplicationIsInItsOldQueueUntilTheMove(t *testing.T) {
	r := play(t, busyCluster+faults, busyTrace)
	expect(t, r.get(120*sim.Second-1, api+"/apps/"+appID(1)+"/queue"), "queue=root.etl")
	expect(t, r.get(120*sim.Second, api+"/apps/"+appID(1)+"/queue"), "queue=root.teams.bi")
}
