//go:build !linux

package sandbox

// Start is refused on this system.
func Start(Spec) (Process, error) { return nil, &Unavailable{"only Linux has the namespaces for that"} }
