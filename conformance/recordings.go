package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/spf13/cobra"
)

// A recording is a case's folder as one txtar file, compressed if it is too long for anyone to read.
const (
	readableBytes = 16 << 10
	aboutFile     = "about.txt" // it becomes the archive's comment
)

func keepCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "keep CASE...",
		Short:   "Add recorded cases to those that go test replays",
		Example: "  go run ./conformance keep cases/fair-17",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, folders []string) error {
			source, err := sourceFolder(cmd.Context())
			for _, folder := range folders {
				if err == nil {
					err = pack(folder, filepath.Join(source, "testdata"))
				}
			}
			return err
		},
	}
}

func unpackCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "unpack RECORDING DIR",
		Short:   "Write a kept case out as a folder",
		Example: "  go run ./conformance unpack conformance/testdata/fair-1.txtar.gz fair-1",
		Args:    cobra.ExactArgs(2),
		RunE:    func(_ *cobra.Command, args []string) error { return unpack(args[0], args[1]) },
	}
}

// pack writes the recording of a case into dir.
func pack(folder, dir string) error {
	var archive txtar.Archive
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(filepath.Join(folder, name))
		if name == aboutFile {
			archive.Comment = text
		} else {
			archive.Files = append(archive.Files, txtar.File{Name: name, Data: text})
		}
		return err
	})
	if err != nil {
		return err
	}
	path, text := filepath.Join(dir, filepath.Base(folder)+".txtar"), txtar.Format(&archive)
	if len(text) <= readableBytes {
		return os.WriteFile(path, text, 0o666)
	}
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, err = writer.Write(text)
	return errors.Join(err, writer.Close(), os.WriteFile(path+".gz", packed.Bytes(), 0o666))
}

func unpack(recording, folder string) error {
	file, err := os.Open(recording)
	if err != nil {
		return err
	}
	defer file.Close()
	var content io.Reader = file
	if strings.HasSuffix(recording, ".gz") {
		if content, err = gzip.NewReader(file); err != nil {
			return err
		}
	}
	text, err := io.ReadAll(content)
	if err != nil {
		return err
	}
	archive := txtar.Parse(text)
	if len(archive.Comment) > 0 {
		archive.Files = append(archive.Files, txtar.File{Name: aboutFile, Data: archive.Comment})
	}
	return txtar.Write(archive, folder)
}
