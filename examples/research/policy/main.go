// Command policy is yarnsim with one more scheduler, which policy.py has in Python.
package main

import (
	"cmp"
	"os"

	"yarnsim/cli"
	"yarnsim/model"
	"yarnsim/schedulers"
	"yarnsim/schedulers/simple"
)

// holdsLess serves the application that holds the least memory.
func holdsLess(a, b *simple.Job) int {
	return cmp.Compare(a.Attempt.Used.Memory, b.Attempt.Used.Memory)
}

// preferLocal passes over that one for another whose data is on the node.
func preferLocal(node *schedulers.Node, jobs []*simple.Job) *simple.Job {
	for _, job := range jobs {
		if job.Next.LocalityOn(node) == model.NodeLocal {
			return job
		}
	}
	return jobs[0]
}

func main() {
	schedulers.Register("local-first", simple.Policy{Order: holdsLess, Place: preferLocal}.New)
	os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr))
}
