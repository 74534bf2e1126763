package clustertest

import (
	"crypto/rand"
	"encoding/base64"
	"net/http"
	"strings"
	"sync"

	"github.com/jcmturner/gokrb5/v8/service"
	"github.com/jcmturner/gokrb5/v8/spnego"
)

// A Guard stands before a server as Hadoop's AuthenticationFilter does: it takes a SPNEGO token, and gives a cookie.
type Guard struct {
	kdc  *KDC
	next http.Handler

	mutex  sync.Mutex
	cookie string
	logins int
}

// Guard checks tokens against the key of Service.
func (k *KDC) Guard(next http.Handler) *Guard { return &Guard{kdc: k, next: next, cookie: rand.Text()} }

// Logins counts the tokens that it has accepted.
func (g *Guard) Logins() int {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return g.logins
}

// Expire ends the cookie that it has given, and returns it.
func (g *Guard) Expire() (cookie string) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	cookie, g.cookie = g.cookie, rand.Text()
	return cookie
}

func (g *Guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if cookie, err := r.Cookie("hadoop.auth"); err != nil || cookie.Value != "u=ann&s="+g.cookie || !cookie.Quoted {
		if !g.accepts(r.Header.Get("Authorization")) {
			w.Header().Set("WWW-Authenticate", "Negotiate")
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		g.logins++
		w.Header().Set("Set-Cookie", `hadoop.auth="u=ann&s=`+g.cookie+`"; Path=/; HttpOnly`)
	}
	g.next.ServeHTTP(w, r)
}

func (g *Guard) accepts(authorization string) bool {
	encoded, _ := base64.StdEncoding.DecodeString(strings.TrimPrefix(authorization, "Negotiate "))
	var outer spnego.SPNEGOToken
	var inner spnego.KRB5Token
	if outer.Unmarshal(encoded) != nil || inner.Unmarshal(outer.NegTokenInit.MechTokenBytes) != nil {
		return false
	}
	valid, user, _ := service.VerifyAPREQ(&inner.APReq, service.NewSettings(g.kdc.keys, service.KeytabPrincipal(Service)))
	return valid && user.UserName() == "ann"
}

// Knox returns a gateway that takes ann's password, and has the services of the topology "prod" that are named:
// resourcemanager or yarn. Like the real one, the first blanks the nodes' names.
func Knox(password string, manager http.Handler, services ...string) http.Handler {
	routes := http.NewServeMux()
	for _, name := range services {
		prefix := "/gateway/prod/" + name
		if name == "yarn" {
			routes.Handle(prefix+"/", http.StripPrefix(prefix, manager))
			continue
		}
		routes.HandleFunc(prefix+"/v1/cluster/", func(w http.ResponseWriter, r *http.Request) {
			r.URL.Path = "/ws" + strings.TrimPrefix(r.URL.Path, prefix)
			manager.ServeHTTP(blanking{w}, r)
		})
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, given, _ := r.BasicAuth(); user != "ann" || given != password {
			w.Header().Set("WWW-Authenticate", `BASIC realm="application"`)
			http.Error(w, "you sent "+given+" in "+r.Header.Get("Authorization"), http.StatusUnauthorized)
			return
		}
		routes.ServeHTTP(w, r)
	})
}

type blanking struct{ http.ResponseWriter }

func (b blanking) Write(text []byte) (int, error) {
	return b.ResponseWriter.Write([]byte(strings.ReplaceAll(string(text), `"nodeHostName":"w1"`, `"nodeHostName":""`)))
}
