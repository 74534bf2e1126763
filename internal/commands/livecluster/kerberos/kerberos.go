// Package kerberos makes the SPNEGO tokens with which Hadoop's web servers are asked, from the tickets of kinit or from a keytab.
package kerberos

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"strings"

	"github.com/jcmturner/gokrb5/v8/client"
	"github.com/jcmturner/gokrb5/v8/spnego"
)

// A Login names whom to log in as. The zero value is the owner of the ticket cache.
type Login struct {
	Keytab, Principal string
}

// Check finds what is wrong with the keytab, without asking a KDC.
func (l Login) Check() error {
	if l.Keytab == "" && l.Principal != "" {
		return errors.New("--principal needs --keytab; without one, kinit decides whom to log in as")
	}
	if l.Keytab == "" {
		return nil
	}
	_, _, err := l.readKeytab()
	return err
}

// Authorization returns the value of that header for one request to a host. It starts from the files each time, so
// it sees a renewed cache or a new keytab. That is seldom, since Hadoop answers a token with a cookie that lasts for hours.
func (l Login) Authorization(ctx context.Context, host string) (string, error) {
	p, err := readProfile()
	if err != nil {
		return "", err
	}
	open := clientFromCache
	if l.Keytab != "" {
		open = l.clientFromKeytab
	}
	session, err := open(p)
	if err != nil {
		return "", err
	}
	defer session.Destroy()
	host = plainHost(host)
	header, err := authorization(session, host)
	if errors.Is(err, ErrUnknownService) && p.allows("dns_canonicalize_hostname") {
		if canonical := canonicalHost(ctx, host); canonical != "" && canonical != host {
			return authorization(session, canonical)
		}
	}
	return header, err
}

func authorization(session *client.Client, host string) (string, error) {
	service := "HTTP/" + host
	token, err := spnego.SPNEGOClient(session, service).InitSecContext()
	if err != nil {
		return "", fmt.Errorf("there is no ticket for %s: %w", service, explain(err))
	}
	encoded, err := token.Marshal()
	if err != nil {
		return "", err
	}
	return "Negotiate " + base64.StdEncoding.EncodeToString(encoded), nil
}

func plainHost(host string) string { return strings.ToLower(strings.TrimSuffix(host, ".")) }

// canonicalHost returns the full name behind an alias, a short name or a number, or "".
func canonicalHost(ctx context.Context, host string) string {
	if net.ParseIP(host) == nil {
		name, _ := net.DefaultResolver.LookupCNAME(ctx, host)
		return plainHost(name)
	}
	names, _ := net.DefaultResolver.LookupAddr(ctx, host)
	if len(names) == 0 {
		return ""
	}
	return plainHost(names[0])
}

// ErrUnreachable says that no KDC answered, which may pass.
var ErrUnreachable = errors.New("no KDC of the realm answers; check krb5.conf, or name another with KRB5_CONFIG")

// ErrUnknownService says that the fault is with one host, and not with the login.
var ErrUnknownService = errors.New("the KDC does not know that service; write the host's full name, as its principal has it")

var (
	errStaleKey = errors.New("the KDC has another key; export the keytab again")
	errClock    = errors.New("this machine's clock is too far from the KDC's")
)

// causes go by the text of the library's errors, which keep nothing else of theirs.
var causes = []struct {
	sign  string
	cause error
}{
	{"KDC_ERR_S_PRINCIPAL_UNKNOWN", ErrUnknownService},
	{"KDC_ERR_C_PRINCIPAL_UNKNOWN", errors.New("the KDC does not know that principal")},
	{"KDC_ERR_PREAUTH_FAILED", errStaleKey},
	{"clock skew", errClock},
	{"KRB_AP_ERR_SKEW", errClock},
	{"keytab incorrect", errStaleKey},
	{"KRB_AP_ERR_TKT_EXPIRED", errors.New("the ticket has expired; run kinit")},
	{"Networking_Error", ErrUnreachable},
	{"any defined KDCs", ErrUnreachable},
}

func explain(err error) error {
	for _, known := range causes {
		if strings.Contains(err.Error(), known.sign) {
			return known.cause
		}
	}
	return err
}
