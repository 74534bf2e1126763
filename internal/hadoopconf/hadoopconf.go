// Package hadoopconf names Hadoop's configuration files and the settings that belong to no one scheduler,
// and tells the files' formats apart. The packages below it read and edit the files.
package hadoopconf

import (
	"bytes"
	"path/filepath"
	"slices"
)

// The standard names of Hadoop's files.
const (
	SiteFile     = "yarn-site.xml"
	CapacityFile = "capacity-scheduler.xml"
	FairFile     = "fair-scheduler.xml"
)

// The ResourceManager's settings that choose the scheduler and its monitors, and that name the lists of hosts.
const (
	ClassKey    = "yarn.resourcemanager.scheduler.class"
	MonitorKey  = "yarn.resourcemanager.scheduler.monitor.enable"
	MonitorsKey = "yarn.resourcemanager.scheduler.monitor.policies"
	IncludeKey  = "yarn.resourcemanager.nodes.include-path"
	ExcludeKey  = "yarn.resourcemanager.nodes.exclude-path"
)

const schedulerPackage = "org.apache.hadoop.yarn.server.resourcemanager.scheduler."

// Classes has the class of each of Hadoop's schedulers.
var Classes = map[string]string{
	"fifo":     schedulerPackage + "fifo.FifoScheduler",
	"capacity": schedulerPackage + "capacity.CapacityScheduler",
	"fair":     schedulerPackage + "fair.FairScheduler",
}

// IsXML reports whether a text starts as XML does, after any byte-order mark and blanks.
func IsXML(text []byte) bool {
	return bytes.HasPrefix(bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\ufeff"))), []byte("<"))
}

// IsExport reports whether a file is named as a cluster manager's export is: JSON, YAML or an Ambari blueprint.
func IsExport(path string) bool {
	return slices.Contains([]string{".json", ".yaml", ".yml", ".bp"}, filepath.Ext(path))
}
