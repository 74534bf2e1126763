package config

import (
	"slices"
	"strings"

	"yarnsim/model"
)

const hdfsSite = "hdfs-site.xml"

// tokenLifetimes returns the two settings of hdfs-site.xml that bear on a run. They do so only on a secured
// cluster, so elsewhere that file is not opened.
func (r *resolver) tokenLifetimes(f folder, site []definition) ([]definition, error) {
	saysKerberos := func(d definition) bool {
		return d.key == model.AuthenticationKey && strings.EqualFold(strings.TrimSpace(d.value), "kerberos")
	}
	if !slices.ContainsFunc(site, saysKerberos) && !slices.ContainsFunc(r.in.overrides(), saysKerberos) {
		return nil, nil
	}
	all, err := f.definitions(hdfsSite)
	return slices.DeleteFunc(all, func(d definition) bool { return d.key != model.TokenRenewalKey && d.key != model.TokenLifetimeKey }), err
}
