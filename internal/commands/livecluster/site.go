package livecluster

import (
	"cmp"
	"fmt"
	"net"
	"strings"

	"yarnsim/config"
)

const managerPrefix = "yarn.resourcemanager."

// addressesIn returns the web addresses of the ResourceManagers that a folder of Hadoop's XML names.
func addressesIn(conf string) ([]string, error) {
	site, err := config.ReadSite(conf)
	if err != nil {
		return nil, err
	}
	value := func(key string) string { return strings.TrimSpace(site[key].Value) }
	scheme, webKey, usualPort := "http", "webapp.address", "8088"
	if strings.EqualFold(value("yarn.http.policy"), "HTTPS_ONLY") {
		scheme, webKey, usualPort = "https", "webapp.https.address", "8090"
	}
	suffixes := []string{""}
	if ids := strings.Fields(strings.ReplaceAll(value(managerPrefix+"ha.rm-ids"), ",", " ")); len(ids) > 0 && strings.EqualFold(value(managerPrefix+"ha.enabled"), "true") {
		suffixes = nil
		for _, id := range ids {
			suffixes = append(suffixes, "."+id)
		}
	}
	var addresses []string
	for _, suffix := range suffixes {
		webHost, port := splitHost(value(managerPrefix + webKey + suffix))
		namedHost, _ := splitHost(value(managerPrefix + "hostname" + suffix))
		clientHost, _ := splitHost(value(managerPrefix + "address" + suffix))
		host := cmp.Or(webHost, namedHost, clientHost)
		if host == "" {
			return nil, fmt.Errorf("%s names no host in %s or %s; give the address instead, such as %s://rm:%s",
				conf, managerPrefix+webKey+suffix, managerPrefix+"hostname"+suffix, scheme, usualPort)
		}
		addresses = append(addresses, scheme+"://"+net.JoinHostPort(host, cmp.Or(port, usualPort)))
	}
	return addresses, nil
}

// splitHost gives no host for one that only says where to listen, or is an unset variable.
func splitHost(text string) (host, port string) {
	host, port, err := net.SplitHostPort(text)
	if err != nil {
		host = text
	}
	if net.ParseIP(host).IsUnspecified() || strings.Contains(host, "${") {
		return "", port
	}
	return host, port
}
