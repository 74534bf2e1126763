package catalog

import (
	"strings"

	"yarnsim/internal/hadoopconf/secret"
)

// IsSecret is secret.Is, but spares the settings that a simulation reads and that only look like secrets,
// as those of a queue called "tokens" do. A URL may still hold a login.
func IsSecret(key, value string) bool {
	if _, isDeclared := lookupDeclared(key); isDeclared || strings.HasPrefix(key, ProgramPrefix) {
		return secret.IsOwn(key, value)
	}
	if !secret.Is(key, value) {
		return false
	}
	entry, known := Lookup(key)
	return !known || entry.Status == NoEffect || strings.Contains(value, "://")
}
