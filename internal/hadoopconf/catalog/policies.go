package catalog

import (
	"fmt"
	"slices"
)

// ProgramPrefix begins the settings of a policy that is a program of its own.
const ProgramPrefix = "yarnsim.program."

// SecretRefusal is for a policy's setting whose value has been hidden as it was read.
const SecretRefusal = "looks like a secret, which results would show; pass it to the policy in the environment, or give it another name"

// declared holds the settings of the policies that a program adds. They are in no Topic.
var declared []Entry

// Declare adds the setting of such a policy. Call it before any run starts.
func Declare(key, fallback, meaning string) {
	if _, known := Lookup(key); known {
		panic(fmt.Sprintf("the setting %s exists already", key))
	}
	declared = append(declared, Entry{Pattern: key, Default: fallback, Status: Modelled, Note: meaning})
}

func lookupDeclared(key string) (Entry, bool) {
	i := slices.IndexFunc(declared, func(entry Entry) bool { return entry.Pattern == key })
	if i < 0 {
		return Entry{}, false
	}
	return declared[i], true
}
