package livecluster

import (
	"cmp"
	"context"
	"crypto/x509"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"time"
)

const (
	maxReplyBytes  = 512 << 20
	connectTimeout = 10 * time.Second
	answerTimeout  = 2 * time.Minute // until a reply begins
	replyTimeout   = 5 * time.Minute
)

// A server is one address that the user named. Whatever logs in there, cookies too, is kept here and goes nowhere else.
type server struct {
	address
	connection Connection
	// transport is used without an http.Client, so that no redirect can be followed.
	transport *http.Transport
	cookies   *cookiejar.Jar
	// wantsPassword is set once it has asked for one.
	wantsPassword   bool
	refusedPassword string
	refusedAt       time.Time
}

func newServer(at address, connection Connection, authorities *x509.CertPool) *server {
	transport := &http.Transport{
		Proxy:                 http.ProxyFromEnvironment,
		DialContext:           (&net.Dialer{Timeout: connectTimeout}).DialContext,
		TLSHandshakeTimeout:   connectTimeout,
		ResponseHeaderTimeout: answerTimeout,
		IdleConnTimeout:       time.Minute,
	}
	if authorities != nil {
		transport.TLSClientConfig = trusting(authorities, at.base.Hostname())
	}
	connection.UserName = cmp.Or(at.user, connection.UserName)
	cookies, _ := cookiejar.New(nil) // it never fails
	return &server{address: at, connection: connection, transport: transport, cookies: cookies}
}

// get returns a page, or why not.
func (s *server) get(ctx context.Context, path string, query url.Values) (body []byte, failed *failure) {
	for _, route := range s.routes(path) {
		body, next := s.getAt(ctx, route, query, path == ConfPage)
		if next == nil {
			return body, nil
		}
		next.page = s.base.String()
		if next.isOfThePage() {
			next.page = route
		}
		if failed == nil || next.status != http.StatusNotFound {
			failed = next
		}
		if next.status == 0 || next.status == http.StatusUnauthorized { // no other route would fare better
			break
		}
	}
	return nil, failed
}

func (s *server) getAt(ctx context.Context, route string, query url.Values, isXML bool) ([]byte, *failure) {
	ctx, cancel := context.WithTimeout(ctx, replyTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, route, nil)
	if err != nil {
		return nil, &failure{err: err, outlook: unusable}
	}
	all := url.Values{}
	maps.Copy(all, s.login)
	maps.Copy(all, query)
	request.URL.RawQuery = all.Encode()
	request.Header.Set("Accept", "application/json")
	if isXML {
		request.Header.Set("Accept", "application/xml")
	}
	reply, failed := s.sendLoggedIn(request)
	if failed != nil {
		return nil, failed
	}
	return reply.body, reply.failure(isXML)
}

// A reply is a server's answer, read to its end.
type reply struct {
	status int
	header http.Header
	body   []byte
}

func (s *server) send(request *http.Request) (*reply, *failure) {
	request = request.Clone(request.Context())
	for _, cookie := range s.cookies.Cookies(request.URL) {
		request.AddCookie(cookie)
	}
	response, err := s.transport.RoundTrip(request)
	if err != nil {
		return nil, networkFailure(err)
	}
	defer response.Body.Close()
	s.cookies.SetCookies(request.URL, response.Cookies())
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	switch {
	case err != nil:
		return nil, &failure{err: fmt.Errorf("the reply breaks off: %w", err), outlook: down}
	case len(body) > maxReplyBytes:
		return nil, &failure{err: fmt.Errorf("the reply is longer than the limit of %d MiB; save it with curl and import the file", maxReplyBytes>>20)}
	}
	return &reply{response.StatusCode, response.Header, body}, nil
}
