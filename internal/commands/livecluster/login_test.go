package livecluster

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"yarnsim/internal/commands/livecluster/clustertest"
)

func getNodes(t *testing.T, c *Client) error {
	_, err := c.Get(t.Context(), NodesPage, nil)
	return err
}

func TestAClientOutlivesItsTicketsAndItsCookie(t *testing.T) {
	kdc := clustertest.NewKDC(t)
	guard := kdc.Guard(&clustertest.Manager{})
	c := connect(t, Connection{}, clustertest.Serve(t, guard))
	requireError(t, getNodes(t, c), "there are no tickets in "+kdc.Cache+"; run kinit")
	for logins := 1; logins <= 2; logins++ {
		kdc.Kinit(time.Now().Add(-time.Minute))
		requireError(t, getNodes(t, c), "the ticket of ann@EXAMPLE.TEST in "+kdc.Cache+" expired at")
		kdc.Kinit(time.Now().Add(50 * time.Minute))
		for range 3 {
			if err := getNodes(t, c); err != nil || guard.Logins() != logins {
				t.Errorf("%d logins, want %d (%v)", guard.Logins(), logins, err)
			}
		}
		guard.Expire()
	}
}

func TestAKeytabLogsInAgainWhenTheCookieEnds(t *testing.T) {
	kdc := clustertest.NewKDC(t)
	guard := kdc.Guard(&clustertest.Manager{})
	address := clustertest.Serve(t, guard)
	for _, connection := range []Connection{
		{Keytab: kdc.Keytab("ann")},
		{Keytab: kdc.Keytab("bob", "ann"), Principal: "ann"},
		{Keytab: kdc.Keytab("ann/host", "ann"), Principal: "ann@" + clustertest.Realm},
	} {
		c := connect(t, connection, address)
		for range 2 {
			if err := getNodes(t, c); err != nil {
				t.Error(err)
			}
			guard.Expire()
		}
	}
	if guard.Logins() != 6 {
		t.Errorf("%d logins, want 6", guard.Logins())
	}
}

func TestKerberosFailuresNameTheirCause(t *testing.T) {
	kdc := clustertest.NewKDC(t)
	address := clustertest.Serve(t, kdc.Guard(&clustertest.Manager{}))
	whole, _ := os.ReadFile(kdc.Keytab("ann"))
	dir := t.TempDir()
	for want, connection := range map[string]Connection{
		"export the keytab again":                   {Keytab: kdc.StaleKeytab()},
		"does not know that principal":              {Keytab: kdc.Keytab("bob")},
		"ann@EXAMPLE.TEST and bob@EXAMPLE.TEST; na": {Keytab: kdc.Keytab("ann", "bob")},
		"--principal needs --keytab":                {Principal: "ann"},
		"cut is not a keytab, or is damaged":        {Keytab: write(t, dir, "cut", string(whole[:len(whole)-2]))},
	} {
		c, err := NewClient([]string{address}, "", connection)
		if err == nil {
			err = getNodes(t, c)
		}
		requireError(t, err, want)
		if strings.Contains(fmt.Sprint(err), string(kdc.Key())) {
			t.Errorf("the key is in %q", err)
		}
	}
	for cache, want := range map[string]string{
		"KEYRING:persistent:0":           "type KEYRING, and yarnsim reads only files; run 'export KRB5CCNAME=FILE:",
		"KCM:":                           "type KCM",
		write(t, dir, "empty", ""):       "is not a ticket cache",
		write(t, dir, "cut", "\x05\x04"): "is not a ticket cache",
	} {
		t.Setenv("KRB5CCNAME", cache)
		requireError(t, getNodes(t, connect(t, Connection{}, address)), want)
	}
	byKeytab := Connection{Keytab: kdc.Keytab("ann")}
	requireError(t, getNodes(t, connect(t, byKeytab, strings.Replace(address, "127.0.0.1", "localhost", 1))), "no ticket for HTTP/localhost: the KDC does not know that service")
	t.Setenv("KRB5_CONFIG", write(t, dir, "krb5.conf", "[libdefaults]\ndns_lookup_kdc = false\n"))
	requireError(t, getNodes(t, connect(t, byKeytab, address)), "no KDC of the realm answers")
}

func TestKerberosFilesAsSystemsShipThem(t *testing.T) {
	kdc := clustertest.NewKDC(t)
	address := clustertest.Serve(t, kdc.Guard(&clustertest.Manager{}))
	kdc.Kinit(time.Now().Add(50 * time.Minute))
	dir, included := filepath.Dir(kdc.Cache), t.TempDir()
	write(t, dir, "primary", filepath.Base(kdc.Cache)+"\n")
	write(t, included, "cluster.conf", "[realms]\r\nEXAMPLE.TEST = {\r\n auth_to_local_names = {\r\n  a = b\r\n }\r\n kdc = "+kdc.Address+" # the first\r\n}\r\n")
	write(t, included, "cluster.conf.rpmsave", "[libdefaults]\ndefault_ccache_name = KCM:\n")
	t.Setenv("KRB5CCNAME", "")
	t.Setenv("KRB5_CONFIG", filepath.Join(dir, "missing")+string(filepath.ListSeparator)+write(t, dir, "shipped", "includedir "+included+
		"\n[libdefaults]\n dns_canonicalize_hostname = fallback\n dns_lookup_kdc = no\n qualify_shortname = \"\"\n default_ccache_name = DIR:"+dir+"\n[realms]\n# none\n"))
	if err := getNodes(t, connect(t, Connection{}, address)); err != nil {
		t.Error(err)
	}
}

func TestUserNameIsSentIfGivenOrAskedFor(t *testing.T) {
	t.Setenv("HADOOP_USER_NAME", "local")
	serve := func(takesAnonymous bool) string {
		return clustertest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if !takesAnonymous && !r.URL.Query().Has("user.name") {
				w.Header().Set("WWW-Authenticate", "PseudoAuth")
				w.WriteHeader(http.StatusUnauthorized)
			}
			fmt.Fprintf(w, "%q", r.URL.Query().Get("user.name"))
		}))
	}
	for want, c := range map[string]*Client{
		`""`:      connect(t, Connection{}, serve(true)),
		`"yarn"`:  connect(t, Connection{UserName: "yarn"}, serve(true)),
		`"ann"`:   connect(t, Connection{}, serve(true)+"?user.name=ann"),
		`"local"`: connect(t, Connection{}, serve(false)),
	} {
		if got, err := c.Get(t.Context(), NodesPage, nil); string(got) != want {
			t.Errorf("the server saw %s (%v), want %s", got, err, want)
		}
	}
}

func TestKnoxGivesWhatItsServicesHave(t *testing.T) {
	manager := &clustertest.Manager{Apps: clustertest.Apps(2)}
	direct := fetch(t, clustertest.Serve(t, manager))
	through := func(services ...string) *Snapshot {
		address, ca := clustertest.ServeTLS(t, clustertest.Knox("pass word", manager, services...))
		connection := Connection{UserName: "ann", CAFile: ca, PasswordFile: write(t, t.TempDir(), "password", "\ufeffpass word\r\n")}
		s, err := Fetch(t.Context(), []string{address + "/gateway/prod"}, "", connection)
		if err != nil {
			t.Fatal(err)
		}
		return s
	}
	if both := through("resourcemanager", "yarn"); fmt.Sprint(both.files) != fmt.Sprint(direct.files) {
		t.Errorf("with both services the files are\n%s", both.files)
	}
	apiOnly := through("resourcemanager")
	requireIn(t, apiOnly.files["nodes.json"], `"nodeHostName":""`)
	if string(apiOnly.Replies[0].Body) != string(direct.Replies[0].Body) || !strings.Contains(apiOnly.Warnings[0], "yarn-site.xml is not saved") {
		t.Errorf("warnings %q, applications %s", apiOnly.Warnings, apiOnly.Replies[0].Body)
	}
}

func TestAWrongPasswordIsTriedOnce(t *testing.T) {
	t.Setenv(PasswordVariable, "wrong")
	var tries atomic.Int32
	knox := clustertest.Knox("right", nil)
	counting := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			tries.Add(1)
		}
		knox.ServeHTTP(w, r)
	})
	addresses := []string{clustertest.Serve(t, counting) + "/gateway/prod", clustertest.Serve(t, counting) + "/gateway/prod"}
	_, err := Fetch(t.Context(), addresses, "", Connection{UserName: "ann"})
	requireError(t, err, "it refuses the password of ann")
	if tries.Load() != 1 {
		t.Errorf("%d tries by a fetch", tries.Load())
	}
	client := connect(t, Connection{UserName: "ann"}, addresses[0])
	for range 3 {
		_, err = client.Apps(t.Context(), AppsQuery{})
		requireError(t, err, "it refuses the password of ann")
	}
	if tries.Load() != 2 {
		t.Errorf("%d tries by three polls", tries.Load()-1)
	}
	t.Setenv(PasswordVariable, "another")
	if _, _ = client.Apps(t.Context(), AppsQuery{}); tries.Load() != 3 {
		t.Errorf("%d tries of a new password", tries.Load()-2)
	}
}

func TestAPasswordThatWasRefusedInPassingIsTriedAgainLater(t *testing.T) {
	t.Setenv(PasswordVariable, "right")
	var isDirectoryAway atomic.Bool
	knox := clustertest.Knox("right", &clustertest.Manager{Apps: clustertest.Apps(1)}, "resourcemanager")
	address := clustertest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if isDirectoryAway.Load() {
			r.Header.Del("Authorization")
		}
		knox.ServeHTTP(w, r)
	}))
	client := connect(t, Connection{UserName: "ann"}, address+"/gateway/prod")
	isDirectoryAway.Store(true)
	_, err := client.Apps(t.Context(), AppsQuery{})
	requireError(t, err, "it refuses the password of ann")

	isDirectoryAway.Store(false)
	client.servers[0].refusedAt = client.servers[0].refusedAt.Add(-passwordRest)
	if _, err := client.Apps(t.Context(), AppsQuery{}); err != nil {
		t.Error(err)
	}
}

func TestNoPasswordCrossesANetworkInClearText(t *testing.T) {
	t.Setenv(PasswordVariable, "right")
	mock := clustertest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" {
			t.Error("the password was sent")
		}
		clustertest.Knox("right", nil).ServeHTTP(w, r)
	}))
	c := connect(t, Connection{UserName: "ann"}, "http://knox.test/gateway/prod")
	leadTo(c, mock)
	requireError(t, getNodes(t, c), "use its https address")
}

// leadTo makes the client reach a mock, whatever name its address has.
func leadTo(c *Client, mock string) {
	transport := c.servers[0].transport
	transport.Proxy = nil
	transport.DialContext = func(context.Context, string, string) (net.Conn, error) {
		return net.Dial("tcp", mock[strings.Index(mock, "//")+2:])
	}
}

func TestOnlyTheNamedAuthorityIsTrusted(t *testing.T) {
	address, ca := clustertest.ServeTLS(t, &clustertest.Manager{})
	if err := getNodes(t, connect(t, Connection{CAFile: ca}, address)); err != nil {
		t.Error(err)
	}
	requireError(t, getNodes(t, connect(t, Connection{}, address)), "--cacert")
	other := write(t, t.TempDir(), "other.der", string(selfSigned(t, "other").Certificate[0]))
	requireError(t, getNodes(t, connect(t, Connection{CAFile: other}, address)), "--cacert")
	misnamed := connect(t, Connection{CAFile: ca}, "https://rm.test")
	leadTo(misnamed, address)
	requireError(t, getNodes(t, misnamed), "not rm.test")
	plain := strings.Replace(clustertest.Serve(t, &clustertest.Manager{}), "http", "https", 1)
	requireError(t, getNodes(t, connect(t, Connection{}, plain)), "write http://")
	_, err := NewClient([]string{address}, "", Connection{CAFile: write(t, t.TempDir(), "all.jks", "\xfe\xed\xfe\xed")})
	requireError(t, err, "keytool")
}

func TestACommonNameCountsWhereThereIsNoOther(t *testing.T) {
	certificate := selfSigned(t, "rm.test")
	server := httptest.NewUnstartedServer(&clustertest.Manager{})
	server.TLS = &tls.Config{Certificates: []tls.Certificate{certificate}}
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	ca := write(t, t.TempDir(), "rm.der", string(certificate.Certificate[0]))
	for host, isTrusted := range map[string]bool{"RM.test": true, "other.test": false, "127.0.0.1": false} {
		c := connect(t, Connection{CAFile: ca}, "https://"+host)
		leadTo(c, server.URL)
		if err := getNodes(t, c); (err == nil) != isTrusted {
			t.Errorf("%s: %v", host, err)
		}
	}
}

func selfSigned(t *testing.T, commonName string) tls.Certificate {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	template := &x509.Certificate{Subject: pkix.Name{CommonName: commonName}, NotAfter: time.Now().Add(time.Hour)}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		t.Fatal(err)
	}
	return tls.Certificate{Certificate: [][]byte{signed}, PrivateKey: key}
}
