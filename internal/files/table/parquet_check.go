package table

import (
	"bufio"
	"cmp"
	"errors"
	"io"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// The library allocates whatever a page's header declares, and running out of memory cannot be recovered from.
// So the headers are added up before any row is read, and boundedCodecs hold each page to its header.
// The sizes in the footer cannot serve for this, because nothing holds a page to those.

// openChecked opens a Parquet file whose pages unpack to no more than MostUnpacked.
func openChecked(content io.ReaderAt, size int64) (*parquet.File, error) {
	file, err := parquet.OpenFile(content, size,
		parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.FileCompressionCodecs(boundedCodecs...))
	if err != nil {
		return nil, damaged(err)
	}
	check := pageCheck{file: file, room: MostUnpacked(size), headers: bufio.NewReaderSize(nil, 512)}
	leaves := leavesOf(file.Root())
	for _, group := range file.Metadata().RowGroups {
		for i := range group.Columns {
			err := check.chunk(&group.Columns[i].MetaData, leaves[i])
			if errors.Is(err, ErrSwollen) {
				return nil, err
			}
			if err != nil {
				return nil, damaged(err)
			}
		}
	}
	return file, nil
}

// A pageCheck adds up what the pages of one file declare.
type pageCheck struct {
	file    *parquet.File
	room    int64 // what the remaining pages may unpack to
	headers *bufio.Reader
}

// charge takes some unpacked bytes from the room.
func (c *pageCheck) charge(bytes int64) error {
	c.room -= bytes
	if c.room < 0 {
		return ErrSwollen
	}
	return nil
}

// chunk goes from header to header through one column of one row group.
func (c *pageCheck) chunk(chunk *format.ColumnMetaData, column *parquet.Column) error {
	at := cmp.Or(chunk.DictionaryPageOffset, chunk.DataPageOffset)
	end := min(at+chunk.TotalCompressedSize, c.file.Size())
	for at < end {
		header, length, err := c.readHeader(at, end)
		if err != nil {
			return err
		}
		at += length
		stored, unpacked := int64(header.CompressedPageSize), int64(header.UncompressedPageSize)
		if err := c.charge(length + unpacked); err != nil {
			return err
		}
		values := int64(max(header.DataPageHeader.V.NumValues, header.DataPageHeaderV2.V.NumValues))
		words := int64(header.DictionaryPageHeader.V.NumValues)
		if min(stored, unpacked) < 0 || stored > end-at || values > chunk.NumValues || words > 8*max(stored, unpacked) {
			return errors.New("a page is larger than its column")
		}
		if 8*values > MostUnpacked(c.file.Size()) {
			return ErrSwollen
		}
		if err := c.checkDeltas(io.NewSectionReader(c.file, at, stored), header, column); err != nil {
			return err
		}
		at += stored
	}
	return nil
}

func (c *pageCheck) readHeader(at, end int64) (header *format.PageHeader, length int64, err error) {
	c.headers.Reset(io.NewSectionReader(c.file, at, end-at))
	reader := new(thrift.CompactProtocol).NewReader(c.headers)
	header = new(format.PageHeader)
	err = thrift.NewDecoder(reader).Decode(header)
	return header, int64(reader.BytesRead()), err
}
