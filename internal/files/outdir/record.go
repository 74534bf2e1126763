package outdir

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"yarnsim/internal/files/input"
)

// manifestName is the file that lists those of an output folder, as sha256sum does.
const manifestName = ".yarnsim"

// reportName is the one file of a folder that a later command may write again.
const reportName = "report.html"

// checkReplaceable is the one rule by which an existing file may go.
func checkReplaceable(path string, info fs.FileInfo, what string, asWritten func() bool) error {
	if input.Is(info) {
		return fmt.Errorf("%s is read by this command, and would be lost; read a copy of it", path)
	}
	if !info.Mode().IsRegular() || !asWritten() {
		return fmt.Errorf("%s has been edited, or is no %s that yarnsim has a checksum of, and would be lost; move or delete it", path, what)
	}
	return nil
}

// keepMode gives a new file the permissions of the one that it is to replace.
func keepMode(newer, older string) error {
	info, err := os.Lstat(older)
	if err == nil && info.Mode().IsRegular() {
		return os.Chmod(newer, info.Mode().Perm())
	}
	return nil
}

// A manifest says which files make up the output in a folder.
type manifest struct {
	dir  string
	sums map[string]string // by name; empty in a folder of version 1.0.0, which lists only names
}

func readManifest(dir string) manifest {
	m := manifest{dir: dir, sums: map[string]string{}}
	for _, line := range linesOf(filepath.Join(dir, manifestName)) {
		sum, name, _ := strings.Cut(line, "  ")
		if len(sum) != hex.EncodedLen(sha256.Size) {
			sum, name = "", line
		}
		if filepath.IsLocal(name) {
			m.sums[name] = sum
		}
	}
	return m
}

func writeManifest(dir string, names []string) error {
	var text strings.Builder
	for _, name := range names {
		sum, err := sumOf(filepath.Join(dir, name))
		if err != nil {
			return err
		}
		fmt.Fprintf(&text, "%s  %s\n", sum, name)
	}
	return os.WriteFile(filepath.Join(dir, manifestName), []byte(text.String()), 0o666)
}

func (m manifest) names() []string { return slices.Sorted(maps.Keys(m.sums)) }

// vouchesFor reports whether the file is part of the output, and unchanged.
func (m manifest) vouchesFor(name string) bool {
	want, listed := m.sums[name]
	if !listed {
		return false
	}
	if want == "" {
		return m.madeToBeRead(name) && m.olderThanManifest(name)
	}
	sum, err := sumOf(filepath.Join(m.dir, name))
	return err == nil && sum == want
}

// madeToBeRead reports whether a file is part of a result, which its command makes again. Without a sum, times
// are too weak a witness for what people go on to edit: a configuration, a scenario, a trace or a list of nodes.
func (m manifest) madeToBeRead(name string) bool {
	isResult := slices.ContainsFunc([]string{"summary.json", "comparison.json", "answer.json"}, func(summary string) bool {
		_, listed := m.sums[summary]
		return listed
	})
	return name == reportName || isResult && !strings.HasPrefix(name, "conf/")
}

// olderThanManifest judges a file that has no sum: the manifest was written last, so a later file was edited.
// Copying a folder reorders the times, which must not keep its report from being written again. So a report
// counts as edited only if it is the latest file of all.
func (m manifest) olderThanManifest(name string) bool {
	witnesses := []string{manifestName}
	if name == reportName {
		witnesses = append(witnesses, m.names()...)
	}
	return slices.ContainsFunc(witnesses, func(witness string) bool {
		return witness != name && !m.modified(name).After(m.modified(witness))
	})
}

func (m manifest) modified(name string) time.Time {
	info, err := os.Lstat(filepath.Join(m.dir, name))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// sealPath names the hidden file that does for a single file what a manifest does for a folder.
func sealPath(path string) string {
	return filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+manifestName)
}

func sealOf(path string, kind Kind) (string, error) {
	sum, err := sumOf(path)
	return sum + "  " + string(kind), err
}

// sealed reports whether yarnsim wrote the single file at path, with the content that it has.
func sealed(path string, kind Kind) bool {
	lines := linesOf(sealPath(path))
	if len(lines) == 0 {
		return false
	}
	seal, err := sealOf(path, kind)
	return err == nil && lines[0] == seal
}

func sumOf(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), err
}

func linesOf(path string) []string {
	text, _ := os.ReadFile(path) // without it, no file is ours
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
}
