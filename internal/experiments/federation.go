package experiments

import (
	"fmt"

	"yarnsim/config"
)

var errOneSubCluster = fmt.Errorf("--federation needs several sub-clusters; give the nodes a subcluster, or split them with -D %s=2", config.SubClustersKey)

// layouts returns a variant as it is, or else once as one cluster and once federated. The only one needs no name of its own.
func (contest *Contest) layouts(variant Variant, isOnly bool) []Variant {
	if !contest.Federation {
		return []Variant{variant}
	}
	prefix := variant.Name + " "
	if isOnly {
		prefix = ""
	}
	united, federated := variant, variant
	united.Name, federated.Name = prefix+"one cluster", prefix+"federated"
	united.Inputs = variant.Inputs.With(config.FederationKey, "false")
	return []Variant{united, federated}
}
