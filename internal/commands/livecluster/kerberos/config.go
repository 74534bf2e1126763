package kerberos

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/jcmturner/gokrb5/v8/config"
	"github.com/jcmturner/gokrb5/v8/iana/etypeID"

	"yarnsim/internal/files/input"
)

// A profile holds the values of krb5.conf in their order, by paths such as "realms/EXAMPLE.COM/kdc".
// The library's own reader follows no includes, and refuses values that current systems ship with.
type profile map[string][]string

// readProfile reads the files that KRB5_CONFIG lists, or the system's. A missing one counts as empty, as for kinit.
func readProfile() (profile, error) {
	p := profile{}
	for _, path := range filepath.SplitList(cmp.Or(os.Getenv("KRB5_CONFIG"), "/etc/krb5.conf")) {
		if err := p.read(path, 0); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return p, nil
}

func (p profile) read(path string, depth int) error {
	const maxDepth = 8
	if depth > maxDepth {
		return fmt.Errorf("%s includes itself", path)
	}
	text, err := input.ReadFile(path)
	if err != nil {
		return err
	}
	var within []string
	for line := range strings.Lines(strings.TrimPrefix(string(text), "\ufeff")) {
		line = strings.TrimSpace(line)
		key, value, isRelation := strings.Cut(line, "=")
		key, value = strings.TrimSpace(key), strings.TrimSpace(value)
		switch {
		case line == "" || line[0] == '#' || line[0] == ';':
		case includeLine.MatchString(line):
			if err := p.include(line, depth); err != nil {
				return err
			}
		case line[0] == '[':
			section, _, _ := strings.Cut(line[1:], "]")
			within = []string{section}
		case line[0] == '}' && len(within) > 1:
			within = within[:len(within)-1]
		case isRelation && strings.HasPrefix(value, "{"):
			within = append(within, key)
		case isRelation && value != "":
			name := strings.Join(within, "/") + "/" + key
			p[name] = append(p[name], strings.Trim(strings.Fields(value)[0], `"`))
		}
	}
	return nil
}

var (
	includeLine = regexp.MustCompile(`^include(dir)?\s+([^=\s].*)$`)
	// includedName matches the files that count in an included folder.
	includedName = regexp.MustCompile(`^([\w-]+|[^.].*\.conf)$`)
)

// include passes over what is missing or private, since the file may have been copied from the cluster.
func (p profile) include(line string, depth int) error {
	match := includeLine.FindStringSubmatch(line)
	paths := []string{match[2]}
	if isFolder := match[1] != ""; isFolder {
		entries, _ := os.ReadDir(match[2])
		paths = nil
		for _, entry := range entries {
			if !entry.IsDir() && includedName.MatchString(entry.Name()) {
				paths = append(paths, filepath.Join(match[2], entry.Name()))
			}
		}
	}
	for _, path := range paths {
		err := p.read(path, depth+1)
		if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
			return err
		}
	}
	return nil
}

// setting returns one of [libdefaults], or "". The first value counts.
func (p profile) setting(key string) string { return cmp.Or(p["libdefaults/"+key]...) }

// allows reports whether a switch that is on by default has been left on.
func (p profile) allows(key string) bool {
	return !slices.Contains([]string{"false", "no", "n", "off", "0", "nil"}, strings.ToLower(p.setting(key)))
}

// ciphers are those that the library has and that KDCs still use, the preferred first.
var ciphers = []int32{
	etypeID.AES256_CTS_HMAC_SHA1_96, etypeID.AES128_CTS_HMAC_SHA1_96,
	etypeID.AES256_CTS_HMAC_SHA384_192, etypeID.AES128_CTS_HMAC_SHA256_128, etypeID.RC4_HMAC,
}

func (p profile) config() *config.Config {
	c := config.New()
	c.LibDefaults.DefaultRealm = p.setting("default_realm")
	c.LibDefaults.DNSLookupKDC = p.allows("dns_lookup_kdc")
	c.LibDefaults.DefaultTktEnctypeIDs, c.LibDefaults.DefaultTGSEnctypeIDs = ciphers, ciphers
	c.LibDefaults.UDPPreferenceLimit = 2 // TCP first, since Active Directory's tickets outgrow a datagram; 1 would rule out UDP
	for name, values := range p {
		switch steps := strings.Split(name, "/"); {
		case len(steps) == 3 && steps[0] == "realms" && steps[2] == "kdc":
			realm := config.Realm{Realm: steps[1]}
			for _, kdc := range values {
				realm.KDC = append(realm.KDC, withPort(kdc))
			}
			c.Realms = append(c.Realms, realm)
		case len(steps) == 2 && steps[0] == "domain_realm":
			domain := strings.ToLower(steps[1])
			c.DomainRealm[domain] = values[0]
			if p["domain_realm/."+steps[1]] == nil { // a host's entry also covers the names below it
				c.DomainRealm["."+domain] = values[0]
			}
		}
	}
	return c
}

func withPort(kdc string) string {
	if _, _, err := net.SplitHostPort(kdc); err == nil {
		return kdc
	}
	return net.JoinHostPort(strings.Trim(kdc, "[]"), "88")
}
