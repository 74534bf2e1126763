package importer_test

import (
	"archive/zip"
	"bytes"
	"flag"
	"fmt"
	"io"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"yarnsim/traces/importer"
)

func TestATinyArchiveOfTerabytesIsRefusedEarly(t *testing.T) {
	// Gzip streams may follow each other, and their repetition packs again.
	gibibytes := gzipped(strings.Repeat(gzipped(strings.Repeat(" ", 1<<20)), 8<<10))
	var archive bytes.Buffer
	members := zip.NewWriter(&archive)
	for i := range 256 {
		member, err := members.Create(fmt.Sprint(i))
		if err != nil {
			t.Fatal(err)
		}
		_, _ = io.WriteString(member, gibibytes) // Close reports it
	}
	if err := members.Close(); err != nil {
		t.Fatal(err)
	}
	var unpacked atomic.Int64
	drain := func(*flag.FlagSet) importer.Format {
		return importer.Format{Recognize: func(*importer.File, []byte) bool { return true }, Read: func(file *importer.File, _ *importer.Output) error {
			r, err := file.Open()
			if err != nil {
				return err
			}
			defer r.Close()
			n, err := io.Copy(io.Discard, r)
			unpacked.Add(n)
			return err
		}}
	}
	_, err := importer.New(drain).Import(t.Context(), []string{folder(t, map[string]string{"logs.zip": archive.String()})})
	if most := int64(runtime.GOMAXPROCS(0)+1) * int64(64<<20+1000*archive.Len()) / 255; !strings.Contains(fmt.Sprint(err), "over 1,000 times its size") || unpacked.Load() > most {
		t.Errorf("got %.200v after %d bytes, of at most %d", err, unpacked.Load(), most)
	}
}
