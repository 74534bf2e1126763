// Package planted is a benchmark of the advice of "yarnsim explain --try". It holds only tests.
//
// A seed draws one setting from the catalogue, a healthy cluster and workload, and a value of that setting
// which makes the run at least 25% worse. The seed is mended if the first advice wins back 80% of the loss
// without a new node. The benchmark writes ordinary files and calls the command line, so it knows nothing
// of how the advice is found.
//
//	go test ./internal/experiments/planted -v -run Advice -planted 1-100 -planted-keep /tmp/planted
//
// A change to the catalogue or to the simulation may give a seed another fault.
package planted
