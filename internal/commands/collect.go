package commands

import (
	"context"
	"slices"
	"time"

	"yarnsim/internal/commands/collect"
	"yarnsim/internal/commands/livecluster"
	"yarnsim/traces/formats/collected"
)

// A CollectRequest says which cluster to poll, and where to.
type CollectRequest struct {
	// Addresses are those of one cluster's ResourceManagers. Without any, they are read from Conf.
	Addresses  []string
	Conf       string
	Connection livecluster.Connection
	Out        string
	Every      time.Duration
	MaxMB      int64
	Once       bool
}

// Collect polls a cluster until the context ends, or once.
func Collect(ctx context.Context, r CollectRequest, w Watcher) error {
	isNoAddress := func(argument string) bool { return !livecluster.IsAddress(argument) }
	switch {
	case len(r.Addresses) == 0 && r.Conf == "":
		return Usagef("name the ResourceManager, as in http://rm:8088, or its settings with --conf")
	case slices.ContainsFunc(r.Addresses, isNoAddress):
		return Usagef("an address begins with http:// or https://, as in http://rm:8088; the folder goes after --out")
	case r.Out == "":
		return Usagef("--out is missing; name the folder to collect into")
	case r.Every < time.Second || r.Every > 24*time.Hour:
		return Usagef("--every must be from 1s to 24h")
	case r.MaxMB < 1:
		return Usagef("--max-size must be at least 1MiB")
	}
	client, err := livecluster.NewClient(r.Addresses, r.Conf, r.Connection)
	if err != nil {
		return err
	}
	if client.ChoosesApps() {
		return Usagef("a collector chooses the applications itself; leave out the ? of the address and what follows it")
	}
	return collect.Run(ctx, client, collect.Options{Out: r.Out, Every: r.Every, MaxMB: r.MaxMB, Once: r.Once,
		Warn: func(sentence string) { w.Warn([]string{sentence}) }, Note: w.Note})
}

// collectedFolders returns those of the paths that a collector has written.
func collectedFolders(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !collected.IsFolder(path) })
}
