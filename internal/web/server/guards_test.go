package server_test

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"

	"yarnsim/internal/web/server"
)

var (
	workbenchPaths = []string{"", "api/workbench", "api/openapi.yaml", "api/jobs/1/views/report", "api/jobs/1/downloads/report.html", "runs/1/metrics"}
	managerPaths   = []string{"ws/v1/cluster/apps", "ws/v1/cluster/info", "jmx", "metrics", "conf"}
	allPaths       = slices.Concat(workbenchPaths, managerPaths)
)

const anyRun = `{"kind": "run"}`

func TestItListensOnLoopbackWithANewSecretEachTime(t *testing.T) {
	first, second := newRig(t, server.Options{}), newRig(t, server.Options{})
	if !strings.HasPrefix(first.address, "http://127.0.0.1:") || len(first.secret) < 26 || first.secret == second.secret {
		t.Errorf("the addresses are %s and %s", first.address, second.address)
	}
	first.want(first.ask("GET", first.root+second.secret+"/api/workbench", ""), 401, "needs the secret")
}

func TestEverythingNeedsTheSecret(t *testing.T) {
	r := newRig(t, server.Options{})
	basic := func(password string) string {
		return "Basic " + base64.StdEncoding.EncodeToString([]byte("yarn:"+password))
	}
	for _, path := range allPaths {
		r.want(r.ask("GET", r.root+path, ""), 401, "needs the secret")
		r.want(r.ask("GET", r.root+r.secret[:len(r.secret)-1]+"/"+path, ""), 401, "needs the secret")
		for _, wrong := range []string{"Bearer", "Bearer wrong", basic(""), basic("wrong")} {
			r.want(r.ask("GET", r.root+path, "", "Authorization", wrong), 401, "needs the secret")
		}
		r.want(r.ask("GET", r.address+path, ""), 200, "")
		r.want(r.ask("GET", r.address+"/"+path, ""), 200, "")
		r.want(r.ask("GET", r.root+path, "", "Authorization", "Bearer "+r.secret), 200, "")
		r.want(r.ask("GET", r.root+path, "", "Authorization", basic(r.secret)), 200, "")
	}
	r.want(r.ask("POST", r.root+"api/jobs", anyRun), 401, "needs the secret")
	r.want(r.ask("GET", r.root+r.secret, ""), 200, "<!doctype html>")
}

func TestOnlyTheResourceManagerIsOpened(t *testing.T) {
	r := newRig(t, server.Options{OpenAPI: true})
	for _, path := range managerPaths {
		r.want(r.ask("GET", r.root+path, ""), 200, "")
	}
	for _, path := range append(workbenchPaths, "ws/v1/cluster/../../../api/workbench", "ws/v1/cluster/%2e%2e/%2e%2e/%2e%2e/api/workbench") {
		r.want(r.ask("GET", r.root+path, ""), 401, "needs the secret")
	}
	r.want(r.ask("POST", r.root+"api/jobs", anyRun), 401, "needs the secret")
	r.want(r.ask("PUT", r.root+"ws/v1/cluster/apps/application_1_0001/state", `{"state": "KILLED"}`), 405, "")
}

func TestAForeignHostOrOriginIsRefusedEvenWithTheSecret(t *testing.T) {
	r := newRig(t, server.Options{OpenAPI: true})
	for _, address := range []string{r.address, r.address + "api/workbench", r.root + "metrics"} {
		for _, host := range []string{"example.com", "localhost.example.com", "127.0.0.1.example.com:80"} {
			r.want(r.ask("GET", address, "", "Host", host), 403, "Host")
		}
		for _, origin := range []string{"http://example.com", "null", "http://127.0.0.1:1"} {
			r.want(r.ask("GET", address, "", "Origin", origin), 403, "Origin")
		}
		r.want(r.ask("GET", address, "", "Origin", strings.TrimSuffix(r.root, "/")), 200, "")
		r.want(r.ask("GET", address, "", "Host", "localhost:9000", "Origin", "http://localhost:9000"), 200, "") // through a tunnel
	}
	r.want(r.ask("POST", r.address+"api/jobs", anyRun, "Origin", "http://example.com"), 403, "Origin")
}

func TestThePageKeepsItsAddressToItself(t *testing.T) {
	r := newRig(t, server.Options{})
	page := r.ask("GET", r.address, "")
	if page.header.Get("Referrer-Policy") != "same-origin" || !strings.Contains(page.header.Get("Content-Security-Policy"), "frame-ancestors 'none'") ||
		page.header.Get("Set-Cookie") != "" {
		t.Errorf("its headers are %v", page.header)
	}
}

func TestARequestCanNameNoFile(t *testing.T) {
	r := newRig(t, server.Options{})
	for _, key := range []string{"conf", "cluster", "events", "scenario", "trace", "out"} {
		r.want(r.ask("POST", r.address+"api/check", fmt.Sprintf(`{%q: "other"}`, key)), 400, "unknown field")
		r.want(r.ask("POST", r.address+"api/jobs", fmt.Sprintf(`{"kind": "run", %q: "other"}`, key)), 400, "unknown field")
	}
	r.want(r.ask("POST", r.address+"api/jobs", `{"kind": "run", "draft": {"scheduler": "exec:true"}}`), 422, "there is no scheduler")
	r.want(r.ask("POST", r.address+"api/jobs", `{"kind": "import"}`), 422, "no kind of job")
	for _, name := range []string{"job.json", "summary.json", "..%2f..%2f.yarnsim-workbench"} {
		r.want(r.ask("GET", r.address+"api/jobs/1/downloads/"+name, ""), 404, "has no download")
	}
	r.want(r.ask("GET", r.address+"api/jobs/..%2f1", ""), 404, "by its number")
}

func TestABodyIsBoundedAndMustBeJSON(t *testing.T) {
	r := newRig(t, server.Options{})
	padded := func(kib int) string { return `{"nodes": "12"` + strings.Repeat(" ", kib<<10) + "}" }
	r.want(r.ask("POST", r.address+"api/check", padded(255)), 200, `"ok":true`)
	r.want(r.ask("POST", r.address+"api/check", padded(257)), 413, "at most 256 KiB")
	for _, body := range []string{"", "nodes=12", `{"nodes": 12}`, "{} {}"} {
		r.want(r.ask("POST", r.address+"api/check", body), 400, "openapi.yaml")
	}
}
