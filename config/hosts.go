package config

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"yarnsim/internal/hadoopconf"
	"yarnsim/model"
	"yarnsim/sim"
)

const refreshNodes = "refresh-nodes"

// hostsFile returns the name of a list of hosts, or "". Only the last part of its path on the real cluster means anything here.
func (r *resolver) hostsFile(key string) string {
	if named := strings.TrimSpace(r.site[key].Value); named != "" {
		return path.Base(named)
	}
	return ""
}

// readHosts reads the include and exclude files that lie among the configuration's.
func (r *resolver) readHosts() (err error) {
	r.Hosts, err = readHostLists(r.folder.files[r.hostsFile(hadoopconf.IncludeKey)], r.folder.files[r.hostsFile(hadoopconf.ExcludeKey)])
	if len(r.Hosts.Include) > 0 && !slices.ContainsFunc(r.Nodes, func(node model.NodeSpec) bool { return r.Hosts.Include[node.Name] }) {
		r.warn(r.site[hadoopconf.IncludeKey].Source, hadoopconf.IncludeKey, "the file names none of the cluster's nodes, so it is ignored")
		r.Hosts.Include = nil
	}
	return err
}

// refreshedHosts returns the lists whose files a step brings. The other is left to the run, whose events may have changed it.
func (r *resolver) refreshedHosts(step Step) (model.HostLists, error) {
	names := []string{cmp.Or(r.hostsFile(hadoopconf.IncludeKey), "include"), cmp.Or(r.hostsFile(hadoopconf.ExcludeKey), "exclude")}
	paths := make([]string, len(names))
	for i, name := range names {
		if _, err := os.Stat(filepath.Join(step.Target, name)); err == nil && step.Target != "" {
			paths[i] = filepath.Join(step.Target, name)
		}
	}
	if paths[0] == "" && paths[1] == "" {
		return model.HostLists{}, refusal(step.source, "%s needs as its target a folder that holds %s or %s", refreshNodes, names[0], names[1])
	}
	return readHostLists(paths[0], paths[1])
}

func readHostLists(include, exclude string) (lists model.HostLists, err error) {
	if include != "" {
		lists.Include, _, err = readHostsFile(include)
	}
	if exclude != "" && err == nil {
		lists.Exclude, lists.Timeouts, err = readHostsFile(exclude)
	}
	return lists, err
}

// readHostsFile reads names separated by blanks, with comments after a #, or XML if the file's name says so.
func readHostsFile(path string) (hosts map[string]bool, timeouts map[string]sim.Time, err error) {
	hosts, timeouts = map[string]bool{}, map[string]sim.Time{}
	if strings.EqualFold(filepath.Ext(path), ".xml") {
		return hosts, timeouts, readHostsXML(path, hosts, timeouts)
	}
	text, err := readText(path)
	for line := range strings.Lines(string(text)) {
		for name := range strings.FieldsSeq(line) {
			if name[0] == '#' {
				break
			}
			hosts[name] = true
		}
	}
	return hosts, timeouts, err
}

func readHostsXML(path string, hosts map[string]bool, timeouts map[string]sim.Time) error {
	root, err := readXML(path)
	if err != nil {
		return err
	}
	for _, host := range root.Children {
		parts := map[string]string{}
		for _, part := range slices.Backward(host.Children) {
			parts[part.Name] = strings.TrimSpace(part.Text)
		}
		text, timed := parts["timeout"]
		seconds, err := strconv.ParseInt(text, 10, 32)
		if timed && err != nil {
			return refusal(host.Source, "the timeout is not a whole number of seconds")
		}
		for name := range strings.FieldsSeq(strings.ReplaceAll(parts["name"], ",", " ")) {
			hosts[name] = true
			if timed {
				timeouts[name] = max(sim.Time(seconds)*sim.Second, sim.Never)
			}
		}
	}
	return nil
}
