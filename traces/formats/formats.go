// Package formats lists the formats that yarnsim imports.
package formats

import (
	"flag"

	"yarnsim/traces/importer"
	"yarnsim/traces/native"
	"yarnsim/traces/spark"
)

// all is in the order in which the formats are offered a file: those with a sure sign come first.
var all = []func(*flag.FlagSet) importer.Format{
	// From clusters.
	spark.Format,

	// From other tools and archives.
	native.Format,
}

// NewImporter returns an importer for every format.
func NewImporter() *importer.Importer { return importer.New(all...) }
