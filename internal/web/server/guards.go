package server

import (
	"crypto/subtle"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// whyForeign keeps out the pages of other sites, which a browser on this machine may have open. It returns "" for any other request.
// The port may be another than ours, as it is at the near end of an SSH tunnel.
func whyForeign(r *http.Request) string {
	host := strings.ToLower((&url.URL{Host: r.Host}).Hostname())
	if !slices.Contains([]string{"127.0.0.1", "localhost", "::1"}, host) {
		return "the Host of this request is not this machine; use 127.0.0.1 or localhost"
	}
	for _, origin := range r.Header.Values("Origin") {
		if !strings.EqualFold(origin, "http://"+r.Host) {
			return "the Origin of this request is another site"
		}
	}
	return ""
}

// secretPrefix returns the start of a path that begins with the secret, or "".
// The secret is no cookie, since a browser would send that to every port of the machine.
func (s *Server) secretPrefix(r *http.Request) string {
	first, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	if !s.isSecret(first) {
		return ""
	}
	return "/" + first
}

// isAuthorized is for clients that take no path.
func (s *Server) isAuthorized(r *http.Request) bool {
	_, password, _ := r.BasicAuth()
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return s.isSecret(password) || strings.EqualFold(scheme, "Bearer") && s.isSecret(token)
}

func (s *Server) isSecret(text string) bool {
	return subtle.ConstantTimeCompare([]byte(text), []byte(s.secret)) == 1
}

// setSafeHeaders keeps the address, and so the secret, from leaving the page, and the page from being framed.
func setSafeHeaders(header http.Header) {
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Content-Security-Policy", "frame-ancestors 'none'")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", "no-store")
}

// inTurns lets only so many requests be answered at once, which bounds the memory that their answers take.
// The others wait, for as long as their clients do.
func inTurns(most int) func(http.HandlerFunc) http.HandlerFunc {
	turns := make(chan struct{}, most)
	return func(answer http.HandlerFunc) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			select {
			case turns <- struct{}{}:
				defer func() { <-turns }()
				answer(w, r)
			case <-r.Context().Done():
			}
		}
	}
}
