// Package ipc has the rules of Hadoop's RPC layer that decide when a call is served: how a caller retries, and in
// which order a server takes its calls. It has no clock and sends nothing. Its users tell it what has happened, and when.
//
// The tests replay recordings of Hadoop's own classes, which conformance/hadoop/ipc makes.
package ipc
