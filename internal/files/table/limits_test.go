package table

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

func TestTooManyColumnsAreRefused(t *testing.T) {
	_, err := NewReader("t", strings.NewReader("name"+strings.Repeat(",", maxColumns)))
	if !strings.Contains(fmt.Sprint(err), "t: line 1: it has more than 10000 columns") {
		t.Errorf("got %v", err)
	}
}

// readAll returns the error that opening or reading a table ends with.
func readAll(content []byte) error {
	r, err := NewReader("t", bytes.NewReader(content))
	if err != nil {
		return err
	}
	for r.Next() {
	}
	return r.Err()
}

func megabytesToRead(content []byte) uint64 {
	allocated := func() uint64 {
		sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	before := allocated()
	if r, err := NewReader("t", bytes.NewReader(content)); err == nil {
		r.Next()
	}
	return (allocated() - before) >> 20
}

func TestNoFalseLengthInAParquetFileTakesMuchMemory(t *testing.T) {
	var out bytes.Buffer
	if err := parquet.Write(&out, []struct{ Name string }{{"a"}, {"b"}}, parquet.Compression(&parquet.Snappy)); err != nil {
		t.Fatal(err)
	}
	for at := len(parquetMagic); at < out.Len(); at++ {
		for _, billion := range []string{"\xfe\xff\xff\xff\x07", "\xfc\xff\xff\xff\xff\x03"} { // as a number, and as a list's length
			content := bytes.Clone(out.Bytes())
			copy(content[at:], billion)
			if used := megabytesToRead(content); used > 100 {
				t.Fatalf("%q at byte %d took %d MiB", billion, at, used)
			}
		}
	}
	const unpackedSizeAt = 7 // after the magic, and the first page's type
	content := slices.Replace(out.Bytes(), unpackedSizeAt, unpackedSizeAt+1, 0xfe, 0xff, 0xff, 0xff, 0x07)
	if _, err := NewReader("t", bytes.NewReader(content)); !errors.Is(err, ErrSwollen) {
		t.Errorf("a page of a billion bytes gave %v", err)
	}
}

// withFooter returns a Parquet file whose footer has been changed.
func withFooter(t *testing.T, content []byte, change func(*format.FileMetaData)) []byte {
	file, err := parquet.OpenFile(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		t.Fatal(err)
	}
	change(file.Metadata())
	footer, err := thrift.Marshal(new(thrift.CompactProtocol), file.Metadata())
	if err != nil {
		t.Fatal(err)
	}
	tail := len(content) - 8 // the footer's length, and the magic
	pages := content[:tail-int(binary.LittleEndian.Uint32(content[tail:]))]
	return slices.Concat(pages, footer, binary.LittleEndian.AppendUint32(nil, uint32(len(footer))), []byte(parquetMagic))
}

func TestASwollenFileIsRefusedUnreadWhateverItsFooterSays(t *testing.T) {
	var out bytes.Buffer
	schema := parquet.NewSchema("t", parquet.Group{"c": parquet.Encoded(parquet.String(), &parquet.Plain)})
	rows := slices.Repeat([]map[string]any{{"c": strings.Repeat("a", 1000)}}, 200_000)
	if err := parquet.Write(&out, rows, schema, parquet.Compression(&parquet.Zstd), parquet.PageBufferSize(8<<20)); err != nil {
		t.Fatal(err)
	}
	modest := withFooter(t, out.Bytes(), func(footer *format.FileMetaData) {
		footer.RowGroups[0].TotalByteSize = 100
		footer.RowGroups[0].Columns[0].MetaData.TotalUncompressedSize = 100
	})
	for name, content := range map[string][]byte{"true": out.Bytes(), "false": modest} {
		if err := readAll(content); !errors.Is(err, ErrSwollen) {
			t.Errorf("with a %s footer, %d bytes gave %v", name, len(content), err)
		}
		if used := megabytesToRead(content); used > 0 {
			t.Errorf("with a %s footer, the refusal took %d MiB", name, used)
		}
	}
}

func TestTextsThatRepeatTheirStartCountInFull(t *testing.T) {
	var out bytes.Buffer
	schema := parquet.NewSchema("t", parquet.Group{"c": parquet.Encoded(parquet.String(), &parquet.DeltaByteArray)})
	rows := slices.Repeat([]map[string]any{{"c": strings.Repeat("a", 1000)}}, 200_000)
	if err := parquet.Write(&out, rows, schema, parquet.Compression(&parquet.Zstd), parquet.PageBufferSize(8<<20)); err != nil {
		t.Fatal(err)
	}
	if err := readAll(out.Bytes()); !errors.Is(err, ErrSwollen) {
		t.Errorf("%d bytes gave %v", out.Len(), err)
	}
}

func TestDeltasThatOutnumberTheirHeaderAreRefused(t *testing.T) {
	const perBlock, blocks = 1 << 16, 1000
	var zeros []byte
	for _, number := range []uint64{perBlock, 1, perBlock * blocks, 0} { // with one part to a block, and 0 as the first value
		zeros = binary.AppendUvarint(zeros, number)
	}
	zeros = append(zeros, make([]byte, 2*blocks)...)
	for version := 1; version <= 2; version++ {
		var rows []map[string]any
		for i := range int64(1000) { // which makes the page as long as the zeros
			rows = append(rows, map[string]any{"c": i * i * i * i * i})
		}
		codec := tampering{&parquet.Snappy, func([]byte) []byte { return zeros }}
		schema := parquet.NewSchema("t", parquet.Group{"c": parquet.Encoded(parquet.Int(64), &parquet.DeltaBinaryPacked)})
		var out bytes.Buffer
		if err := parquet.Write(&out, rows, schema, parquet.Compression(codec), parquet.DataPageVersion(version)); err != nil {
			t.Fatal(err)
		}
		if err := readAll(out.Bytes()); !strings.Contains(fmt.Sprint(err), errOverfull.Error()) {
			t.Errorf("a page of version %d gave %v", version, err)
		}
	}
}

// A tampering codec changes each page before it is packed, so the page's checksum holds.
type tampering struct {
	compress.Codec
	change func(page []byte) []byte
}

func (c tampering) Encode(dst, page []byte) ([]byte, error) {
	return c.Codec.Encode(dst, c.change(bytes.Clone(page)))
}

func TestNoFalseCountInsideAPageTakesMuchMemory(t *testing.T) {
	encodings := map[string]parquet.Node{
		"dictionary":       parquet.Encoded(parquet.String(), &parquet.RLEDictionary),
		"delta lengths":    parquet.Encoded(parquet.String(), &parquet.DeltaLengthByteArray),
		"shared prefixes":  parquet.Encoded(parquet.String(), &parquet.DeltaByteArray),
		"delta numbers":    parquet.Encoded(parquet.Int(64), &parquet.DeltaBinaryPacked),
		"runs of booleans": parquet.Encoded(parquet.Leaf(parquet.BooleanType), &parquet.RLE),
	}
	for name, node := range encodings {
		var rows []map[string]any
		for i := range 40 {
			cells := map[parquet.Kind]any{parquet.ByteArray: fmt.Sprint("n", i%3), parquet.Int64: int64(i * i), parquet.Boolean: i%3 == 0}
			rows = append(rows, map[string]any{"c": cells[node.Type().Kind()]})
		}
		for version := 1; version <= 2; version++ {
			for at := range 64 {
				var out bytes.Buffer
				codec := tampering{&parquet.Snappy, func(page []byte) []byte {
					copy(page[min(at, len(page)):], "\xfe\xff\xff\xff\x07")
					return page
				}}
				schema := parquet.NewSchema("t", parquet.Group{"c": parquet.Optional(node)})
				if err := parquet.Write(&out, rows, schema, parquet.Compression(codec), parquet.DataPageVersion(version)); err != nil {
					t.Fatal(err)
				}
				if used := megabytesToRead(out.Bytes()); used > 100 {
					t.Fatalf("%s, version %d: a billion at byte %d took %d MiB", name, version, at, used)
				}
			}
		}
	}
}

func TestAPageThatUnpacksToMoreThanItSaysIsRefused(t *testing.T) {
	for _, codec := range []compress.Codec{&parquet.Snappy, &parquet.Gzip, &parquet.Zstd, &parquet.Brotli, &parquet.Lz4Raw} {
		for _, excess := range []int{0, 1, 32 << 20} {
			var out bytes.Buffer
			swelling := tampering{codec, func(page []byte) []byte { return append(page, make([]byte, excess)...) }}
			if err := parquet.Write(&out, []struct{ N int64 }{{7}}, parquet.Compression(swelling)); err != nil {
				t.Fatal(err)
			}
			r, err := NewReader("t", bytes.NewReader(out.Bytes()))
			if excess == 0 && (err != nil || !r.Next() || r.IntOr(0, 0) != 7) {
				t.Errorf("a sound page of %v is misread: %v", codec, err)
			}
			if err := readAll(out.Bytes()); excess > 0 && !strings.Contains(fmt.Sprint(err), "damaged") {
				t.Errorf("%v with %d bytes too many gave %v", codec, excess, err)
			}
			if used := megabytesToRead(out.Bytes()); used > 20 {
				t.Errorf("%v with %d bytes too many took %d MiB", codec, excess, used)
			}
		}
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
		if err := readAll(content); !strings.Contains(fmt.Sprint(err), "damaged") {
			t.Errorf("a damaged page of version %d gave %v", version, err)
		}
	}
}
