package table

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"math/bits"
	"slices"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

// This file holds a page's content to what its header says, which the library does not. Other damage is left for it to find.

// mostPadding is how many values a writer may add to fill a page's last run.
const mostPadding = 1 << 16

var errOverfull = errors.New("a page holds more than its header says")

// An unpacker unpacks pages up to a size. Its result holds until the next call.
type unpacker struct {
	plain []byte
	zstd  *zstd.Decoder
}

func (u *unpacker) unpack(packed []byte, codec format.CompressionCodec, size int) (plain []byte, err error) {
	u.plain = slices.Grow(u.plain[:0], size+1)[:size+1]
	var stream io.Reader
	switch codec {
	case format.Snappy:
		if claimed, _ := s2.DecodedLen(packed); claimed > size {
			return nil, errOverfull
		}
		return s2.Decode(u.plain, packed)
	case format.Lz4Raw: // the library takes a damaged page for a sign to double its buffer, without end
		length, err := lz4.UncompressBlock(packed, u.plain)
		return u.plain[:length], err
	case format.Zstd:
		if u.zstd == nil {
			u.zstd, _ = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true)) // the options are valid
		}
		return u.zstd.DecodeAll(packed, u.plain[:0:size+1])
	case format.Gzip:
		if stream, err = gzip.NewReader(bytes.NewReader(packed)); err != nil {
			return nil, err
		}
	case format.Brotli:
		stream = brotli.NewReader(bytes.NewReader(packed))
	default:
		return packed, nil
	}
	length, _ := io.ReadFull(stream, u.plain)
	if length > size {
		return nil, errOverfull
	}
	return u.plain[:length], nil
}

// checkPage takes a page as it is stored.
func (c *pageCheck) checkPage(page []byte, header *format.PageHeader, column *parquet.Column, codec format.CompressionCodec) (err error) {
	v1, v2 := &header.DataPageHeader.V, &header.DataPageHeaderV2.V
	var levels [2][]byte // of repetition and of definition
	if header.Type == format.DataPageV2 {
		levels[0], page = cut(page, int(v2.RepetitionLevelsByteLength))
		levels[1], page = cut(page, int(v2.DefinitionLevelsByteLength))
	}
	if header.Type != format.DataPageV2 || !v2.IsCompressed.Valid || v2.IsCompressed.V {
		if page, err = c.unpack(page, codec, int(header.UncompressedPageSize)); err != nil || header.Type == format.DictionaryPage {
			return err
		}
	}
	most, encoding := uint64(max(v1.NumValues, v2.NumValues, 0))+mostPadding, v2.Encoding
	if header.Type == format.DataPage {
		encoding = v1.Encoding
	}
	for i, highest := range [...]int{column.MaxRepetitionLevel(), column.MaxDefinitionLevel()} {
		if highest == 0 {
			continue
		}
		if header.Type == format.DataPage {
			levels[i], page = cutPrefixed(page)
		}
		if countRuns(levels[i], bits.Len(uint(highest))) > most {
			return errOverfull
		}
	}
	if countValues(page, encoding, column.Type().Kind()) > most {
		return errOverfull
	}
	switch encoding {
	case format.DeltaLengthByteArray:
		return c.chargeTexts(page)
	case format.DeltaByteArray:
		_, suffixes := cutDeltas(page)
		return cmp.Or(c.chargeTexts(page), c.chargeTexts(suffixes))
	default:
		return nil
	}
}

// countValues returns how many values an encoding that counts them itself declares.
func countValues(data []byte, encoding format.Encoding, kind parquet.Kind) uint64 {
	switch {
	case len(data) == 0:
	case encoding == format.PlainDictionary, encoding == format.RLEDictionary: //nolint:staticcheck // older writers use it
		return countRuns(data[1:], int(data[0]))
	case encoding == format.RLE && kind == parquet.Boolean:
		runs, _ := cutPrefixed(data)
		return countRuns(runs, 1)
	case encoding == format.RLE:
		return countRuns(data, 0)
	case encoding == format.DeltaBinaryPacked, encoding == format.DeltaLengthByteArray:
		count, _ := cutDeltas(data)
		return count
	case encoding == format.DeltaByteArray:
		prefixes, data := cutDeltas(data)
		suffixes, _ := cutDeltas(data)
		return max(prefixes, suffixes)
	}
	return 0
}

// chargeTexts counts a list of lengths as unpacked: texts may repeat the start of the one before.
func (c *pageCheck) chargeTexts(data []byte) error {
	lengths, _ := parquet.DeltaBinaryPacked.DecodeInt32(nil, data)
	for _, length := range lengths {
		if c.room -= int64(max(length, 0)); c.room < 0 {
			return ErrSwollen
		}
	}
	return nil
}

// countRuns adds up runs of values that are some bits wide. A run is one value many times, or groups of eight that differ.
func countRuns(data []byte, width int) (count uint64) {
	for len(data) > 0 {
		head := takeNumber(&data)
		length, size := min(head>>1, 1<<31), (width+7)/8
		if head&1 != 0 {
			length, size = 8*length, int(length)*width
		}
		if count += length; length > 0 {
			_, data = cut(data, size)
		}
	}
	return count
}

// cutDeltas returns the length of a list of differences, and what follows it.
func cutDeltas(data []byte) (count uint64, rest []byte) {
	perBlock, parts, count, _ := takeNumber(&data), takeNumber(&data), takeNumber(&data), takeNumber(&data)
	perPart := perBlock / cmp.Or(parts, 1)
	for done := uint64(1); done < count && len(data) > 0; {
		var widths []byte
		takeNumber(&data) // the block's least difference
		widths, data = cut(data, int(parts))
		for i := 0; i < len(widths) && done < count; i, done = i+1, done+perPart {
			_, data = cut(data, int(perPart)*int(widths[i])/8)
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

// cutPrefixed takes a part that follows its length.
func cutPrefixed(data []byte) (part, rest []byte) {
	if len(data) < 4 {
		return nil, nil
	}
	return cut(data[4:], int(binary.LittleEndian.Uint32(data)))
}
