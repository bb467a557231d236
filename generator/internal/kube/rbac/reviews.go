package rbac

import (
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
)

// IsReview reports whether creating the resource only asks who a caller is, or what they may do. It stores nothing.
func IsReview(resource kinds.Resource) bool {
	isAboutAccess := resource.Group == "authentication.k8s.io" || resource.Group == "authorization.k8s.io"
	return isAboutAccess && strings.HasSuffix(resource.Plural, "reviews")
}
