package table

import (
	"cmp"
	"encoding/binary"
	"io"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// A page in one of the delta encodings counts its values itself, and two bytes of it can stand for 65,536 of them.
// The library holds the other encodings to the count in the header, but not these, so only such a page is looked into.

// mostPadding is how many values a writer may add to fill a page's last block.
const mostPadding = 1 << 16

// checkDeltas holds a page to the count of values in its header, and charges the texts that it spells out.
func (c *pageCheck) checkDeltas(stored io.Reader, header *format.PageHeader, column *parquet.Column) error {
	encoding, declared := encodingOf(header)
	if encoding != format.DeltaBinaryPacked && encoding != format.DeltaLengthByteArray && encoding != format.DeltaByteArray {
		return nil
	}
	data, err := valuesOf(stored, header, column)
	if err != nil {
		return err
	}
	lists := 1
	if encoding == format.DeltaByteArray {
		lists = 2 // how much of each text repeats the one before, and then how much is new
	}
	for range lists {
		count, rest := cutDeltas(data)
		if count > uint64(max(declared, 0))+mostPadding {
			return errOverfull
		}
		if encoding != format.DeltaBinaryPacked {
			if err := c.charge(sumOfLengths(data)); err != nil {
				return err
			}
		}
		data = rest
	}
	return nil
}

func encodingOf(header *format.PageHeader) (encoding format.Encoding, values int32) {
	switch header.Type {
	case format.DictionaryPage:
		return header.DictionaryPageHeader.V.Encoding, header.DictionaryPageHeader.V.NumValues
	case format.DataPageV2:
		return header.DataPageHeaderV2.V.Encoding, header.DataPageHeaderV2.V.NumValues
	default:
		return header.DataPageHeader.V.Encoding, header.DataPageHeader.V.NumValues
	}
}

// valuesOf returns a page unpacked, without the levels that mark its nulls and lists.
func valuesOf(stored io.Reader, header *format.PageHeader, column *parquet.Column) ([]byte, error) {
	page, err := io.ReadAll(stored)
	if err != nil {
		return nil, err
	}
	if v2 := header.DataPageHeaderV2.V; header.Type == format.DataPageV2 {
		_, page = cut(page, int(v2.RepetitionLevelsByteLength)+int(v2.DefinitionLevelsByteLength))
		if v2.IsCompressed.Valid && !v2.IsCompressed.V {
			return page, nil
		}
	}
	page, err = column.Compression().Decode(make([]byte, header.UncompressedPageSize), page)
	if err != nil || header.Type != format.DataPage {
		return page, err
	}
	for _, highest := range []int{column.MaxRepetitionLevel(), column.MaxDefinitionLevel()} {
		if highest > 0 && len(page) >= 4 {
			_, page = cut(page[4:], int(binary.LittleEndian.Uint32(page)))
		}
	}
	return page, nil
}

func sumOfLengths(deltas []byte) (sum int64) {
	lengths, _ := parquet.DeltaBinaryPacked.DecodeInt32(nil, deltas) // the library reports the damage when it reads the page
	for _, length := range lengths {
		sum += int64(max(length, 0))
	}
	return sum
}

// cutDeltas returns the length of a list of differences, and what follows it.
func cutDeltas(data []byte) (count uint64, rest []byte) {
	perBlock := takeNumber(&data)
	parts := takeNumber(&data)
	count = takeNumber(&data)
	takeNumber(&data) // the first value
	perPart := perBlock / cmp.Or(parts, 1)
	for done := uint64(1); done < count && len(data) > 0; {
		var widths []byte
		takeNumber(&data) // the block's least difference
		widths, data = cut(data, int(parts))
		for i := 0; i < len(widths) && done < count; i++ {
			_, data = cut(data, int(perPart)*int(widths[i])/8)
			done += perPart
		}
	}
	return count, data
}

// takeNumber uses up the data if it is damaged.
func takeNumber(data *[]byte) uint64 {
	number, length := binary.Uvarint(*data)
	if length <= 0 {
		length = len(*data)
	}
	*data = (*data)[length:]
	return number
}

func cut(data []byte, length int) (head, rest []byte) {
	length = max(0, min(length, len(data)))
	return data[:length], data[length:]
}
