package table

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// The library allocates whatever a file declares, and running out of memory cannot be recovered from.
// So the lengths in a file are checked before the library sees them.

// openChecked opens a Parquet file whose lengths are plausible.
func openChecked(content io.ReaderAt, size int64) (*parquet.File, error) {
	if err := checkFooter(content, size); err != nil {
		return nil, damaged(err)
	}
	file, err := parquet.OpenFile(content, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, damaged(err)
	}
	check, groups := pageCheck{fileSize: size, room: MostUnpacked(size)}, file.Metadata().RowGroups
	leaves := leavesOf(file.Root())
	for _, group := range groups {
		for i, column := range group.Columns {
			// The library takes every group's codec from the first.
			if err := check.chunk(content, &column.MetaData, leaves[i], groups[0].Columns[i].MetaData.Codec); errors.Is(err, ErrSwollen) {
				return nil, err
			} else if err != nil {
				return nil, damaged(err)
			}
		}
	}
	return file, nil
}

func checkFooter(content io.ReaderAt, size int64) error {
	var tail [8]byte // the footer's length, and the magic
	end := size - int64(len(tail))
	if _, err := content.ReadAt(tail[:], end); err != nil || !IsParquet(tail[4:]) {
		return nil // the library says what is wrong
	}
	length := int64(binary.LittleEndian.Uint32(tail[:]))
	_, err := measure(io.NewSectionReader(content, end-length, length))
	return err
}

// measure returns the length of a Thrift structure. It keeps nothing, so a false length inside only leads to the end.
func measure(section *io.SectionReader) (int64, error) {
	buffered := bufio.NewReaderSize(section, 512)
	err := thrift.NewDecoder(floatSkipper{new(thrift.CompactProtocol).NewReader(buffered), buffered}).Decode(&struct{}{})
	read, _ := section.Seek(0, io.SeekCurrent) // which cannot fail
	return read - int64(buffered.Buffered()), err
}

// A floatSkipper reports the end of the data, past which the library would go on skipping floats.
type floatSkipper struct {
	thriftReader
	data *bufio.Reader
}

// thriftReader has a method Reader, so it cannot be embedded under that name.
type thriftReader = thrift.Reader

func (s floatSkipper) ReadFloat64() (float64, error) {
	_, err := s.data.Discard(8)
	return 0, err
}

type pageCheck struct {
	fileSize int64
	room     int64 // what the remaining pages may unpack to
	stored   []byte
	unpacker
}

func (c *pageCheck) chunk(content io.ReaderAt, chunk *format.ColumnMetaData, column *parquet.Column, codec format.CompressionCodec) error {
	at := cmp.Or(chunk.DictionaryPageOffset, chunk.DataPageOffset)
	for end := at + chunk.TotalCompressedSize; at < end; {
		length, err := measure(io.NewSectionReader(content, at, end-at))
		if err != nil {
			return err
		}
		var header format.PageHeader
		text := bufio.NewReaderSize(io.NewSectionReader(content, at, length), 512)
		if err := thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(text)).Decode(&header); err != nil {
			return err
		}
		stored, unpacked := int64(header.CompressedPageSize), int64(header.UncompressedPageSize)
		values := int64(max(header.DataPageHeader.V.NumValues, header.DataPageHeaderV2.V.NumValues))
		words := int64(header.DictionaryPageHeader.V.NumValues)
		if c.room -= unpacked; c.room < 0 {
			return ErrSwollen
		}
		if at += length; min(stored, unpacked) < 0 || stored > min(end, c.fileSize)-at || values > chunk.NumValues || words > 8*max(stored, unpacked) {
			return errors.New("a page is larger than its column")
		}
		if 8*values > MostUnpacked(c.fileSize) {
			return ErrSwollen
		}
		c.stored = slices.Grow(c.stored[:0], int(stored))[:stored]
		if _, err := io.ReadFull(io.NewSectionReader(content, at, stored), c.stored); err != nil {
			return err
		}
		if err := c.checkPage(c.stored, &header, column, codec); err != nil {
			return err
		}
		at += stored
	}
	return nil
}
