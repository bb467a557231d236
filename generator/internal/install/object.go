package install

import (
	"github.com/bundle-gen/bundle-gen/generator/internal/config/offer"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

// Object is one object of an install.
type Object struct {
	*object.Object
	// Source is what the user wrote. It has the lines, and the name without a suffix.
	Source *object.Object
	// Part is empty for the install's Namespace, which goes with every part.
	Part offer.Part
}

// Label names the object as its source does, whatever the install.
func (o *Object) Label() string { return o.ID().Kind + "/" + o.Source.Name() }

// Workload returns the view of an object that runs pods.
func (o *Object) Workload() workload.Workload { return workload.Workload{Object: o.Object} }

// Account returns the account that a workload runs as.
func (o *Object) Account() rbac.Subject {
	return rbac.Account(o.Namespace(), o.Workload().AccountName())
}

// OriginOf returns the marker or the line from which a role has a right.
func (o *Object) OriginOf(right rbac.Rule) diag.Pos { return rbac.OriginOf(o.Source, right) }
