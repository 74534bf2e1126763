package importer

import (
	"context"
	"fmt"
)

// Each gives visit the file at a path, or each file beneath it, as an import would open them. It is for recorded
// data that is no workload. Its errors name the file.
func Each(ctx context.Context, path string, visit func(*File) error) error {
	list := listing{seen: map[string]bool{}}
	defer list.close()
	if err := list.add(path); err != nil {
		return err
	}
	shared := &batch{ctx: ctx, codecs: commonCodecs, maxUnpackedMB: usualMaxUnpackedMB}
	for _, file := range list.files {
		file.batch = shared
		if err := visit(file); err != nil {
			return fmt.Errorf("%s: %w", file.Name, cause(err))
		}
	}
	return ctx.Err()
}
