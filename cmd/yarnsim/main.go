// Command yarnsim simulates a Hadoop YARN cluster.
package main

import (
	"os"

	"yarnsim/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr)) }
