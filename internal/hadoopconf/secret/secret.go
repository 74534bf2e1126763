// Package secret tells which properties hold secrets, by the rules with which Hadoop and Spark
// redact their own logs. No simulation depends on such a property, so no output needs its value.
package secret

import (
	"regexp"
	"slices"
	"strings"

	"yarnsim/internal/hadoopconf/capacityconf"
)

// WorkbenchPrefix begins the secret in an address of yarnsim serve, so that it can be told from the rest of a path.
const WorkbenchPrefix = "key-"

// Hidden stands where a secret's value would.
const Hidden = "REDACTED"

const (
	sparkWords = `secret|password|token|access[.]?key`
	// argumentWords mark a secret among a program's arguments, of which nobody keeps a list.
	argumentWords = sparkWords + `|passwd|credential|oauth|(?:api|account|encryption|private|session)[._-]?key|keystore.pass`
)

var (
	// hadoopKeys is the default of hadoop.security.sensitive-config-keys. Each pattern begins with plain text,
	// so trying them in turn is much quicker than trying one that joins them.
	hadoopKeys = SitePatterns(`secret$,password$,username$,ssl.keystore.pass$,credential$`+
		`,fs.s3.*[Ss]ecret.?[Kk]ey,fs.s3a.*.server-side-encryption.key,fs.s3a.*encryption.(algorithm|key)`+
		`,fs.s3a.*session.(key|token),fs.azure.account.key,fs.azure.oauth2,fs.adl.oauth2,fs.gs.encryption,fs.gs.proxy,fs.gs.auth`+
		`,oauth.*(secret|password|token),hadoop.security.sensitive-config-keys`, "")
	// sparkKeys is the default of spark.redaction.regex.
	sparkKeys = regexp.MustCompile(`(?i)` + sparkWords)
	// Spark looks at values too, for such as "-Ddb.password=x" in JVM options. A login in a URL is of the same kind.
	secretInValue = regexp.MustCompile(`(?i)(` + argumentWords + `)[\w.-]*\s*=|://[^/\s:@]+:[^/\s@]+@`)
	javaProperty  = regexp.MustCompile(`-D([\w.-]+)=`)
)

// Is reports whether the property must reach no output.
func Is(key, value string) bool {
	// These hold the names of queues or of files, and either may be called "tokenizer".
	if strings.HasPrefix(key, capacityconf.Prefix) || strings.HasPrefix(key, "yarnsim.localization.") && !strings.Contains(value, "://") {
		return hadoopKeys.Match(key)
	}
	return hadoopKeys.Match(key) || sparkKeys.MatchString(key) || secretInValue.MatchString(value) || setsHadoopSecret(value)
}

func setsHadoopSecret(options string) bool {
	return slices.ContainsFunc(javaProperty.FindAllStringSubmatch(options, -1), func(match []string) bool { return hadoopKeys.Match(match[1]) })
}

// The settings in which a site adds patterns of its own.
const (
	HadoopPatternsKey = "hadoop.security.sensitive-config-keys"
	SparkPatternKey   = "spark.redaction.regex"
)

// Patterns are a site's own, for the keys to redact.
type Patterns []*regexp.Regexp

// SitePatterns compiles the values of those settings. It passes over what needs syntax that only Java has.
func SitePatterns(hadoopList, sparkPattern string) (patterns Patterns) {
	texts := strings.FieldsFunc(hadoopList, func(r rune) bool { return r == ',' || r == '\n' })
	for _, text := range append(texts, sparkPattern) {
		text = strings.TrimSpace(text)
		if pattern, err := regexp.Compile(text); err == nil && text != "" {
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}

// Match reports whether the site redacts a key.
func (p Patterns) Match(key string) bool {
	return slices.ContainsFunc(p, func(pattern *regexp.Regexp) bool { return pattern.MatchString(key) })
}

// Show returns the value, or Hidden if the property is a secret.
func Show(key, value string) string {
	if Is(key, value) {
		return Hidden
	}
	return value
}
