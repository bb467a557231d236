package object

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
)

// The limits on one file. docs/limits.md repeats them.
const (
	MaxSize = 64 << 20
	// maxValues bounds lines and commas, since a value takes far more memory than text.
	maxValues     = 3_000_000
	maxDepth      = 200
	maxAliasNodes = 100_000
)

// MaxCopied bounds what one JSON patch copies within an object, since each copy can double it.
// No cluster stores a larger object.
const MaxCopied = 2 << 20

// ErrLimit marks input that is past a limit.
var ErrLimit = errors.New("past the limit")

// ReadFile is os.ReadFile for input, which may be no larger than MaxSize.
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err == nil && info.Size() > MaxSize {
		return nil, tooLarge(path)
	}
	return ReadAll(path, file)
}

// ReadAll is ReadFile for a stream. The name is for messages.
func ReadAll(name string, r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxSize+1))
	if len(data) > MaxSize {
		return nil, tooLarge(name)
	}
	return data, err
}

func tooLarge(name string) error {
	return diag.Errorf(diag.Pos{File: name}, "its size is %w of %d MiB; split it", ErrLimit, MaxSize>>20)
}

func checkDensity(file string, data []byte) error {
	if bytes.Count(data, []byte("\n"))+bytes.Count(data, []byte(",")) > maxValues {
		return diag.Errorf(diag.Pos{File: file}, "its lines and commas are %w of %d; split it", ErrLimit, maxValues)
	}
	return nil
}

// CheckDepth holds a tree that was not parsed from a file to the limit on nesting.
func CheckDepth(root *Node) error {
	var err error
	Walk(root, func(path Path, _ *Node) bool {
		if len(path) >= maxDepth {
			err = fmt.Errorf("its nesting is %w of %d levels; flatten it", ErrLimit, maxDepth)
		}
		return err == nil
	})
	return err
}

// enter counts a node against the limits, before it is copied.
func (c *canonicaliser) enter(n *Node, aliased bool) error {
	c.depth++
	if c.depth > maxDepth {
		const tooDeep = "its nesting is %w of %d levels, or an alias refers to itself; flatten it"
		return c.errorf(n, tooDeep, ErrLimit, maxDepth)
	}
	if aliased {
		c.aliased++
		c.aliasedSize += len(n.Value)
		if c.aliased > maxAliasNodes || c.aliasedSize > MaxSize {
			const tooMany = "its aliases expand %w of %d values or %d MiB; write the values out"
			return c.errorf(n, tooMany, ErrLimit, maxAliasNodes, MaxSize>>20)
		}
	}
	return nil
}
