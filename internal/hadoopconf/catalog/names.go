package catalog

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// nameList has the settings of Hadoop 3.4.1 and 2.10 (yarn-, mapred- and core-default.xml, and the constants of
// their configuration classes), of Spark 4.0 and of Tez 0.10. A line is a prefix, and then the endings that it takes.
//
//go:embed names.txt
var nameList string

var realNames = sync.OnceValue(func() []string {
	var names []string
	for line := range strings.Lines(nameList) {
		words := strings.Fields(line)
		for _, ending := range words[1:] {
			names = append(names, words[0]+ending)
		}
	}
	slices.Sort(names)
	return names
})

// realFamilies are the settings whose names hold a word of the site's choosing, such as a ResourceManager's id.
var realFamilies = regexp.MustCompile(`^(yarn\.resourcemanager\.([\w.-]+\.)?(address|hostname|bind-host)` +
	`|yarn\.nodemanager\.(aux-services|admin-env|runtime\.linux)|(hadoop|yarn\.resourcemanager)\.proxyuser` +
	`|(mapreduce\.(map|reduce)|yarn\.app\.mapreduce\.am)\.(resource|env)|spark\.(hadoop|executorEnv|yarn\.appMasterEnv))\..` +
	`|^spark\.[a-z.]+\.resource\..+\.(amount|discoveryScript|vendor)$`)

// IsReal reports whether Hadoop, Spark or Tez has the setting, whether or not the catalogue lists it.
func IsReal(key string) bool {
	_, listed := slices.BinarySearch(realNames(), key)
	return listed || realFamilies.MatchString(key)
}

// NearestReal is Nearest among the real settings too.
func NearestReal(key string, within int) string {
	nearest, edits := nearestEntry(key, within)
	for _, name := range realNames() {
		if leastDistance(key, name) >= edits {
			continue
		}
		if d := Distance(key, name); d < edits {
			nearest, edits = name, d
		}
	}
	return nearest
}
