package kerberos

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jcmturner/gokrb5/v8/client"
	"github.com/jcmturner/gokrb5/v8/credentials"
	"github.com/jcmturner/gokrb5/v8/iana/nametype"
	"github.com/jcmturner/gokrb5/v8/types"

	"yarnsim/internal/files/input"
)

const useAFile = "run 'export KRB5CCNAME=FILE:/tmp/krb5cc_$(id -u)' and then kinit, or give --keytab"

// cachePath returns the file in which kinit keeps the tickets.
func cachePath(p profile) (string, error) {
	name := cmp.Or(os.Getenv("KRB5CCNAME"), p.setting("default_ccache_name"), "/tmp/krb5cc_%{uid}")
	uid, userName := strconv.Itoa(os.Getuid()), ""
	if current, err := user.Current(); err == nil {
		userName = current.Username
	}
	name = strings.NewReplacer("%{uid}", uid, "%{euid}", uid, "%{USERID}", uid, "%{username}", userName, "%{TEMP}", os.TempDir()).Replace(name)
	kind, path, hasKind := strings.Cut(name, ":")
	switch {
	case !hasKind || filepath.IsAbs(name):
		return name, nil
	case kind == "FILE":
		return path, nil
	case kind == "DIR" && strings.HasPrefix(path, ":"):
		return path[1:], nil
	case kind == "DIR":
		primary, _ := os.ReadFile(filepath.Join(path, "primary"))
		return filepath.Join(path, cmp.Or(strings.TrimSpace(string(primary)), "tkt")), nil
	default:
		return "", fmt.Errorf("the tickets are kept in a cache of the type %s, and yarnsim reads only files; %s", kind, useAFile)
	}
}

func clientFromCache(p profile) (*client.Client, error) {
	path, err := cachePath(p)
	if err != nil {
		return nil, err
	}
	content, err := input.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there are no tickets in %s; run kinit, or give --keytab. If klist shows tickets elsewhere, %s", path, useAFile)
	} else if err != nil {
		return nil, err
	}
	var cache credentials.CCache
	if !parses(cache.Unmarshal, content) {
		return nil, fmt.Errorf("%s is not a ticket cache, or is damaged; run kinit", path)
	}
	owner := cache.GetClientPrincipalName().PrincipalNameString() + "@" + cache.GetClientRealm()
	granting, found := cache.GetEntry(types.NewPrincipalName(nametype.KRB_NT_SRV_INST, "krbtgt/"+cache.GetClientRealm()))
	switch {
	case !found:
		return nil, fmt.Errorf("%s has no ticket-granting ticket of %s; run kinit", path, owner)
	case granting.EndTime.Before(time.Now()):
		return nil, fmt.Errorf("the ticket of %s in %s expired at %s; run kinit, or give --keytab", owner, path, granting.EndTime.UTC().Format("2006-01-02 15:04 MST"))
	}
	return client.NewFromCCache(&cache, p.config())
}

// parses reports whether one of the library's readers takes the content. They panic on some damage, and their
// errors quote the content, keys and all, so no more than that may leave here.
func parses(unmarshal func([]byte) error, content []byte) (ok bool) {
	defer func() { ok = recover() == nil && ok }()
	return unmarshal(slices.Clip(content)) == nil
}
