package traces

import (
	"maps"

	"yarnsim/internal/hadoopconf/secret"
	"yarnsim/internal/hadoopconf/sparkconf"
)

// dropSecrets takes out the properties that must reach no output. No simulation depends on them.
func dropSecrets(apps []App) {
	verdicts := map[[2]string]bool{} // most properties recur in many applications
	isSecret := func(key, value string) bool {
		verdict, known := verdicts[[2]string{key, value}]
		if !known {
			verdict = secret.Is(key, value)
			verdicts[[2]string{key, value}] = verdict
		}
		return verdict
	}
	patterns := map[string]secret.Patterns{}
	for i := range apps {
		if own := apps[i].Conf[secret.SparkPatternKey]; own != "" {
			if _, compiled := patterns[own]; !compiled {
				patterns[own] = secret.SitePatterns("", own)
			}
			maps.DeleteFunc(apps[i].Conf, func(key, _ string) bool { return patterns[own].Match(key) && !sparkconf.Knows(key) })
		}
		maps.DeleteFunc(apps[i].Conf, isSecret)
		for _, key := range sparkconf.KeytabKeys {
			if apps[i].Conf[key] != "" {
				apps[i].Conf[key] = sparkconf.AnyKeytab
			}
		}
	}
}
