package lint

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/diag"
	"github.com/bundle-gen/bundle-gen/generator/internal/install"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/crd"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/workload"
)

var (
	// secretName matches the end of a name without its separators. A name that ends
	// in "secret" or "secretKey" mostly names a Secret, or a key in one.
	secretName = regexp.MustCompile(
		`(password|passwd|passphrase|token|apikey|privatekey|secretaccesskey|clientsecret|signingkey|encryptionkey)$`)
	// harmless matches the tokens that are no credentials, and names that ask a question.
	harmless = regexp.MustCompile(
		`(next|page|continue|continuation|client|idempotency|request|pagination|change)token$|` +
			`^(automount|use|enable|disable|require|generate)`)
	// refersElsewhere matches a description that says that the field only points to the secret.
	refersElsewhere = regexp.MustCompile(
		`(?i)\bname of\b|\bpath (to|of)\b|\breference|\bkey (in|of|within)\b|\bsecret name\b|\bARN\b`)
	separators = strings.NewReplacer("-", "", "_", "", ".", "")
)

func suggestsSecret(name string) bool {
	name = separators.Replace(strings.ToLower(name))
	return secretName.MatchString(name) && !harmless.MatchString(name)
}

// isLiteral reports whether a value is neither a switch, nor a file's path, nor a variable's value.
func isLiteral(value string) bool {
	isSwitch := value == "true" || value == "false"
	return value != "" && !isSwitch && !strings.HasPrefix(value, "/") && !strings.Contains(value, "$(")
}

var _ = define(inlinedSecret, diag.Kind{
	ID:       "inlined-secret",
	Severity: diag.Warning,
	Summary:  "A chart value, an environment variable, a flag or a CRD field seems to contain a secret in plain text.",
	Details:  "It goes by names like password, token or key, so an unusual one is missed.",
	Remedy:   "refer to a Secret instead",
})

func inlinedSecret(p *pass) {
	for _, o := range p.Workloads() {
		for _, c := range o.Workload().Containers() {
			p.checkSettings(o, c)
		}
	}
	for _, cfg := range p.Configs {
		for i, v := range cfg.Values {
			if v.Type == config.StringType && slices.ContainsFunc([]string{v.Path, v.Env, v.Flag}, suggestsSecret) {
				p.everywhere(p.found(cfg.Pos(config.Item("values", i)),
					"it seems to take a secret, which then ends up in values files and in the pod's spec").
					On("Value/" + v.Path))
			}
		}
	}
	for _, o := range p.newCRDs() {
		var fields []string
		for _, version := range object.Items(o.Root, "spec", "versions") {
			fields = append(fields, secretFields("spec", object.Get(crd.Schema(version), "properties", "spec"))...)
		}
		if len(fields) > 0 {
			p.everywhere(p.found(o.Pos, "whoever can read its resources can read the secret that seems to be in %s",
				strings.Join(distinct(fields), ", ")).
				On(o.Label()).Advise("offer a reference to a Secret's key instead"))
		}
	}
}

func (p *pass) checkSettings(o *install.Object, c workload.Container) {
	for _, v := range c.Variables() {
		if suggestsSecret(v.Name) && isLiteral(v.Value) {
			p.report(o, p.found(o.Source.PosOf(v.Path...),
				"the environment variable %s seems to contain a secret in plain text", v.Name).
				Advise("take it from a Secret, with valueFrom.secretKeyRef"))
		}
	}
	for _, use := range c.Flags().All {
		// The word after a flag may as well be an argument of its own.
		isJoined := use.Count == 1
		if isJoined && suggestsSecret(use.Flag) && isLiteral(use.Value) {
			pos := o.Source.PosOf(c.Paths(use)[0].Parent()...)
			p.report(o, p.found(pos, "the flag %s seems to contain a secret in plain text", use.Flag).
				Advise("pass it as $(VARIABLE), from a Secret"))
		}
	}
}

func secretFields(path string, schema *object.Node) []string {
	var fields []string
	if items := object.Get(schema, "items"); items != nil {
		return secretFields(path+"[]", items)
	}
	for name, child := range object.Fields(schema, "properties") {
		isText := object.Text(child, "type") == "string" && object.Get(child, "enum") == nil
		if isText && suggestsSecret(name) && !refersElsewhere.MatchString(object.Text(child, "description")) {
			fields = append(fields, path+"."+name)
		}
		fields = append(fields, secretFields(path+"."+name, child)...)
	}
	return fields
}
