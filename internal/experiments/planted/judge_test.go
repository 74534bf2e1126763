package planted

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// leastWonBack is the share of the loss that advice must win back.
const leastWonBack = 0.8

// A verdict is what became of the first advice for a fault.
type verdict struct {
	flags   string
	advised outcome
	miss    string // why the fault is not mended; empty if it is
}

func (v verdict) String() string {
	if v.flags == "" {
		return v.miss
	}
	if v.advised == (outcome{}) {
		return v.flags + ": " + v.miss
	}
	return fmt.Sprintf("advised %v by %s: %s", v.advised, v.flags, v.miss)
}

// judge does what an operator would: run, ask for advice, and run again with the first.
// It leaves those commands in dir, as run.sh.
func judge(t *testing.T, f fault, dir string) verdict {
	result := filepath.Join(dir, "result")
	runArgs := slices.Concat(f.plantedArgs, []string{"--out", result})
	explainArgs := []string{"explain", result, "--try"}
	script := fmt.Sprintf("#!/bin/sh\n# Planted: %v\n", f.plant)
	for _, args := range [][]string{f.healthyArgs, runArgs, explainArgs} {
		script += "yarnsim " + joinWords(args) + "\n"
	}
	v := followAdvice(t, f, runArgs, explainArgs)
	if v.flags != "" {
		script += "yarnsim " + joinWords(f.plantedArgs) + " " + v.flags + "\n"
	}
	must(t, os.WriteFile(filepath.Join(dir, "run.sh"), []byte(script), 0o755))
	return v
}

// followAdvice fails the test where a command fails, since that is a bug whatever the share.
func followAdvice(t *testing.T, f fault, runArgs, explainArgs []string) (v verdict) {
	broken := func(what string, err error) verdict {
		t.Errorf("%v: %s: %v", f.plant, what, err)
		v.miss = what
		return v
	}
	planted, err := run(runArgs...)
	if err != nil {
		return broken("the planted files do not run", err)
	}
	if planted != f.planted {
		return broken("the command line and the library differ", fmt.Errorf("%v against %v", planted, f.planted))
	}
	var answer struct {
		Trials []struct {
			Flags string
			Helps bool
		}
	}
	if err := command(&answer, explainArgs...); err != nil {
		return broken("explain fails", err)
	}
	if len(answer.Trials) == 0 {
		return verdict{miss: "nothing is tried"}
	}
	first := answer.Trials[0]
	v.flags = first.Flags
	flags, err := splitWords(first.Flags)
	if err != nil {
		return broken("the advice cannot be pasted", err)
	}
	if slices.ContainsFunc(flags, addsNodes) {
		v.miss = "it adds nodes"
		return v
	}
	v.advised, err = run(slices.Concat(f.plantedArgs, flags)...)
	if err != nil {
		return broken("the advice does not run", err)
	}
	v.miss = f.missOf(first.Helps, v.advised)
	return v
}

func (f fault) missOf(helps bool, advised outcome) string {
	switch {
	case !helps:
		return "nothing helps"
	case !advised.isComplete():
		return "applications stay incomplete"
	case advised.Duration.Mean > f.longestMendedMean():
		return "it wins back too little"
	}
	return ""
}

func addsNodes(flag string) bool {
	return flag == "--nodes" || strings.HasPrefix(flag, "--nodes=")
}

func (f fault) longestMendedMean() float64 {
	healthy := f.healthy.Duration.Mean
	if !f.planted.isComplete() {
		// The planted mean leaves out the incomplete applications, so it measures no loss.
		return leastHarm * healthy
	}
	loss := f.planted.Duration.Mean - healthy
	return healthy + (1-leastWonBack)*loss
}

func TestWhatCountsAsMended(t *testing.T) {
	ran := func(finished int, mean float64) outcome {
		o := outcome{Apps: 10, Finished: finished}
		o.Duration.Mean = mean
		return o
	}
	slow := fault{healthy: ran(10, 100), planted: ran(10, 200)}
	failing := fault{healthy: ran(10, 100), planted: ran(7, 50)}
	for name, c := range map[string]struct {
		miss   string
		mended bool
	}{
		"81% won back":           {slow.missOf(true, ran(10, 119)), true},
		"79% won back":           {slow.missOf(true, ran(10, 121)), false},
		"not said to help":       {slow.missOf(false, ran(10, 100)), false},
		"fast by failing":        {slow.missOf(true, ran(9, 90)), false},
		"complete and 24% above": {failing.missOf(true, ran(10, 124)), true},
		"complete and 26% above": {failing.missOf(true, ran(10, 126)), false},
	} {
		if (c.miss == "") != c.mended {
			t.Errorf("%s: the miss is %q", name, c.miss)
		}
	}
}
