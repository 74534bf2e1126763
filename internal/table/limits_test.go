package table

import (
	"bytes"
	"errors"
	"fmt"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
)

func TestTooManyColumnsAreRefused(t *testing.T) {
	_, err := NewReader("t", strings.NewReader("name"+strings.Repeat(",", maxColumns)))
	if !strings.Contains(fmt.Sprint(err), "t: line 1: it has more than 10000 columns") {
		t.Errorf("got %v", err)
	}
}

func TestNoFalseLengthInAParquetFileTakesMuchMemory(t *testing.T) {
	var out bytes.Buffer
	if err := parquet.Write(&out, []struct{ Name string }{{"a"}, {"b"}}, parquet.Compression(&parquet.Snappy)); err != nil {
		t.Fatal(err)
	}
	allocated := func() uint64 {
		sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	for at := len(parquetMagic); at < out.Len(); at++ {
		for _, billion := range []string{"\xfe\xff\xff\xff\x07", "\xfc\xff\xff\xff\xff\x03"} { // as a number, and as a list's length
			content, before := bytes.Clone(out.Bytes()), allocated()
			copy(content[at:], billion)
			if r, err := NewReader("t", bytes.NewReader(content)); err == nil {
				r.Next()
			}
			if used := allocated() - before; used > 100<<20 {
				t.Fatalf("%q at byte %d took %d MiB", billion, at, used>>20)
			}
		}
	}
	const unpackedSizeAt = 7 // after the magic, and the first page's type
	content := slices.Replace(out.Bytes(), unpackedSizeAt, unpackedSizeAt+1, 0xfe, 0xff, 0xff, 0xff, 0x07)
	if _, err := NewReader("t", bytes.NewReader(content)); !errors.Is(err, ErrSwollen) {
		t.Errorf("a page of a billion bytes gave %v", err)
	}
}

func TestLZ4PagesAreReadAndDamagedOnesRefused(t *testing.T) {
	type row struct {
		Name  string `parquet:"name,dict"`
		Count *int64 `parquet:"count"`
	}
	for _, version := range []int{1, 2} {
		var out bytes.Buffer
		rows := []row{{"the first of two rows", nil}, {"b", new(int64(7))}}
		if err := parquet.Write(&out, rows, parquet.Compression(&parquet.Lz4Raw), parquet.DataPageVersion(version)); err != nil {
			t.Fatal(err)
		}
		content := out.Bytes()
		r, err := NewReader("t", bytes.NewReader(content))
		if err != nil || !r.Next() || !r.Next() || r.Text(0) != "b" || r.IntOr(1, 0) != 7 {
			t.Fatalf("pages of version %d are misread: %v", version, err)
		}
		// The length of a run of literals stands before them, and before the text's own length.
		content[bytes.Index(content, []byte(rows[0].Name))-5] = 0x7f
		if _, err := NewReader("t", bytes.NewReader(content)); !strings.Contains(fmt.Sprint(err), "damaged") {
			t.Errorf("a damaged page of version %d gave %v", version, err)
		}
	}
}
