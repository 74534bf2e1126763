package schedulers

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

var factories = map[string]Factory{}

// Register makes a policy available under a name. Call it before any run starts.
func Register(name string, factory Factory) {
	if _, taken := factories[name]; taken {
		panic(fmt.Sprintf("the scheduler %q is registered twice", name))
	}
	factories[name] = factory
}

// Names returns the registered names, sorted.
func Names() []string { return slices.Sorted(maps.Keys(factories)) }

// Lookup returns the factory that is registered under a name.
func Lookup(name string) (Factory, error) {
	if factory, known := factories[name]; known {
		return factory, nil
	}
	return nil, fmt.Errorf("there is no scheduler %q: use one of %s", name, strings.Join(Names(), ", "))
}
