package schedulers

import (
	"fmt"

	"yarnsim/internal/hadoopconf/catalog"
	"yarnsim/internal/hadoopconf/secret"
)

// A Setting is a policy's own property. Once it is declared, -D and --vary take it as they take Hadoop's,
// a slip in its name is caught, and results keep its value.
type Setting[T int | float64 | bool | string] struct {
	Key     string
	Default T
}

// Declare makes a setting known. Call it before any run starts, as in the initialiser of a variable.
func Declare[T int | float64 | bool | string](key string, fallback T, meaning string) Setting[T] {
	catalog.Declare(key, fmt.Sprint(fallback), meaning)
	return Setting[T]{key, fallback}
}

// In returns the setting's value in a run. Call it in a Factory: a value of the wrong type then keeps the run from starting.
func (s Setting[T]) In(cluster *Cluster) T {
	if cluster.Settings.String(s.Key, "") == secret.Hidden {
		cluster.Settings.Refuse(s.Key, catalog.SecretRefusal)
	}
	var value any
	switch fallback := any(s.Default).(type) {
	case int:
		value = int(cluster.Settings.Int(s.Key, int64(fallback)))
	case float64:
		value = cluster.Settings.Double(s.Key, fallback)
	case bool:
		value = cluster.Settings.Bool(s.Key, fallback)
	case string:
		value = cluster.Settings.String(s.Key, fallback)
	}
	return value.(T)
}
