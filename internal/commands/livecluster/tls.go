package livecluster

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"strings"

	"yarnsim/internal/files/input"
)

// readAuthorities returns the system's and those in the file, or nil if no file is named.
func readAuthorities(path string) (*x509.CertPool, error) {
	if path == "" {
		return nil, nil
	}
	content, err := input.ReadFile(path)
	if err != nil {
		return nil, err
	}
	pool, err := x509.SystemCertPool()
	if err != nil {
		pool = x509.NewCertPool()
	}
	if pool.AppendCertsFromPEM(bytes.TrimPrefix(content, []byte("\ufeff"))) {
		return pool, nil
	}
	binary, err := x509.ParseCertificate(content)
	if err != nil {
		return nil, fmt.Errorf("%s has no certificate in PEM; a Java truststore gives that with 'keytool -list -rfc -keystore FILE'", path)
	}
	pool.AddCert(binary)
	return pool, nil
}

// trusting verifies a host's certificate as curl and Java do. Unlike Go, they take the common name of one that has no
// alternative names, and the guides to Hadoop's TLS make such certificates.
func trusting(authorities *x509.CertPool, host string) *tls.Config {
	verify := func(state tls.ConnectionState) error {
		leaf, name := state.PeerCertificates[0], cmp.Or(state.ServerName, host) // a number is not sent as a name
		options := x509.VerifyOptions{Roots: authorities, Intermediates: x509.NewCertPool(), DNSName: name}
		for _, certificate := range state.PeerCertificates[1:] {
			options.Intermediates.AddCert(certificate)
		}
		if len(leaf.DNSNames)+len(leaf.IPAddresses) == 0 && strings.EqualFold(leaf.Subject.CommonName, name) {
			options.DNSName = ""
		}
		if _, err := leaf.Verify(options); err != nil {
			return &tls.CertificateVerificationError{UnverifiedCertificates: state.PeerCertificates, Err: err}
		}
		return nil
	}
	return &tls.Config{InsecureSkipVerify: true, VerifyConnection: verify} // verify takes the place of what is skipped
}
