package config

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"yarnsim/internal/hadoopconf"
	"yarnsim/internal/text/human"
	"yarnsim/model"
)

const (
	// FederationKey turns federation on.
	FederationKey = "yarn.federation.enabled"
	// SubClustersKey splits nodes that name no sub-cluster into so many.
	SubClustersKey = "yarnsim.federation.subclusters"
	// SubClustersFolder has, inside a configuration, a folder for each sub-cluster with files of its own.
	SubClustersFolder = "subclusters"

	// MachineListKey names the file that gives each host its sub-cluster.
	MachineListKey = "yarn.federation.machine-list"

	clusterIDKey   = "yarn.resourcemanager.cluster-id"
	maxSubClusters = 1000
)

// A SubCluster is one ResourceManager of a federation.
type SubCluster struct {
	Name string
	Own  *model.Config // nil if it has no files of its own
}

// Hadoop returns the configuration of its ResourceManager.
func (s *SubCluster) Hadoop(shared *model.Config) *model.Config { return cmp.Or(s.Own, shared) }

var subClusterName = regexp.MustCompile(`^[0-9a-zA-Z][\w.-]{0,99}$`)

// SubClusterNames returns the names of the sub-clusters, in order.
func (s *Scenario) SubClusterNames() (names []string) {
	for _, subCluster := range s.SubClusters {
		names = append(names, subCluster.Name)
	}
	return names
}

// HasOwnFiles reports whether some sub-cluster does.
func (s *Scenario) HasOwnFiles() bool {
	return slices.ContainsFunc(s.SubClusters, func(subCluster SubCluster) bool { return subCluster.Own != nil })
}

// federate gives each node its sub-cluster, and each sub-cluster its configuration.
func (r *resolver) federate() error {
	settings := model.NewSettings(r.site)
	if !settings.Bool(FederationKey, false) {
		r.addWarnings(settings.Warnings()...)
		r.unite(settings)
		return settings.Err()
	}
	names, err := r.assignSubClusters(settings)
	if err != nil {
		return err
	}
	for _, name := range names {
		r.SubClusters = append(r.SubClusters, SubCluster{Name: name})
	}
	r.ownFolders = map[string][]folder{}
	r.SubClusters, err = r.configureSubClusters(r.folder, r.Hadoop, r.folder)
	return err
}

func (g NodeGroup) namesSubCluster() bool { return g.SubCluster != "" }

// unite makes one cluster of nodes that are meant for several.
func (r *resolver) unite(settings *model.Settings) {
	const outcome = "so all nodes form one cluster, under the shared configuration"
	isMeant := slices.ContainsFunc(r.groups, NodeGroup.namesSubCluster)
	if !isMeant && settings.Has(SubClustersKey) {
		r.splitNodes(settings) // so that an event can still name them
	}
	isMeant = isMeant || settings.Has(SubClustersKey) || r.folder.files[SubClustersFolder] != ""
	switch {
	case isMeant && settings.Has(FederationKey):
		r.assume("federation is off, " + outcome)
	case isMeant:
		r.warn(model.Source{File: r.in.Cluster}, FederationKey, "is not set, %s; set it to true to give each sub-cluster its own ResourceManager", outcome)
	}
}

// assignSubClusters returns their names, in the order in which the nodes first have them.
func (r *resolver) assignSubClusters(settings *model.Settings) (names []string, err error) {
	machines := r.folder.files[path.Base(settings.String(MachineListKey, ""))]
	switch {
	case slices.ContainsFunc(r.groups, NodeGroup.namesSubCluster):
		if settings.Has(SubClustersKey) {
			settings.Refuse(SubClustersKey, "the nodes name their sub-clusters already; leave out either")
		}
		for _, group := range r.groups {
			if !group.namesSubCluster() {
				return nil, refusal(group.source, "node %q has no subcluster, unlike others; give it one", group.Name)
			}
			if names, err = withSubCluster(names, group.SubCluster, group.source); err != nil {
				return nil, err
			}
		}
	case settings.Has(SubClustersKey):
		names = r.splitNodes(settings)
	case machines != "":
		return r.readMachineList(machines)
	default:
		r.assume("the federation has one sub-cluster, since no node names its subcluster and %s is not set", SubClustersKey)
		return withSubCluster(nil, cmp.Or(settings.String(clusterIDKey, ""), "sc1"), r.site[clusterIDKey].Source)
	}
	return names, settings.Err()
}

func withSubCluster(names []string, name string, at model.Source) ([]string, error) {
	switch {
	case slices.Contains(names, name):
		return names, nil
	case !subClusterName.MatchString(name):
		return nil, refusal(at, "%.80q cannot name a sub-cluster; use letters, digits, dots, - and _", name)
	case len(names) == maxSubClusters:
		return nil, refusal(at, "a federation may have at most %s sub-clusters", human.Count(maxSubClusters))
	}
	if twin := slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(name, other) }); twin >= 0 {
		return nil, refusal(at, "the sub-clusters %q and %q differ only in case; spell it one way", names[twin], name)
	}
	return append(names, name), nil
}

// splitNodes deals the nodes out in turn, so that each sub-cluster has the same mix.
func (r *resolver) splitNodes(settings *model.Settings) (names []string) {
	count, most := int(settings.Int(SubClustersKey, 1)), min(len(r.Nodes), maxSubClusters)
	if count < 1 || count > most {
		settings.Refuse(SubClustersKey, "must be from 1 to %d with %s, not %d", most, human.Plural(len(r.Nodes), "node"), count)
		return nil
	}
	for i := range count {
		names = append(names, fmt.Sprintf("sc%d", i+1))
	}
	for i := range r.Nodes {
		r.Nodes[i].SubCluster = names[i%count]
	}
	return names
}

// readMachineList reads the file of Hadoop's DefaultSubClusterResolverImpl: a host, its sub-cluster and its rack on each line.
func (r *resolver) readMachineList(file string) (names []string, err error) {
	text, err := readText(file)
	if err != nil {
		return nil, err
	}
	type machine struct {
		subCluster string
		source     model.Source
	}
	machines, at := map[string]machine{}, model.Source{File: file}
	for line := range strings.Lines(string(text)) {
		at.Line++
		if cells := strings.Split(line, ","); len(cells) == 3 {
			machines[strings.ToUpper(strings.TrimSpace(cells[0]))] = machine{strings.TrimSpace(cells[1]), at}
		} else if strings.TrimSpace(line) != "" {
			r.warn(at, "", "this line is passed over; write a host, its sub-cluster and its rack, with commas between")
		}
	}
	for i, node := range r.Nodes {
		listed, known := machines[strings.ToUpper(node.Name)]
		if !known {
			return nil, refusal(model.Source{File: file}, "does not list the node %q; add it, or give the nodes a subcluster", node.Name)
		}
		r.Nodes[i].SubCluster = listed.subCluster
		if names, err = withSubCluster(names, listed.subCluster, listed.source); err != nil {
			return nil, err
		}
	}
	return names, nil
}

// configureSubClusters returns the sub-clusters under some shared files, once a folder has brought files for single ones.
func (r *resolver) configureSubClusters(shared folder, sharedConfig model.Config, latest folder) ([]SubCluster, error) {
	if len(r.SubClusters) == 0 {
		return nil, nil
	}
	if err := r.openOwnFolders(latest.files[SubClustersFolder]); err != nil {
		return nil, err
	}
	subClusters := slices.Clone(r.SubClusters)
	for i := range subClusters {
		s := &subClusters[i]
		own := r.ownFolders[s.Name]
		if len(own) == 0 {
			continue
		}
		top := own[0]
		for _, later := range own[1:] {
			top = top.overlaid(later)
		}
		f, err := shared.amended(top)
		if err != nil {
			return nil, err
		}
		config, err := r.hadoopConfig(f)
		if err != nil {
			return nil, err
		}
		s.Own = &config
		if err := r.reviewOwnSite(s, sharedConfig.Site); err != nil {
			return nil, err
		}
	}
	return subClusters, nil
}

func (r *resolver) openOwnFolders(dir string) error {
	if dir == "" {
		return nil
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return fileError(dir, err)
	}
	for _, entry := range entries {
		name := entry.Name()
		if name[0] == '.' {
			continue
		}
		if !slices.Contains(r.SubClusterNames(), name) {
			return refusal(model.Source{File: filepath.Join(dir, name)}, "is named after no sub-cluster; the nodes are in %s", human.List(r.SubClusterNames()))
		}
		own, err := openFolder(filepath.Join(dir, name))
		if err != nil {
			return err
		}
		r.addWarnings(own.warnings...)
		r.ownFolders[name] = append(r.ownFolders[name], own)
	}
	return nil
}

// amended is overlaid, except that a site file of top changes only the properties that it sets.
func (f folder) amended(top folder) (folder, error) {
	result := f.overlaid(top)
	for _, name := range siteFiles {
		if !top.has(name) {
			continue
		}
		shared, err := f.definitions(name)
		if err != nil {
			return f, err
		}
		own, err := top.definitions(name)
		if err != nil {
			return f, err
		}
		isOwn := map[string]bool{}
		for _, d := range own {
			isOwn[d.key] = true
		}
		delete(result.files, name)
		result.exported[name] = append(slices.DeleteFunc(shared, func(d definition) bool { return isOwn[d.key] }), own...)
	}
	return result, nil
}

var (
	// mustAgree has the settings of a ResourceManager that a run has only one of.
	mustAgree = []string{hadoopconf.ClassKey, "yarn.resourcemanager.nodemanagers.heartbeat-interval-ms", resourceTypesKey}
	// notForManager matches the settings that no ResourceManager reads.
	notForManager = regexp.MustCompile(`^(yarn\.(nodemanager|router|federation|app)|mapreduce|spark|tez|hive|yarnsim\.(default|federation|task|container|localization))\.`)
)

// reviewOwnSite speaks of what a sub-cluster sets for itself, and cannot have for itself.
func (r *resolver) reviewOwnSite(s *SubCluster, shared model.Properties) error {
	for _, key := range slices.Sorted(maps.Keys(s.Own.Site)) {
		own := s.Own.Site[key]
		switch value := strings.TrimSpace(own.Value); {
		case value == strings.TrimSpace(shared[key].Value):
		case slices.Contains(mustAgree, key):
			return model.Finding{Source: own.Source, Setting: key, Message: "must be the same in all sub-clusters; set it in the shared " + hadoopconf.SiteFile}
		case key == clusterIDKey && value != s.Name:
			r.warn(own.Source, key, "is %q in the folder of the sub-cluster %s; the folder's name counts", value, s.Name)
		case notForManager.MatchString(key) && hasEffect(key):
			r.warn(own.Source, key, "has no effect here: only a ResourceManager reads the files of its sub-cluster, and all else the shared ones")
		}
	}
	return nil
}
