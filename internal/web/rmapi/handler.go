package rmapi

import (
	"bufio"
	"fmt"
	"mime"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"

	"yarnsim/internal/text/human"
	"yarnsim/sim"
)

const api = "/ws/v1/cluster"

// A page makes a reply of the REST API, or refuses.
type page func(*snapshot, *http.Request) (*document, *remoteException)

// pages are by their patterns below api.
var pages = map[string]page{
	"":                 (*snapshot).infoPage,
	"/info":            (*snapshot).infoPage,
	"/metrics":         (*snapshot).metricsPage,
	"/scheduler":       (*snapshot).schedulerPage,
	"/scheduler-conf":  (*snapshot).schedulerConfPage,
	"/nodes":           (*snapshot).nodesPage,
	"/nodes/{node}":    (*snapshot).nodePage,
	"/get-node-labels": (*snapshot).labelsPage,
	"/appstatistics":   (*snapshot).statisticsPage,
	"/apps":            (*snapshot).appsPage,

	"/apps/{app}":             ofApp((*snapshot).appPage),
	"/apps/{app}/state":       ofApp((*snapshot).appStatePage),
	"/apps/{app}/queue":       ofApp((*snapshot).appQueuePage),
	"/apps/{app}/priority":    ofApp((*snapshot).appPriorityPage),
	"/apps/{app}/appattempts": ofApp((*snapshot).attemptsPage),

	"/apps/{app}/appattempts/{attempt}":                        ofAttempt((*snapshot).attemptPage),
	"/apps/{app}/appattempts/{attempt}/containers":             ofAttempt((*snapshot).containersPage),
	"/apps/{app}/appattempts/{attempt}/containers/{container}": ofAttempt((*snapshot).containerPage),
}

// servlets are the paths beside the REST API, which each have a format of their own.
var servlets = map[string]func(*snapshot, http.ResponseWriter, *http.Request){
	"/jmx":     (*snapshot).serveJMX,
	"/metrics": (*snapshot).servePrometheus,
	"/prom":    (*snapshot).servePrometheus, // where Hadoop has it
	"/conf":    (*snapshot).serveConf,
	"/cluster": (*snapshot).serveFrontPage,
}

// Serves reports whether a URL path belongs to this API.
func Serves(urlPath string) bool {
	clean := path.Clean("/" + urlPath)
	return servlets[clean] != nil || clean == api || strings.HasPrefix(clean, api+"/")
}

// Handler answers GET and HEAD as of the moment that now gives, which it asks once for each request.
// It is safe for concurrent use, and the moment may jump either way.
func (r *Run) Handler(now func() sim.Time) http.Handler {
	mux := http.NewServeMux()
	for pattern, page := range pages {
		mux.HandleFunc(api+pattern, func(w http.ResponseWriter, request *http.Request) {
			found, refusal := page(r.snapshotAt(now()), request)
			if refusal != nil {
				refuse(w, request, refusal)
			} else {
				reply(w, request, http.StatusOK, found)
			}
		})
	}
	for pattern, serve := range servlets {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, request *http.Request) { serve(r.snapshotAt(now()), w, request) })
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, request *http.Request) {
		refuse(w, request, notFound("a simulated run has no page %.200q", request.URL.Path))
	})
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		w.Header().Set("Cache-Control", "no-cache")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		if request.Method != http.MethodGet && request.Method != http.MethodHead {
			w.Header().Set("Allow", "GET, HEAD")
			refuse(w, request, readOnly)
			return
		}
		// The mux would redirect to the clean path, and so lose a prefix that has been stripped.
		request = request.Clone(request.Context())
		request.URL.Path, request.URL.RawPath = path.Clean("/"+request.URL.Path), ""
		mux.ServeHTTP(w, request)
	})
}

// serveFrontPage stands for the web interface, by which clients tell that a ResourceManager is the active one.
func (s *snapshot) serveFrontPage(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	fmt.Fprintf(w, "This is a cluster that yarnsim has simulated, %s into its run. Its API is under %s.\n", human.Duration(int64(s.now)), api)
}

const (
	jsonType = "application/json"
	xmlType  = "application/xml"
)

func refuse(w http.ResponseWriter, request *http.Request, refusal *remoteException) {
	reply(w, request, refusal.status, refusal.document())
}

func reply(w http.ResponseWriter, request *http.Request, status int, d *document) {
	mediaType, acceptable := negotiate(request, jsonType, xmlType)
	if !acceptable && status == http.StatusOK {
		status, d = notAcceptable.status, notAcceptable.document()
	}
	w.Header().Add("Vary", "Accept")
	send(w, status, mediaType, func(p *printer) {
		if mediaType == xmlType {
			p.xmlDocument(d)
		} else {
			p.jsonDocument(d)
		}
	})
}

// send streams a body, so that a long reply takes no more memory than a short one.
func send(w http.ResponseWriter, status int, mediaType string, write func(*printer)) {
	w.Header().Set("Content-Type", mediaType+"; charset=utf-8")
	w.WriteHeader(status)
	p := &printer{out: bufio.NewWriterSize(w, 32<<10)}
	write(p)
	_ = p.out.Flush() // nobody is left to hear of a failure
}

// negotiate returns the offer that a request likes best: by quality, then by being named, then in its own order.
// If it likes none, that is the first offer.
func negotiate(request *http.Request, offers ...string) (best string, acceptable bool) {
	header := strings.Join(request.Header.Values("Accept"), ",")
	best, bestQuality, bestIsNamed := offers[0], 0.0, false
	for entry := range strings.SplitSeq(header, ",") {
		wanted, parameters, _ := mime.ParseMediaType(entry)
		quality, err := strconv.ParseFloat(parameters["q"], 64)
		if err != nil {
			quality = 1
		}
		switch isNamed := slices.Contains(offers, wanted); {
		case quality <= 0:
		case isNamed && (quality > bestQuality || quality == bestQuality && !bestIsNamed):
			best, bestQuality, bestIsNamed = wanted, quality, true
		case (wanted == "*/*" || wanted == "application/*") && quality > bestQuality:
			best, bestQuality, bestIsNamed = offers[0], quality, false
		}
	}
	return best, bestQuality > 0 || strings.TrimSpace(header) == ""
}
