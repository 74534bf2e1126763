package livecluster

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"regexp"

	"yarnsim/traces/formats/rest"
)

// An outlook says what is worth trying after a failure.
type outlook int

const (
	refused   outlook = iota // nothing: that is the cluster's answer
	unusable                 // another address
	faltering                // another address, and this one again at once
	down                     // the same, and a standby may take over
	standby                  // the same, and this one may take over
)

// A failure is why one server gave no page. It quotes nothing that the server sent, which might echo a credential.
type failure struct {
	page    string // or the server, if every page would fail alike
	err     error
	outlook outlook
	status  int // of HTTP, or 0
}

func (f *failure) Error() string { return f.page + ": " + f.err.Error() }
func (f *failure) Unwrap() error { return f.err }

// isOfThePage reports whether the server may well give other pages.
func (f *failure) isOfThePage() bool {
	return f.status != 0 && f.status != http.StatusUnauthorized && f.outlook != down && f.outlook != standby
}

// pageFailure returns nil unless an error of Get is that of one server, which may well give other pages.
func pageFailure(err error) *failure {
	if failed, isOne := err.(*failure); isOne && failed.isOfThePage() {
		return failed
	}
	return nil
}

// ofAServer returns nil for an error that is not a server's failure to give a page.
func ofAServer(err error) error {
	if _, isFailure := errors.AsType[*failure](err); isFailure {
		return err
	}
	return nil
}

func networkFailure(err error) *failure {
	_, isPlain := errors.AsType[tls.RecordHeaderError](err)
	_, isStranger := errors.AsType[x509.UnknownAuthorityError](err)
	_, isInvalid := errors.AsType[*tls.CertificateVerificationError](err)
	lookup, isLookup := errors.AsType[*net.DNSError](err)
	switch {
	case isPlain:
		return &failure{err: errors.New("it does not speak TLS; write http:// in place of https://"), outlook: unusable}
	case isStranger:
		return &failure{err: errors.New("its certificate is signed by an unknown authority; give the authority's certificate with --cacert"), outlook: unusable}
	case isInvalid, isLookup && lookup.IsNotFound:
		return &failure{err: err, outlook: unusable}
	default:
		return &failure{err: err, outlook: down}
	}
}

var (
	gssFailure = regexp.MustCompile(`GSSException`)
	errStandby = errors.New("it is a standby ResourceManager")
)

// failure returns nil if the reply is the page.
func (r *reply) failure(isXML bool) *failure {
	failed := &failure{status: r.status, err: fmt.Errorf("it answers %d %s", r.status, http.StatusText(r.status))}
	elsewhere, err := url.Parse(r.header.Get("Location"))
	isRedirect := r.status/100 == 3 && err == nil && elsewhere.Host != ""
	switch {
	case isRedirect && r.status == http.StatusTemporaryRedirect:
		failed.outlook = standby
		failed.err = fmt.Errorf("it redirects to %s://%s, as a standby ResourceManager does; name that address too if you mean it", elsewhere.Scheme, elsewhere.Host)
	case isRedirect:
		failed.outlook = unusable
		failed.err = fmt.Errorf("it redirects to %s://%s, which yarnsim does not follow; if that is a page for signing in, "+
			"name an address that takes a password or Kerberos", elsewhere.Scheme, elsewhere.Host)
	case rest.StandbyText.Match(r.body):
		failed.outlook, failed.err = standby, errStandby
	case r.status == http.StatusUnauthorized:
		failed.err = fmt.Errorf("%w, and offers no login that yarnsim knows; try --user-name, or save the replies with curl and import the files", failed.err)
	case r.status == http.StatusForbidden:
		failed.err = fmt.Errorf("%w; log in as a user who may view it, such as one in yarn.admin.acl", failed.err)
	case r.status == http.StatusBadGateway, r.status == http.StatusServiceUnavailable, r.status == http.StatusGatewayTimeout:
		failed.outlook = down
	case r.status == http.StatusInternalServerError, r.status == http.StatusTooManyRequests, r.status == http.StatusRequestTimeout:
		failed.outlook = faltering
	case r.status != http.StatusOK:
	case !isXML && !json.Valid(r.body):
		failed.outlook = unusable
		failed.err = errors.New("the reply is not JSON; name the web address of the ResourceManager, usually on port 8088")
	default:
		return nil
	}
	return failed
}
