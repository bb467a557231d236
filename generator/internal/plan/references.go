package plan

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/kinds"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/olmrules"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/rbac"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/webhook"
)

// reference is a field that names an object. A `namespace` beside a `name`
// says where that object is.
type reference struct {
	// end is the end of the field's path.
	end object.Path
	// to is the kind that it names.
	to object.GroupKind
	// nativeIn are the kinds of object in which kustomize follows the field by itself.
	nativeIn []string
}

// at reads the end of a path, whose steps are separated by spaces. * stands for any one step.
func at(steps string) object.Path { return strings.Fields(steps) }

func inKinds(names ...string) []string { return names }

func groupKind(group, kind string) object.GroupKind {
	return object.GroupKind{Group: group, Kind: kind}
}

var (
	inPods     = inKinds("Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob")
	inBindings = inKinds("RoleBinding", "ClusterRoleBinding")
	// neverNative is for a field that kustomize follows only through our follow/.
	neverNative = inKinds()
	// kindBeside is for a name whose kind is in the field `kind` beside it.
	kindBeside = object.GroupKind{}
)

// references is tried in order. The rows hold in every kind, since custom
// resources borrow these shapes, and only where the bundle has such an object.
var references = []reference{
	{at("serviceAccountName"), kinds.ServiceAccount, inPods},
	{at("spec serviceAccount"), kinds.ServiceAccount, neverNative},
	{at("serviceAccount name"), kinds.ServiceAccount, neverNative},
	{at("serviceAccountRef name"), kinds.ServiceAccount, neverNative},
	{at("annotations kubernetes.io/service-account.name"), kinds.ServiceAccount, neverNative},

	{at("configMap name"), kinds.ConfigMap, inPods},
	{at("configMapRef name"), kinds.ConfigMap, inPods},
	{at("configMapKeyRef name"), kinds.ConfigMap, inPods},
	{at("configMapName"), kinds.ConfigMap, neverNative},

	{at("secret secretName"), kinds.Secret, inPods},
	{at("secret name"), kinds.Secret, inPods},
	{at("envFrom * secretRef name"), kinds.Secret, inPods},
	{at("secretKeyRef name"), kinds.Secret, inPods},
	{at("imagePullSecrets * name"), kinds.Secret, inPods},
	{at("secrets * name"), kinds.Secret, neverNative},
	{at("secretName"), kinds.Secret, neverNative},
	{at("secretRef name"), kinds.Secret, neverNative},
	{at("keySecret name"), kinds.Secret, neverNative},
	{at("bearerTokenSecret name"), kinds.Secret, neverNative},
	{at("credentials name"), kinds.Secret, neverNative},
	{at("passwordSecretRef name"), kinds.Secret, neverNative},

	{at("service name"), kinds.Service,
		inKinds("ValidatingWebhookConfiguration", "MutatingWebhookConfiguration", "Ingress")},
	{at("serviceName"), kinds.Service, inKinds("StatefulSet")},
	{at("backendRefs * name"), kinds.Service, neverNative},
	{at("dnsNames *"), kinds.Service, neverNative},

	{at("persistentVolumeClaim claimName"), groupKind("", "PersistentVolumeClaim"), inPods},
	{at("spec volumeName"), groupKind("", "PersistentVolume"), neverNative},
	{at("priorityClassName"), groupKind("scheduling.k8s.io", "PriorityClass"), inPods},
	{at("runtimeClassName"), groupKind("node.k8s.io", "RuntimeClass"), neverNative},
	{at("storageClassName"), groupKind("storage.k8s.io", "StorageClass"), neverNative},
	{at("ingressClassName"), groupKind("networking.k8s.io", "IngressClass"), neverNative},
	{at("priorityLevelConfiguration name"),
		groupKind("flowcontrol.apiserver.k8s.io", "PriorityLevelConfiguration"), neverNative},
	{at("spec policyName"), groupKind(kinds.AdmissionGroup, "ValidatingAdmissionPolicy"), neverNative},
	{at("spec policyName"), groupKind(kinds.AdmissionGroup, "MutatingAdmissionPolicy"), neverNative},
	{at("paramRef name"), kinds.ConfigMap, neverNative},

	{at("roleRef name"), kindBeside, inBindings},
	{at("subjects * name"), kindBeside, inBindings},
	{at("name"), kindBeside, neverNative},
	{at("issuerRef name"), kinds.Issuer, neverNative},
}

// qualifiedNames are the annotations that hold namespace/name.
var qualifiedNames = map[string]object.GroupKind{
	webhook.InjectCA:             kinds.Certificate,
	webhook.InjectCA + "-secret": kinds.Secret,
}

// namespaceFields are the ends of the paths of fields that name a namespace.
var namespaceFields = []object.Path{
	at("namespace"),
	at("namespaces *"),
	at("matchNames *"),
	{"matchLabels", corev1.LabelMetadataName},
	{"annotations", olmrules.OperatorNamespace},
}

// hostFields are those of fields that hold a DNS name or a URL.
var hostFields = []object.Path{
	at("dnsNames *"),
	at("commonName"),
	at("serverName"),
	at("externalName"),
	at("url"),
	at("host"),
	at("hosts *"),
	at("endpoint"),
	at("address"),
}

func endsWithAny(path object.Path, ends []object.Path) bool {
	return slices.ContainsFunc(ends, func(end object.Path) bool { return path.EndsWith(end...) })
}

// linkNode links a string that one of the tables above knows by its place.
func (l *linker) linkNode(path object.Path, n *object.Node) {
	isOwnMetadata := len(path) == 2 && path[0] == "metadata"
	if !object.IsString(n) || isOwnMetadata {
		return
	}
	for _, r := range references {
		if path.EndsWith(r.end...) && l.linkReference(r, path, n.Value) {
			return
		}
	}
	switch to, isQualified := qualifiedNames[path.Last()]; {
	case isQualified:
		l.linkAnnotation(path, to, n.Value)
	case path.EndsWith("subjects", object.AnyStep, "name") && l.isOwnGroup(object.Get(l.tree, path.Parent()...)):
		l.add(path, notNative, literal(rbac.AccountsGroup), Piece{Kind: InstallNamespace})
	case path.EndsWith("rules", object.AnyStep, "resourceNames", object.AnyStep):
		l.linkResourceName(path, n.Value)
	case endsWithAny(path, hostFields):
		l.linkDNS(path, "", n.Value)
	case l.isSourceNamespace(n.Value) && (l.selectsNamespace(path) || endsWithAny(path, namespaceFields)):
		l.add(path, notNative, Piece{Kind: InstallNamespace})
	}
}

func (l *linker) isOwnGroup(subject *object.Node) bool {
	return l.IsOwnGroup(rbac.Subject{Kind: object.Text(subject, "kind"), Name: object.Text(subject, "name")})
}

// selectsNamespace reports whether the path is that of a value in a selector's term for namespaces' names.
func (l *linker) selectsNamespace(path object.Path) bool {
	return path.EndsWith("values", object.AnyStep) &&
		object.Text(l.tree, path.Parent().Parent().At("key")...) == corev1.LabelMetadataName
}

// linkAnnotation links a text that is namespace/name.
func (l *linker) linkAnnotation(path object.Path, to object.GroupKind, text string) {
	namespace, name, isQualified := strings.Cut(text, "/")
	if !isQualified {
		return
	}
	target, found := l.find(to, namespace, name)
	piece := literal(name)
	if found {
		piece = l.nameOf(target)
	}
	l.add(path, notNative, l.namespaceOf(namespace, target, found), literal("/"), piece)
}

// statedGroup returns the API group that a reference gives, or "". One without a
// dot does not count: references spell Kubernetes' oldest groups in several ways.
func statedGroup(holder *object.Node) string {
	ofVersion, _, _ := strings.Cut(object.Text(holder, "apiVersion"), "/")
	group := cmp.Or(object.Text(holder, "apiGroup"), object.Text(holder, "group"), ofVersion)
	if !strings.Contains(group, ".") {
		return ""
	}
	return group
}

func (l *linker) linkReference(r reference, path object.Path, name string) bool {
	to := r.to
	var namespace string
	if path.Last() == "name" {
		holder := object.Get(l.tree, path.Parent()...)
		namespace = object.Text(holder, "namespace")
		stated := object.Text(holder, "kind")
		to.Kind = cmp.Or(to.Kind, stated)
		if to.Kind == "" || stated != "" && stated != to.Kind {
			return false
		}
		if group := statedGroup(holder); group != "" {
			if r.to != kindBeside && r.to.Group != group {
				return false
			}
			to.Group = group
		}
	}
	target, found := l.find(to, cmp.Or(namespace, l.id.Namespace), name)
	if !found {
		return false
	}

	isNative := kinds.IsBuiltin(l.id.GroupKind) && slices.Contains(r.nativeIn, l.id.Kind)
	// kustomize looks for a subject only in the namespaces that its binding
	// names, and those are out of date once follow/ has put the binding back.
	if l.id.Namespace != "" && !path.EndsWith("roleRef", "name") {
		isNative = false
	}
	l.add(path, isNative, l.nameOf(target))
	if namespace != "" && !l.Catalog.ClusterScoped(target.id.GroupKind) {
		l.add(path.Parent().At("namespace"), isNative, l.namespaceOf(namespace, target, true))
	}
	return true
}

// linkResourceName follows the name in an RBAC rule that is about a bundle object.
func (l *linker) linkResourceName(path object.Path, name string) {
	rule := rbac.RuleOf(object.Get(l.tree, path.Parent().Parent()...))
	isAbout := func(kind object.GroupKind) bool {
		r := l.Catalog.Resource(kind)
		hasGroup := slices.Contains(rule.APIGroups, r.Group) || slices.Contains(rule.APIGroups, "*")
		isResource := func(s string) bool { return strings.HasPrefix(s+"/", r.Plural+"/") }
		return hasGroup && slices.ContainsFunc(rule.Resources, isResource)
	}
	if isAbout(kinds.Namespace) && l.isSourceNamespace(name) {
		l.add(path, notNative, Piece{Kind: InstallNamespace})
	}
	for _, n := range l.names[name] {
		if isAbout(n.id.GroupKind) && (l.id.GroupKind == kinds.ClusterRole || n.id.Namespace == l.id.Namespace) {
			l.add(path, notNative, l.nameOf(n))
		}
	}
}
