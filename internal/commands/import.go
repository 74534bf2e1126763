package commands

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"yarnsim/internal/commands/collect"
	"yarnsim/internal/commands/livecluster"
	"yarnsim/internal/files/input"
	"yarnsim/internal/files/outdir"
	"yarnsim/internal/text/human"
	"yarnsim/traces/airflow"
	"yarnsim/traces/importer"
	"yarnsim/traces/shape"
)

// An ImportRequest says what history to read, and where to write it.
type ImportRequest struct {
	// Sources are files and folders, and the addresses of one cluster's ResourceManagers and Timeline Server.
	Sources []string
	// Conf, if not empty, is a folder of Hadoop's XML that names more ResourceManagers.
	Conf string
	// Connection says how to log in at an address.
	Connection livecluster.Connection
	// Importer comes from formats.NewImporter, and holds the options for reading.
	Importer       *importer.Importer
	InferWorkflows bool
	// Airflow, if not empty, is a table of Airflow's task instances.
	Airflow string
	// Out is the trace's file. If it is empty, no trace is written.
	Out string
	// ClusterOut is the folder for a ResourceManager's nodes and settings. If it is empty, they go beside the trace.
	ClusterOut string
}

// Imported says what Import has read and written.
type Imported struct {
	Result *importer.Result
	// Chains and Links count the workflows that were inferred.
	Chains, Links int
	WroteTrace    bool
	Cluster       *SavedCluster // nil if none was written
}

// A SavedCluster is a folder with a ResourceManager's nodes and settings.
type SavedCluster struct {
	Dir     string
	Content string // words for what the folder holds
	// ReplayCommand is the command line that runs the trace on this cluster.
	ReplayCommand string
}

// Import turns history into a trace. If it fails to write what it has read, it returns how far it got beside the error.
func Import(ctx context.Context, r ImportRequest, w Watcher) (_ *Imported, err error) {
	var file *outdir.File
	if r.Out != "" {
		file, err = beginTrace(r.Out, r.inputs())
		if err != nil {
			return nil, err
		}
		defer file.Discard()
	}
	result, live, err := r.read(ctx, w)
	if err != nil {
		return nil, err
	}
	imported := &Imported{Result: result}
	workload := result.Workload
	if r.InferWorkflows {
		workload, imported.Chains, imported.Links = shape.InferWorkflows(workload)
	}
	if file != nil {
		if err := file.Commit(workload.WriteFile); err != nil {
			return imported, err
		}
		imported.WroteTrace = true
	}
	if live != nil {
		imported.Cluster, err = r.saveCluster(live)
	}
	return imported, err
}

// inputs are what the trace must not replace.
func (r ImportRequest) inputs() []string {
	if r.Airflow == "" {
		return r.Sources
	}
	return append(slices.Clone(r.Sources), r.Airflow)
}

// read also returns the cluster's nodes and settings, if the sources have them.
func (r ImportRequest) read(ctx context.Context, w Watcher) (*importer.Result, *livecluster.Snapshot, error) {
	paths, addresses, err := splitSources(r.Sources)
	if err != nil {
		return nil, nil, err
	}
	if r.Airflow != "" {
		r.Importer.Airflow, err = airflow.ReadExport(r.Airflow)
		if err != nil {
			return nil, nil, err
		}
	}
	live, err := r.fetch(ctx, addresses, w)
	if err != nil {
		return nil, nil, err
	}
	r.Importer.Progress = readingProgress(w)
	r.Importer.Exclude = []string{r.Out, r.Airflow}
	if !r.readsFromClusterDir(paths) {
		r.Importer.Exclude = append(r.Importer.Exclude, r.clusterDir())
	}
	result, err := r.Importer.Import(ctx, paths, live.Replies...)
	w.EndProgress()
	if err != nil {
		return nil, nil, err
	}
	if live.Hidden > 0 {
		result.Workload.NoteLeftOut(livecluster.HiddenMessage(live.Hidden))
	}
	w.Warn(result.Messages())
	cluster := live
	switch folders := collectedFolders(paths); {
	case len(folders) > 0 && r.clusterDir() != "":
		cluster, err = collect.Cluster(folders, result.Workload)
	case !live.HasCluster():
		cluster, err = r.readSavedCluster(paths, w)
	}
	if err == nil && cluster != nil && cluster != live {
		w.Warn(cluster.Warnings)
	}
	return result, cluster, err
}

// fetch returns an empty snapshot if no server is named.
func (r ImportRequest) fetch(ctx context.Context, addresses []string, w Watcher) (*livecluster.Snapshot, error) {
	if len(addresses) == 0 && r.Conf == "" {
		return &livecluster.Snapshot{}, nil
	}
	live, err := livecluster.Fetch(ctx, addresses, r.Conf, r.Connection)
	if err != nil {
		return nil, err
	}
	if live.Hidden > 0 && !r.Importer.SkipDamaged {
		return nil, hiddenError(live.Hidden)
	}
	w.Warn(live.Warnings)
	return live, nil
}

// readSavedCluster returns nil if there is none to write.
func (r ImportRequest) readSavedCluster(paths []string, w Watcher) (*livecluster.Snapshot, error) {
	saved, warnings, err := livecluster.ReadSavedCluster(paths...)
	w.Warn(warnings)
	switch {
	case err != nil:
		return nil, err
	case saved == nil && r.ClusterOut != "":
		return nil, Usagef("--cluster-out needs the address of a ResourceManager, such as http://rm:8088, or its saved nodes or scheduler")
	case r.clusterDir() == "", r.ClusterOut == "" && r.readsFromClusterDir(paths):
		return nil, nil
	}
	return saved, nil
}

func splitSources(sources []string) (paths, addresses []string, err error) {
	for _, source := range sources {
		switch {
		case livecluster.IsAddress(source):
			addresses = append(addresses, source)
		case lacksScheme(source):
			return nil, nil, fmt.Errorf("%s: there is no such file; for a ResourceManager, write http://%[1]s", source)
		default:
			paths = append(paths, source)
		}
	}
	return paths, addresses, nil
}

// hiddenError refuses a list in which the user may not view some applications.
func hiddenError(hidden int) error {
	return fmt.Errorf("%s, or add --skip-damaged to go on without them", livecluster.HiddenMessage(hidden))
}

// clusterDir returns "" if the request names no place to write to.
func (r ImportRequest) clusterDir() string {
	if r.ClusterOut != "" || r.Out == "" {
		return r.ClusterOut
	}
	return strings.TrimSuffix(r.Out, filepath.Ext(r.Out)) + "-cluster"
}

// readsFromClusterDir reports whether a source is that folder, or lies in it.
func (r ImportRequest) readsFromClusterDir(paths []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return input.IsWithin(path, r.clusterDir()) })
}

// lacksScheme reports whether a path is no file, and looks like host:port.
func lacksScheme(path string) bool {
	_, port, notAddress := net.SplitHostPort(path)
	_, notPort := strconv.Atoi(port)
	_, notFile := os.Stat(path)
	return notAddress == nil && notPort == nil && notFile != nil
}

// saveCluster returns nil if the request names no place to write to.
func (r ImportRequest) saveCluster(live *livecluster.Snapshot) (*SavedCluster, error) {
	dir := r.clusterDir()
	if dir == "" {
		return nil, nil
	}
	if err := live.Save(dir); err != nil {
		return nil, err
	}
	replay := []string{"yarnsim", "run", cmp.Or(r.Out, "TRACE"), "--scenario", filepath.Join(dir, livecluster.ScenarioFile)}
	return &SavedCluster{Dir: dir, Content: live.Content(), ReplayCommand: human.Command(replay)}, nil
}
