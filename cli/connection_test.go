package cli_test

import (
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"yarnsim/cli"
	"yarnsim/internal/commands/livecluster/clustertest"
)

// command returns the exit status, and all that was printed.
func command(args ...string) (int, string) {
	var output strings.Builder
	status := cli.Main(args, &output, &output)
	return status, output.String()
}

func succeed(t *testing.T, args ...string) string {
	t.Helper()
	status, output := command(args...)
	if status != 0 {
		t.Fatalf("%v: status %d\n%s", args, status, output)
	}
	return output
}

func save(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

// contents returns the files under a folder, by their paths within it.
func contents(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, path))
		files[path] = string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestSavedRepliesGiveWhatTheAddressGives(t *testing.T) {
	// So many that the address is read in pages, and the saved list has another order.
	address := clustertest.Serve(t, &clustertest.Manager{Apps: clustertest.Apps(3000)})
	replies, live, saved := t.TempDir(), t.TempDir(), t.TempDir()
	for i, page := range []string{"/ws/v1/cluster/apps", "/ws/v1/cluster/info", "/ws/v1/cluster/nodes", "/ws/v1/cluster/scheduler", "/ws/v1/cluster/appstatistics", "/conf"} {
		response, err := http.Get(address + page)
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(response.Body)
		response.Body.Close()
		save(t, filepath.Join(replies, fmt.Sprint("reply", i)), string(body))
	}
	succeed(t, "import", address, "-o", filepath.Join(live, "day.csv"))
	succeed(t, "import", replies, "--strict", "-o", filepath.Join(saved, "day.csv"))
	if got, want := contents(t, saved), contents(t, live); !maps.Equal(got, want) || want["day-cluster/conf/capacity-scheduler.xml"] == "" {
		t.Errorf("the replies give\n%.600q\nand the address\n%.600q", got, want)
	}
	for range 2 { // the second finds the output of the first among its input
		succeed(t, "import", replies, "-o", filepath.Join(replies, "day.csv"))
	}
}

func TestImportFindsTheActiveResourceManagerOfASecuredCluster(t *testing.T) {
	kdc := clustertest.NewKDC(t)
	active, ca := clustertest.ServeTLS(t, kdc.Guard(&clustertest.Manager{Apps: clustertest.Apps(5)}))
	second := &clustertest.Manager{Peer: active}
	second.Standby.Store(true)
	standby, _ := clustertest.ServeTLS(t, kdc.Guard(second))
	conf, site := t.TempDir(), "<configuration>"
	for key, value := range map[string]string{"http.policy": "HTTPS_ONLY", "resourcemanager.ha.enabled": "true", "resourcemanager.ha.rm-ids": "a,b",
		"resourcemanager.webapp.https.address.a": strings.TrimPrefix(standby, "https://"), "resourcemanager.webapp.https.address.b": strings.TrimPrefix(active, "https://")} {
		site += "<property><name>yarn." + key + "</name><value>" + value + "</value></property>"
	}
	save(t, filepath.Join(conf, "yarn-site.xml"), site+"</configuration>")
	byKeytab := succeed(t, "import", "--conf", conf, "--cacert", ca, "--keytab", kdc.Keytab("ann"))
	kdc.Kinit(time.Now().Add(50 * time.Minute))
	if byCache := succeed(t, "import", standby, active, "--cacert", ca); byCache != byKeytab || !strings.Contains(byCache, "5 applications") {
		t.Errorf("with a keytab:\n%s\nwith the cache:\n%s", byKeytab, byCache)
	}
}

func TestAForecastDoesNotGoOnWithoutAPageThatWasRefused(t *testing.T) {
	for page, want := range map[string]string{"scheduler": "the queues cannot be read", "nodes": "the nodes cannot be read"} {
		manager := &clustertest.Manager{Apps: clustertest.Apps(1)}
		address := clustertest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.HasSuffix(r.URL.Path, page) {
				w.WriteHeader(http.StatusForbidden)
				return
			}
			manager.ServeHTTP(w, r)
		}))
		if status, output := command("forecast", address); status != 1 || !strings.Contains(output, want) || !strings.Contains(output, "403 Forbidden") {
			t.Errorf("status %d\n%s", status, output)
		}
	}
}

func TestImportRefusesAThinnedList(t *testing.T) {
	apps := clustertest.Apps(5)
	apps[1].Hidden = true
	address, dir := clustertest.Serve(t, &clustertest.Manager{Apps: apps}), t.TempDir()
	const cause = "hides 1 application from this user"
	if status, output := command("import", address); status != 1 || !strings.Contains(output, cause) {
		t.Errorf("status %d\n%s", status, output)
	}
	trace := filepath.Join(dir, "day.csv")
	succeed(t, "import", address, "--skip-damaged", "-o", trace)
	if output := succeed(t, "inspect", trace); !strings.Contains(output, cause) {
		t.Errorf("the trace has forgotten it:\n%s", output)
	}
}

func TestNoCredentialReachesAnotherHostALogOrAFile(t *testing.T) {
	const password, token = "correct-horse", "SGFkb29wIHRva2Vu"
	kdc := clustertest.NewKDC(t)
	kdc.Kinit(time.Now().Add(50 * time.Minute))
	passwordFile := filepath.Join(t.TempDir(), "password")
	save(t, passwordFile, password+"\n")
	t.Setenv("YARNSIM_PASSWORD", password+"-mistyped")

	var mutex sync.Mutex
	secrets := []string{password, token, string(kdc.Key()), base64.StdEncoding.EncodeToString([]byte("ann:" + password))}
	// noting adds the tickets and cookies that a server is sent.
	noting := func(next http.Handler) string {
		return clustertest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			mutex.Lock()
			defer mutex.Unlock()
			if _, credential, found := strings.Cut(r.Header.Get("Authorization"), " "); found {
				secrets = append(secrets, credential)
			}
			for _, cookie := range r.Cookies() {
				secrets = append(secrets, cookie.Value)
			}
			next.ServeHTTP(w, r)
		}))
	}
	elsewhere := clustertest.Serve(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("a redirect was followed to %s", r.URL) }))
	manager, redirecting := &clustertest.Manager{Apps: clustertest.Apps(2)}, &clustertest.Manager{Peer: elsewhere}
	redirecting.Standby.Store(true)
	unsecured := clustertest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization")+r.Header.Get("Cookie") != "" {
			t.Errorf("a server that asks for nothing got %v", r.Header)
		}
		manager.ServeHTTP(w, r)
	}))
	knox := noting(clustertest.Knox(password, manager, "resourcemanager", "yarn")) + "/gateway/prod"
	byPassword := []string{"--user-name", "ann", "--password-file", passwordFile}

	for name, c := range map[string]struct {
		args   []string
		status int
	}{
		"a ticket cache":                {[]string{noting(kdc.Guard(manager))}, 0},
		"a keytab":                      {[]string{noting(kdc.Guard(manager)), "--keytab", kdc.Keytab("ann")}, 0},
		"a token":                       {[]string{unsecured + "?delegation=" + token}, 0},
		"Knox":                          {append([]string{knox}, byPassword...), 0},
		"a secured standby and another": {[]string{noting(kdc.Guard(redirecting)), unsecured}, 0},
		"a redirect after a ticket":     {[]string{noting(kdc.Guard(redirecting)) + "?delegation=" + token}, 1},
		"a redirect after a password":   {append([]string{noting(clustertest.Knox(password, redirecting, "resourcemanager")) + "/gateway/prod"}, byPassword...), 1},
		"a wrong password":              {[]string{knox, "--user-name", "ann"}, 1},
		"a password in the address":     {[]string{strings.Replace(knox, "//", "//ann:"+password+"@", 1)}, 1},
		"a password for its file":       {[]string{knox, "--password-file", password}, 1},
	} {
		dir := t.TempDir()
		written := map[string]string{}
		for _, words := range [][]string{{"import", "-o", filepath.Join(dir, "day.csv")}, {"collect", "--once", "--out", filepath.Join(dir, "polls")},
			{"forecast", "--nodes", "2", "--out", filepath.Join(dir, "forecast")}} {
			status, output := command(append(words, c.args...)...)
			if status != c.status {
				t.Errorf("%s with %s: status %d\n%s", words[0], name, status, output)
			}
			written["the output of "+words[0]] = output
		}
		for path, content := range contents(t, dir) {
			written[path] = unpacked(content)
		}
		mutex.Lock()
		for where, text := range written {
			for _, secret := range secrets {
				if strings.Contains(text, secret) {
					t.Errorf("with %s, %s holds %q", name, where, secret)
				}
			}
		}
		mutex.Unlock()
	}
}

// unpacked returns a text with what gzip makes of it, if anything.
func unpacked(content string) string {
	reader, err := gzip.NewReader(strings.NewReader(content))
	if err != nil {
		return content
	}
	plain, _ := io.ReadAll(reader)
	return content + string(plain)
}
