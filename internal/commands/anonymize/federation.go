package anonymize

import (
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"yarnsim/config"
	"yarnsim/internal/hadoopconf/catalog"
)

// The nodes that are written name their sub-clusters, so these settings are not copied.
var inNodesFile = []string{config.SubClustersKey, config.MachineListKey}

func (r *renamer) subClusters(all []config.SubCluster) []config.SubCluster {
	return each(all, func(s config.SubCluster) config.SubCluster {
		s.Name = r.name(s.Name)
		if s.Own != nil {
			s.Own = new(r.hadoop(*s.Own))
		}
		return s
	})
}

func (c *Case) writeOwnConfs(dir string, subClusters []config.SubCluster) (err error) {
	for _, s := range subClusters {
		if s.Own != nil {
			err = errors.Join(err, c.writeConf(filepath.Join(dir, config.SubClustersFolder, s.Name), *s.Own))
		}
	}
	return err
}

var (
	federationKey = regexp.MustCompile(`^yarn(sim)?\.federation\.|amrmproxy\.|blacklist-subclusters$|\.cluster-id$`)
	jsonString    = regexp.MustCompile(`"(\\.|[^"\\])*"`)
	paramsWords   = []string{"routerPolicyWeights", "amrmPolicyWeights", "headroomAlpha", "entry", "key", "id", "value"}
)

func isForFederation(key string) bool { return federationKey.MatchString(key) }

func (r *renamer) federationValue(key, value string, entry catalog.Entry) string {
	// The catalogue's notes list the classes that count, by the last part of their names.
	general, _ := catalog.Lookup("yarn.federation.policy-manager")
	routers, _ := catalog.Lookup("yarnsim.federation.router-policy")
	classes := strings.Join([]string{general.Default, general.Note, routers.Note}, " ")
	lastPart := func(class string) string { return class[strings.LastIndex(class, ".")+1:] }
	switch setting := lastPart(key); setting {
	case "policy-manager", "router-policy":
		if strings.HasPrefix(lastPart(value), "Hash") { // it goes by the name of the queue
			r.doubts[key] = true
		}
		return r.words(key, lastPart(value), classes)
	case "pipeline":
		return eachPart(value, ",\n", func(class string) string {
			if name := lastPart(class); name == "FederationInterceptor" {
				return name
			}
			return r.name(class)
		})
	case "cluster-id", "blacklist-subclusters":
		return eachPart(value, ",\n", r.name)
	case "router-weights", "amrm-weights":
		return eachPart(value, ",\n", func(item string) string {
			name, weight, _ := strings.Cut(item, ":")
			return r.name(strings.TrimSpace(name)) + ":" + r.words(key, weight, "")
		})
	case "policy-manager-params":
		return jsonString.ReplaceAllStringFunc(value, func(quoted string) string {
			word := strings.Trim(quoted, `"`)
			if !slices.Contains(r.subClusterNames, word) && (slices.Contains(paramsWords, word) || quantity.MatchString(word)) {
				return quoted
			}
			return `"` + r.name(word) + `"`
		})
	default:
		return r.words(key, value, entry.Default)
	}
}
