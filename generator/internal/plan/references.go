package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/olmrules"
)

// reference is a field that names an object. A `namespace` beside a `name`
// says where that object is.
type reference struct {
	// path is the end of the field's path. * stands for any one step.
	path string
	// to is the kind that it names. If it is empty, a `kind` beside it says.
	to object.GroupKind
	// native tells whether kustomize follows the field in an object of a kind.
	native func(object.GroupKind) bool
}

func in(wanted ...string) func(object.GroupKind) bool {
	return func(k object.GroupKind) bool { return kinds.IsBuiltin(k) && slices.Contains(wanted, k.Kind) }
}

func kind(group, name string) object.GroupKind { return object.GroupKind{Group: group, Kind: name} }

var (
	inPods     = in("Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob")
	inBindings = in("RoleBinding", "ClusterRoleBinding")
	nowhere    = in()
)

// references is tried in order. The rows hold in every kind, since custom
// resources borrow these shapes, and only where the bundle has such an object.
var references = []reference{
	{"serviceAccountName", kinds.ServiceAccount, inPods},
	{"spec serviceAccount", kinds.ServiceAccount, nowhere},
	{"serviceAccount name", kinds.ServiceAccount, nowhere},
	{"serviceAccountRef name", kinds.ServiceAccount, nowhere},
	{"annotations kubernetes.io/service-account.name", kinds.ServiceAccount, nowhere},

	{"configMap name", kinds.ConfigMap, inPods},
	{"configMapRef name", kinds.ConfigMap, inPods},
	{"configMapKeyRef name", kinds.ConfigMap, inPods},
	{"configMapName", kinds.ConfigMap, nowhere},

	{"secret secretName", kinds.Secret, inPods},
	{"secret name", kinds.Secret, inPods},
	{"envFrom * secretRef name", kinds.Secret, inPods},
	{"secretKeyRef name", kinds.Secret, inPods},
	{"imagePullSecrets * name", kinds.Secret, inPods},
	{"secrets * name", kinds.Secret, nowhere},
	{"secretName", kinds.Secret, nowhere},
	{"secretRef name", kinds.Secret, nowhere},
	{"keySecret name", kinds.Secret, nowhere},
	{"bearerTokenSecret name", kinds.Secret, nowhere},
	{"credentials name", kinds.Secret, nowhere},
	{"passwordSecretRef name", kinds.Secret, nowhere},

	{"service name", kinds.Service, in("ValidatingWebhookConfiguration", "MutatingWebhookConfiguration", "Ingress")},
	{"serviceName", kinds.Service, in("StatefulSet")},
	{"backendRefs * name", kinds.Service, nowhere},
	{"dnsNames *", kinds.Service, nowhere},

	{"persistentVolumeClaim claimName", kind("", "PersistentVolumeClaim"), inPods},
	{"spec volumeName", kind("", "PersistentVolume"), nowhere},
	{"priorityClassName", kind("scheduling.k8s.io", "PriorityClass"), inPods},
	{"runtimeClassName", kind("node.k8s.io", "RuntimeClass"), nowhere},
	{"storageClassName", kind("storage.k8s.io", "StorageClass"), nowhere},
	{"ingressClassName", kind("networking.k8s.io", "IngressClass"), nowhere},
	{"priorityLevelConfiguration name", kind("flowcontrol.apiserver.k8s.io", "PriorityLevelConfiguration"), nowhere},
	{"spec policyName", kind(kinds.AdmissionGroup, "ValidatingAdmissionPolicy"), nowhere},
	{"spec policyName", kind(kinds.AdmissionGroup, "MutatingAdmissionPolicy"), nowhere},
	{"paramRef name", kinds.ConfigMap, nowhere},

	{"roleRef name", object.GroupKind{}, inBindings},
	{"subjects * name", object.GroupKind{}, inBindings},
	{"name", object.GroupKind{}, nowhere},
	{"issuerRef name", kinds.Issuer, nowhere},
}

// qualifiedNames are the annotations that hold namespace/name.
var qualifiedNames = map[string]object.GroupKind{
	bundle.InjectCA:             kinds.Certificate,
	bundle.InjectCA + "-secret": kinds.Secret,
}

// namespaceFields are the ends of the paths of fields that name a namespace.
var namespaceFields = []string{"namespace", "namespaces *", "matchNames *", "matchLabels " + namespaceLabel, "annotations " + olmrules.OperatorNamespace}

// hostFields are those of fields that hold a DNS name or a URL.
var hostFields = []string{"dnsNames *", "commonName", "serverName", "externalName", "url", "host", "hosts *", "endpoint", "address"}

func endsWith(path object.Path, pattern string) bool {
	for i := len(path) - 1; i >= 0; i-- {
		cut := strings.LastIndexByte(pattern, ' ')
		if step := pattern[cut+1:]; step != "*" && step != path[i] {
			return false
		}
		if cut < 0 {
			return true
		}
		pattern = pattern[:cut]
	}
	return false
}

func endsWithAny(path object.Path, patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return endsWith(path, pattern) })
}

func (l *linker) linkNode(path object.Path, n *object.Node) {
	if !object.IsString(n) || len(path) == 2 && path[0] == "metadata" {
		return
	}
	parent := path[: len(path)-1 : len(path)-1]
	for _, r := range references {
		if endsWith(path, r.path) && l.linkReference(r, path, n.Value) {
			return
		}
	}
	switch to, qualified := qualifiedNames[path[len(path)-1]]; {
	case qualified:
		if namespace, name, ok := strings.Cut(n.Value, "/"); ok {
			target, found := l.find(to, namespace, name)
			piece := literal(name)
			if found {
				piece = l.nameOf(target)
			}
			l.add(path, false, l.namespaceOf(namespace, target, found), literal("/"), piece)
		}
	case endsWith(path, "subjects * name") && l.IsOwnGroup(object.Get(l.tree, parent...)):
		l.add(path, false, literal(bundle.AccountsGroup), Piece{Kind: InstallNamespace})
	case endsWith(path, "rules * resourceNames *"):
		l.linkResourceName(path, n.Value)
	case endsWithAny(path, hostFields):
		l.linkDNS(path, "", n.Value)
	case l.isSourceNamespace(n.Value):
		selects := endsWith(path, "values *") && object.Text(l.tree, parent[:len(parent)-1].At("key")...) == namespaceLabel
		if selects || endsWithAny(path, namespaceFields) {
			l.add(path, false, Piece{Kind: InstallNamespace})
		}
	}
}

func (l *linker) linkReference(r reference, path object.Path, name string) bool {
	parent := path[: len(path)-1 : len(path)-1]
	to, stated := r.to, ""
	if path[len(path)-1] == "name" {
		stated = object.Text(l.tree, parent.At("namespace")...)
		beside := object.Text(l.tree, parent.At("kind")...)
		if to.Kind == "" {
			to.Kind = beside
		}
		if to.Kind == "" || beside != "" && beside != to.Kind {
			return false
		}
	}
	target, found := l.find(to, cmp.Or(stated, l.id.Namespace), name)
	if !found {
		return false
	}
	// kustomize looks for a subject only in the namespaces that its binding
	// names, and those are out of date once follow/ has put the binding back.
	native := r.native(l.id.GroupKind) && (l.id.Namespace == "" || r.path == "roleRef name")
	l.add(path, native, l.nameOf(target))
	if stated != "" && !l.Catalog.ClusterScoped(target.id.GroupKind) {
		l.add(parent.At("namespace"), native, l.namespaceOf(stated, target, true))
	}
	return true
}

// linkResourceName follows the name in an RBAC rule that is about a bundle object.
func (l *linker) linkResourceName(path object.Path, name string) {
	rule := object.Get(l.tree, path[:len(path)-2]...)
	groups, resources := object.Texts(rule, "apiGroups"), object.Texts(rule, "resources")
	about := func(r kinds.Resource) bool {
		return (slices.Contains(groups, r.Group) || slices.Contains(groups, "*")) &&
			slices.ContainsFunc(resources, func(s string) bool { return strings.HasPrefix(s+"/", r.Plural+"/") })
	}
	if about(l.Catalog.Resource(kinds.Namespace)) && l.isSourceNamespace(name) {
		l.add(path, false, Piece{Kind: InstallNamespace})
	}
	for _, n := range l.names[name] {
		if about(l.Catalog.Resource(n.id.GroupKind)) && (l.id.GroupKind == kinds.ClusterRole || n.id.Namespace == l.id.Namespace) {
			l.add(path, false, l.nameOf(n))
		}
	}
}
