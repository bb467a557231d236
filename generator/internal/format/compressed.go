package format

import (
	"compress/gzip"
	"encoding/base64"
	"io"

	quickgzip "github.com/klauspost/compress/gzip"
)

// CompressedSize is that of the texts in one gzip stream, in base64.
func CompressedSize(texts ...[]byte) int {
	var compressed counter
	return sizeThrough(gzip.NewWriter(&compressed), &compressed, texts)
}

// RoughCompressedSize is about a tenth more than CompressedSize, and takes less than a third of the time.
func RoughCompressedSize(texts ...[]byte) int {
	const level = 4
	var compressed counter
	stream, _ := quickgzip.NewWriterLevel(&compressed, level) // the level is one of its own
	return sizeThrough(stream, &compressed, texts)
}

func sizeThrough(stream io.WriteCloser, compressed *counter, texts [][]byte) int {
	for _, text := range texts {
		_, _ = stream.Write(text)
	}
	_ = stream.Close() // counting cannot fail
	return base64.StdEncoding.EncodedLen(int(*compressed))
}

// counter is a writer that keeps only the number of bytes.
type counter int

func (c *counter) Write(data []byte) (int, error) {
	*c += counter(len(data))
	return len(data), nil
}
