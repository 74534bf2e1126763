package config

import (
	"slices"
	"strings"

	"yarnsim/model"
)

const hdfsSite = "hdfs-site.xml"

// authenticationMethods are those that Hadoop knows.
var authenticationMethods = []string{"simple", "kerberos", "token", "certificate", "kerberos_ssl", "proxy"}

// tokenLifetimes returns the two settings of hdfs-site.xml that bear on a run. They do so only on a secured
// cluster, so elsewhere that file is not opened.
func (r *resolver) tokenLifetimes(f folder, site []definition) ([]definition, error) {
	var given definition
	for _, d := range slices.Concat(site, r.in.overrides()) {
		if d.key == model.AuthenticationKey {
			given = d
		}
	}
	switch method := strings.ToLower(strings.TrimSpace(given.value)); {
	case method == "kerberos", strings.Contains(method, "${"):
	case method == "", slices.Contains(authenticationMethods, method):
		return nil, nil
	default:
		return nil, model.Finding{Source: given.source, Setting: given.key, Message: "must be simple or kerberos"}
	}
	all, err := f.definitions(hdfsSite)
	if err != nil {
		r.warn(model.Source{}, "", "delegation tokens are given Hadoop's default lifetimes, since %s cannot be read: %v", hdfsSite, err)
	}
	return slices.DeleteFunc(all, func(d definition) bool { return d.key != model.TokenRenewalKey && d.key != model.TokenLifetimeKey }), nil
}
