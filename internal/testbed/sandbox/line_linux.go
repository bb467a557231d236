package sandbox

import (
	"errors"
	"net"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// line joins the outside with the keeper. The outside asks for a port, and the keeper answers with
// a socket. A socket stays in the network that it was made in, so no route leads in or out.
type line struct{ *net.UnixConn }

// fine is the text of an answer that is no error.
const fine = "ok"

func newLine() (ours line, theirs *os.File, err error) {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return line{}, nil, err
	}
	ours, err = lineAt(pair[0])
	return ours, os.NewFile(uintptr(pair[1]), "line"), err
}

// lineAt takes a descriptor over.
func lineAt(descriptor int) (line, error) {
	file := os.NewFile(uintptr(descriptor), "line")
	defer func() { _ = file.Close() }()
	conn, err := net.FileConn(file)
	if err != nil {
		return line{}, err
	}
	return line{conn.(*net.UnixConn)}, nil
}

func (l line) ask(port int) error {
	_, err := l.Write([]byte(strconv.Itoa(port)))
	return err
}

func (l line) nextQuestion() (port int, err error) {
	text := make([]byte, 16)
	n, err := l.Read(text)
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(string(text[:n]))
}

// socket is a listener or a connection.
type socket interface {
	File() (*os.File, error)
	Close() error
}

// sendSocket hands a socket over, and closes it here.
func (l line) sendSocket(s socket) {
	defer func() { _ = s.Close() }()
	file, err := s.File()
	if err != nil {
		l.report(err)
		return
	}
	defer func() { _ = file.Close() }()
	_, _, _ = l.WriteMsgUnix([]byte(fine), unix.UnixRights(int(file.Fd())), nil)
}

// report sends an answer without a socket. If the line is closed, the next read says so.
func (l line) report(err error) {
	text := fine
	if err != nil {
		text = err.Error()
	}
	_, _ = l.Write([]byte(text))
}

// receiveSocket returns the next answer. The file is nil if it has no socket.
func (l line) receiveSocket() (*os.File, error) {
	text := make([]byte, 4096)
	control := make([]byte, unix.CmsgSpace(4))
	n, controlled, _, _, err := l.ReadMsgUnix(text, control)
	switch {
	case err != nil || n == 0:
		return nil, errors.New("the process has ended")
	case string(text[:n]) != fine:
		return nil, errors.New(string(text[:n]))
	case controlled == 0:
		return nil, nil
	}
	messages, err := unix.ParseSocketControlMessage(control[:controlled])
	if err != nil {
		return nil, err
	}
	descriptors, err := unix.ParseUnixRights(&messages[0])
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(descriptors[0]), "socket"), nil
}
