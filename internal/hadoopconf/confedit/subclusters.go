package confedit

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"yarnsim/config"
)

// writeSubClusters adds to a configuration the sub-clusters' own files, and the list that says which nodes they have.
func writeSubClusters(dir string, s *config.Scenario) error {
	for _, subCluster := range s.SubClusters {
		if subCluster.Own == nil {
			continue
		}
		own := &config.Scenario{Scheduler: s.Scheduler, Hadoop: *subCluster.Own}
		if err := WriteNeeded(filepath.Join(dir, config.SubClustersFolder, subCluster.Name), own); err != nil {
			return err
		}
	}
	name := namedBy(s.Hadoop, config.MachineListKey)
	if len(s.SubClusters) < 2 || s.Hadoop.Site[config.MachineListKey].Value == "" {
		return nil
	}
	var list strings.Builder
	for _, node := range s.Nodes {
		fmt.Fprintf(&list, "%s, %s, %s\n", node.Name, node.SubCluster, node.Rack)
	}
	return os.WriteFile(filepath.Join(dir, name), []byte(list.String()), 0o666)
}
