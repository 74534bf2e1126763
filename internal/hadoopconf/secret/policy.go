package secret

import (
	"regexp"
	"strings"
)

var (
	// secretArgument is an option or an assignment whose name suggests a secret, and the value after it.
	secretArgument = regexp.MustCompile(`(?i)(` +
		`[\w.-]*(?:` + argumentWords + `)[\w.-]*=|` +
		`\s--?[\w.-]*(?:` + argumentWords + `)[\w.-]*\s+` +
		`)(?:"[^"]*"|'[^']*'|\S)+`)
	secretName = regexp.MustCompile(`(?i)` + argumentWords)
	// countOfTokens is a setting such as max_tokens=7, or a sweep over one.
	countOfTokens = regexp.MustCompile(`(?i)tokens[\w.-]*=[\d.,:;]*$`)
	loginInURL    = regexp.MustCompile(`(://[^/\s:@]+:)[^/\s@]+@`)
)

// Scheduler returns the name of a scheduler, with the secrets hidden if it is "exec:COMMAND".
func Scheduler(name string) string {
	if !strings.HasPrefix(name, "exec:") {
		return name
	}
	return CommandLine(name)
}

// IsOwn is Is for a setting that a policy's author has named.
func IsOwn(key, value string) bool {
	return (Is(key, value) || secretName.MatchString(key)) && !countOfTokens.MatchString(key+"="+value)
}

// CommandLine hides the secrets among a program's arguments, as in "--token X", "PASSWORD=X" and a login in a URL.
func CommandLine(line string) string {
	line = secretArgument.ReplaceAllString(line, "${1}"+Hidden)
	return loginInURL.ReplaceAllString(line, "${1}"+Hidden+"@")
}
