package rbac

import (
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestWhichResourcesAreReviews(t *testing.T) {
	for name, want := range map[string]bool{
		"tokenreviews.authentication.k8s.io":             true,
		"selfsubjectreviews.authentication.k8s.io":       true,
		"subjectaccessreviews.authorization.k8s.io":      true,
		"localsubjectaccessreviews.authorization.k8s.io": true,
		"tokenreviews.example.com":                       false,
		"reviews.authors.example.com":                    false,
		"roles.rbac.authorization.k8s.io":                false,
	} {
		fixture.Equal(t, name, IsReview(kinds.ParseResource(name)), want)
	}
}
