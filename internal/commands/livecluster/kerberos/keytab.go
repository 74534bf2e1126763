package kerberos

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jcmturner/gokrb5/v8/client"
	"github.com/jcmturner/gokrb5/v8/keytab"

	"yarnsim/internal/files/input"
	"yarnsim/internal/text/human"
)

// readKeytab returns the keys, and the full name of the principal to log in as.
func (l Login) readKeytab() (keys *keytab.Keytab, principal string, err error) {
	content, err := input.ReadFile(l.Keytab)
	if err != nil {
		return nil, "", err
	}
	keys = keytab.New()
	if !parses(keys.Unmarshal, content) || len(keys.Entries) == 0 {
		return nil, "", fmt.Errorf("%s is not a keytab, or is damaged", l.Keytab)
	}
	var all []string
	for _, entry := range keys.Entries {
		all = append(all, entry.Principal.String())
	}
	slices.Sort(all)
	all = slices.Compact(all)
	fitting := slices.DeleteFunc(slices.Clone(all), func(name string) bool {
		return l.Principal != "" && name != l.Principal && !strings.HasPrefix(name, l.Principal+"@")
	})
	if len(fitting) != 1 {
		return nil, "", fmt.Errorf("%s has the keys of %s; name one of those with --principal", l.Keytab, human.List(all))
	}
	return keys, fitting[0], nil
}

func (l Login) clientFromKeytab(p profile) (*client.Client, error) {
	keys, principal, err := l.readKeytab()
	if err != nil {
		return nil, err
	}
	// The KDC answers in the first cipher for which it has a key of the principal, so those of the keytab must come
	// first. The rest may still be needed for the session's key.
	var held []int32
	for _, entry := range keys.Entries {
		if entry.Principal.String() == principal {
			held = append(held, entry.Key.KeyType)
		}
	}
	var first, rest []int32
	for _, cipher := range ciphers {
		if slices.Contains(held, cipher) {
			first = append(first, cipher)
		} else {
			rest = append(rest, cipher)
		}
	}
	if len(first) == 0 {
		return nil, fmt.Errorf("%s has no AES or RC4 key of %s", l.Keytab, principal)
	}
	config := p.config()
	config.LibDefaults.DefaultTktEnctypeIDs = append(first, rest...)
	at := strings.LastIndex(principal, "@")
	// Active Directory does not answer the library's offer of FAST as the library expects.
	session := client.NewWithKeytab(principal[:at], principal[at+1:], keys, config, client.DisablePAFXFAST(true))
	if err := session.Login(); err != nil {
		return nil, fmt.Errorf("%s cannot log in with %s: %w", principal, l.Keytab, explain(err))
	}
	return session, nil
}
