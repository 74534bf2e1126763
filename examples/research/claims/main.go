// Command claims tests three published claims about scheduling, each with intervals over seeds.
//
//	go run ./examples/research/claims reducers
//	go run ./examples/research/claims locality
//	go run ./examples/research/claims small-jobs FB-2009_samples_24_times_1hr_0.tsv
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
)

func main() {
	seeds := flag.Int("seeds", 10, "how many seeds each side runs under")
	flag.Parse()
	if err := run(context.Background(), os.Stdout, *seeds, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "claims:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, out io.Writer, seeds int, args []string) (err error) {
	var experiments []experiment
	switch {
	case seeds < 2:
		err = errors.New("an interval takes at least 2 seeds")
	case len(args) == 1 && args[0] == "reducers":
		experiments = reducers()
	case len(args) == 1 && args[0] == "locality":
		experiments = locality()
	case len(args) == 2 && args[0] == "small-jobs":
		experiments, err = smallJobs(ctx, args[1])
	default:
		err = errors.New("usage: claims [-seeds N] reducers | locality | small-jobs SWIM-FILE")
	}
	for i := 0; i < len(experiments) && err == nil; i++ {
		err = experiments[i].run(ctx, out, seeds)
	}
	return err
}
