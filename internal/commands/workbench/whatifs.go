package workbench

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"yarnsim/internal/text/human"
	"yarnsim/traces"
	"yarnsim/traces/shape"
)

// What-ifs may take a workload to mostApps, or to mostGrowth times its size if that is more.
const (
	mostApps   = 100_000
	mostGrowth = 3
)

// whatIfs changes one workload at a time. It keeps the last, since a draft is checked again for each key that is typed.
type whatIfs struct {
	mutex          sync.Mutex
	texts          []string
	plain, changed *traces.Workload
}

func (last *whatIfs) apply(ctx context.Context, plain *traces.Workload, texts []string) (*traces.Workload, error) {
	last.mutex.Lock()
	defer last.mutex.Unlock()
	if last.plain == plain && slices.Equal(last.texts, texts) {
		return last.changed, nil
	}
	w, most := plain, max(mostApps, mostGrowth*len(plain.Apps))
	for _, text := range texts {
		apps, err := shape.AppsAfter(w, text)
		switch {
		case err != nil:
			return nil, err
		case apps > float64(most):
			return nil, fmt.Errorf("that makes more than the %s which the workbench runs; the command line takes more", human.Plural(most, "application"))
		case ctx.Err() != nil:
			return nil, context.Cause(ctx)
		}
		w, err = shape.WhatIf(w, text)
		if err != nil {
			return nil, err
		}
	}
	last.texts, last.plain, last.changed = texts, plain, w
	return w, nil
}
