package importer

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"yarnsim/internal/files/table"
)

// partName matches what Spark, Hive, Dask, pandas, Polars, DuckDB and people call the parts of a table.
var partName = regexp.MustCompile(`(?i)^(\d{1,3}|0\d*|\d{6}_\d+(_copy_\d+)?|data_\d+|[0-9a-f]{32}-\d+)\.` +
	`|^\d{6}_\d+$|(^|[-_.])(part|chunk|shard)[-_.]?\d`)

// IsPart reports whether a file's name is that of a part of a table.
func IsPart(name string) bool { return partName.MatchString(filepath.Base(name)) }

// Parts returns the files of a table, in the order of their names.
func (f *File) Parts() []*File {
	if f.pieces == nil {
		return []*File{f}
	}
	return f.pieces
}

// Partitions returns the columns that stand in the names of the folders above a part of a table.
func (f *File) Partitions() []table.Partition {
	_, partitions := f.table()
	return partitions
}

// table returns the folder of the table that the file is a part of, or "" if it stands alone.
func (f *File) table() (folder string, partitions []table.Partition) {
	name, nameErr := filepath.Abs(f.Name)
	root, rootErr := filepath.Abs(f.root)
	isPart := IsPart(name)
	if nameErr != nil || rootErr != nil || name == root && !isPart {
		return "", nil
	}
	folder = filepath.Dir(name)
	for dir := folder; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		partition, ok := table.PartitionOf(filepath.Base(dir))
		if ok {
			folder, partitions = filepath.Dir(dir), append(partitions, partition)
		} else if len(dir) <= len(root) {
			break
		}
	}
	if !isPart && partitions == nil {
		return "", nil
	}
	return folder, partitions
}

// tableKey is the same for the parts of one table. A table in Parquet is not the one beside it in CSV.
func (f *File) tableKey() string {
	folder, _ := f.table()
	if folder != "" && strings.Contains(strings.ToLower(filepath.Base(f.Name)), ".csv") {
		return folder + "/*.csv"
	}
	return folder
}

// isVersioned reports whether a folder is a table of Delta Lake or Hudi, whose files hold deleted rows too.
func isVersioned(entries []os.DirEntry) bool {
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return entry.Name() == "_delta_log" || entry.Name() == ".hoodie" })
}
