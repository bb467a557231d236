package heap

import "syscall"

// useHugePages asks for one page fault in 2 MiB, in place of 512. A kernel that declines is only slower.
func useHugePages(memory []byte) { _ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) }
