package chart

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

// maxFiles and object.MaxSize are the limits on a chart with all its dependencies, unpacked.
const maxFiles = 10_000

// loader reads one chart and its dependencies, within the limits.
type loader struct {
	count, size int
	// open are the real paths of the folders that are being read, since links and dependencies can form a loop.
	open            []string
	sawRemoteSchema bool
}

// take reads one more file. name is that of the chart, for the message.
func (l *loader) take(name string, r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, int64(object.MaxSize-l.size+1)))
	l.count++
	l.size += len(data)
	if l.count > maxFiles || l.size > object.MaxSize {
		return nil, diag.Errorf(diag.Pos{File: name}, "unpacked, the chart is %w of %d files or %d MiB; "+
			"leave out what it does not need, with .helmignore", object.ErrLimit, maxFiles, object.MaxSize>>20)
	}
	return data, err
}

// read returns the files of a folder or an archive.
func (l *loader) read(name string) (Files, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	files := Files{}
	if info.IsDir() {
		ignored, _ := os.ReadFile(filepath.Join(name, ".helmignore")) // most charts have none
		return files, l.readFolder(name, "", ignoresOf(ignored), files)
	}
	packed, err := object.ReadFile(name)
	if err != nil {
		return files, err
	}
	return l.unpack(name, packed)
}

// readFolder follows links, as Helm does.
func (l *loader) readFolder(root, below string, skips ignores, files Files) error {
	dir := filepath.Join(root, below)
	resolved := config.RealPath(dir)
	if slices.Contains(l.open, resolved) {
		return diag.Errorf(diag.Pos{File: dir}, "a link or a dependency leads from this folder back to itself; remove it")
	}
	l.open = append(l.open, resolved)
	defer func() { l.open = l.open[:len(l.open)-1] }()

	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := path.Join(below, entry.Name())
		file := filepath.Join(root, name)
		info, err := os.Stat(file)
		switch {
		case entry.Name() == ".git" || skips.match(name, err == nil && info.IsDir()):
			continue
		case err != nil:
			return diag.Errorf(diag.Pos{File: file},
				"the chart's file cannot be read (%v); if it is a link, fix or remove it", errors.Unwrap(err))
		case info.IsDir():
			err = l.readFolder(root, name, skips, files)
		case info.Mode().IsRegular():
			files[name], err = l.readFile(root, file)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) readFile(root, name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return l.take(root, file)
}

// unpack returns an archive's files, without its top folder.
func (l *loader) unpack(name string, packed []byte) (Files, error) {
	broken := func(cause error) error {
		return diag.Errorf(diag.Pos{File: name},
			"this is not a chart archive (%w); make one with `helm package`", cause)
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, broken(err)
	}
	files := Files{}
	archive := tar.NewReader(unzipped)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return files, nil
		}
		if err != nil {
			return nil, broken(err)
		}
		data, err := l.take(name, archive)
		if errors.Is(err, object.ErrLimit) {
			return nil, err
		}
		if err != nil {
			return nil, broken(err)
		}
		if header.Typeflag != tar.TypeReg {
			continue
		}
		_, file, _ := strings.Cut(strings.TrimPrefix(header.Name, "./"), "/")
		if !filepath.IsLocal(file) || !filepath.IsLocal(header.Name) {
			return nil, broken(errors.New("its file " + header.Name + " is outside the chart's folder"))
		}
		files[path.Clean(file)] = data
	}
}

// ignores are the patterns of a .helmignore. Helm applies them itself; here they keep what
// it would pass over from counting against the limits.
type ignores []string

func ignoresOf(text []byte) ignores {
	var patterns ignores
	for line := range strings.Lines(string(text)) {
		switch line = strings.TrimSpace(line); {
		case strings.HasPrefix(line, "!"): // only Helm knows what that lets in again
			return nil
		case line != "" && !strings.HasPrefix(line, "#"):
			patterns = append(patterns, line)
		}
	}
	return patterns
}

func (patterns ignores) match(name string, isFolder bool) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern, onlyFolders := strings.CutSuffix(pattern, "/")
		subject := name
		if !strings.Contains(pattern, "/") {
			subject = path.Base(name)
		}
		matches, _ := path.Match(strings.TrimPrefix(pattern, "/"), subject) // Helm reports a broken pattern
		return matches && (isFolder || !onlyFolders)
	})
}
