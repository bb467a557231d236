//go:build unix

package verify

import (
	"bytes"
	"debug/elf"
	"debug/macho"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func header(t *testing.T, fields any) []byte {
	t.Helper()
	var out bytes.Buffer
	fixture.Must(t, binary.Write(&out, binary.LittleEndian, fields))
	return append(out.Bytes(), make([]byte, 8)...)
}

func TestWhichBinariesCanRun(t *testing.T) {
	mainframe := elf.Header64{Ident: [16]byte{0x7f, 'E', 'L', 'F', 2, 1, 1}, Machine: uint16(elf.EM_S390), Version: 1}
	oldMac := macho.FileHeader{Magic: macho.Magic64, Cpu: macho.CpuPpc64}
	for _, each := range []struct {
		content []byte
		mode    os.FileMode
		want    string
	}{
		{header(t, mainframe), 0o755, "it is built for linux/s390, and this machine is"},
		{header(t, oldMac), 0o755, "it is built for darwin/"},
		{[]byte("MZ"), 0o755, "it is built for windows"},
		{[]byte("package main"), 0o755, "it is not an executable"},
		{nil, 0o755, "it is not an executable"},
		{[]byte("#!/bin/sh"), 0o644, "chmod +x"},
		{[]byte("#!/bin/sh"), 0o755, "<nil>"},
	} {
		path := filepath.Join(t.TempDir(), "controller")
		fixture.Must(t, os.WriteFile(path, each.content, each.mode))
		if got := fmt.Sprint(checkBinary(path)); !strings.Contains(got, each.want) {
			t.Errorf("want %q, got %s", each.want, got)
		}
	}
	self, err := os.Executable()
	fixture.Must(t, err)
	fixture.Must(t, checkBinary(self))
}
