package controlplane

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	auditv1 "k8s.io/apiserver/pkg/apis/audit/v1"
)

func writeAuditPolicy(path string) error {
	return writeJSON(path, auditv1.Policy{
		TypeMeta:   metav1.TypeMeta{APIVersion: auditv1.SchemeGroupVersion.String(), Kind: "Policy"},
		OmitStages: []auditv1.Stage{auditv1.StageRequestReceived},
		Rules:      []auditv1.PolicyRule{{Level: auditv1.LevelMetadata, UserGroups: []string{"system:serviceaccounts"}}},
	})
}

func writeJSON(path string, value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o600)
}

// Audit follows an audit log, for the requests of one user.
type Audit struct {
	Path, User string

	offset int64
	// started are the watches that have not ended. A watch has an event at each end.
	started map[types.UID]bool
}

// Next returns an event for each request that was answered since the last call.
func (a *Audit) Next() ([]auditv1.Event, error) {
	file, err := os.Open(a.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	if _, err := file.Seek(a.offset, io.SeekStart); err != nil {
		return nil, err
	}

	var events []auditv1.Event
	lines := bufio.NewReader(file)
	for {
		line, err := lines.ReadBytes('\n')
		if err == io.EOF { // half a line is read again next time
			return events, nil
		}
		if err != nil {
			return nil, err
		}
		a.offset += int64(len(line))
		var event auditv1.Event
		if err := json.Unmarshal(line, &event); err != nil {
			return nil, err
		}
		if event.User.Username == a.User && a.isFirst(event) {
			events = append(events, event)
		}
	}
}

func (a *Audit) isFirst(event auditv1.Event) bool {
	if a.started[event.AuditID] {
		delete(a.started, event.AuditID)
		return false
	}
	if event.Stage == auditv1.StageResponseStarted {
		if a.started == nil {
			a.started = map[types.UID]bool{}
		}
		a.started[event.AuditID] = true
	}
	return true
}
