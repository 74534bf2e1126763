package table

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/pierrec/lz4/v4"
)

var errOverfull = errors.New("a page holds more than its header says")

// A boundedCodec refuses a page that does not fit the buffer it is given, which has the size that
// the page's header declares. The library's own codecs would take a larger buffer.
type boundedCodec struct {
	compress.Codec
	unpack func(plain, packed []byte) ([]byte, error)
}

func (c boundedCodec) Decode(plain, packed []byte) ([]byte, error) {
	return c.unpack(slices.Clip(plain), packed)
}

var boundedCodecs = []compress.Codec{
	boundedCodec{&parquet.Snappy, unpackSnappy},
	boundedCodec{&parquet.Lz4Raw, unpackLZ4},
	boundedCodec{&parquet.Zstd, unpackZstd},
	boundedCodec{&parquet.Gzip, unpackGzip},
	boundedCodec{&parquet.Brotli, unpackBrotli},
}

func unpackSnappy(plain, packed []byte) ([]byte, error) {
	if claimed, _ := s2.DecodedLen(packed); claimed > len(plain) { // Decode reports a length that cannot be read
		return nil, errOverfull
	}
	return s2.Decode(plain, packed)
}

func unpackLZ4(plain, packed []byte) ([]byte, error) {
	length, err := lz4.UncompressBlock(packed, plain)
	return plain[:length], err
}

var zstdDecoder = sync.OnceValue(func() *zstd.Decoder {
	decoder, _ := zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true)) // the option is valid
	return decoder
})

func unpackZstd(plain, packed []byte) ([]byte, error) {
	return zstdDecoder().DecodeAll(packed, plain[:0])
}

func unpackGzip(plain, packed []byte) ([]byte, error) {
	stream, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	return readToEnd(plain, stream)
}

func unpackBrotli(plain, packed []byte) ([]byte, error) {
	return readToEnd(plain, brotli.NewReader(bytes.NewReader(packed)))
}

// readToEnd reads a stream that has to end within the buffer.
func readToEnd(buffer []byte, stream io.Reader) ([]byte, error) {
	length, _ := io.ReadFull(stream, buffer) // a stream that has failed fails again below
	switch _, err := io.CopyN(io.Discard, stream, 1); err {
	case io.EOF:
		return buffer[:length], nil
	case nil:
		return nil, errOverfull
	default:
		return nil, err
	}
}
