package external

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
)

// socketFolderVariable lets a socket go by a short name, which is the same in every result.
const socketFolderVariable = "YARNSIM_SOCKET_DIR"

// callSocket reaches a program that is running already, and that listens on a Unix socket. It may be busy with
// other runs, so it has all the time that it likes for its greeting. Nobody waits for it after the run.
func callSocket(ctx context.Context, path string) (*conversation, error) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(os.Getenv(socketFolderVariable), path)
	}
	socket, err := net.DialUnix("unix", nil, &net.UnixAddr{Net: "unix", Name: path})
	if err != nil {
		return nil, fmt.Errorf("cannot be reached: %w", err)
	}
	cut := func() { _ = socket.Close() } // it may be closed already
	wait := func() (string, error) { return "it has closed the socket", nil }
	return newConversation(ctx, line{input: socket, output: socket, hangUp: socket.Close, cut: cut, wait: wait}, endlessPatience), nil
}
