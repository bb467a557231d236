package lint

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bundle-gen/bundle-gen/generator/internal/bundle"
	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/crd"
	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

var (
	// secretName matches the end of a name without its separators. A name that ends
	// in "secret" or "secretKey" mostly names a Secret, or a key in one.
	secretName = regexp.MustCompile(`(password|passwd|passphrase|token|apikey|privatekey|secretaccesskey|clientsecret|signingkey|encryptionkey)$`)
	// harmless matches the tokens that are no credentials, and names that ask a question.
	harmless = regexp.MustCompile(`(next|page|continue|continuation|client|idempotency|request|pagination|change)token$|^(automount|use|enable|disable|require|generate)`)
	// refersElsewhere matches a description that says that the field only points to the secret.
	refersElsewhere = regexp.MustCompile(`(?i)\bname of\b|\bpath (to|of)\b|\breference|\bkey (in|of|within)\b|\bsecret name\b|\bARN\b`)
	separators      = strings.NewReplacer("-", "", "_", "", ".", "")
)

func suggestsSecret(name string) bool {
	name = separators.Replace(strings.ToLower(name))
	return secretName.MatchString(name) && !harmless.MatchString(name)
}

func isLiteral(value string) bool {
	return !slices.Contains([]string{"", "true", "false"}, value) && !strings.HasPrefix(value, "/") && !strings.Contains(value, "$(")
}

func inlinedSecret(p *pass) {
	for _, o := range p.Workloads() {
		for _, c := range bundle.Containers(o.Object) {
			for i, env := range object.Items(c.Node(), "env") {
				if name := object.Text(env, "name"); suggestsSecret(name) && isLiteral(object.Text(env, "value")) {
					p.report(Warning, o, o.Source.PosOf(c.Path.At("env").Index(i)...), "take it from a Secret, with valueFrom.secretKeyRef", "the variable %s seems to hold a secret itself", name)
				}
			}
			for _, word := range object.Texts(c.Node(), "args") {
				if flag, value, _ := strings.Cut(word, "="); strings.HasPrefix(flag, "-") && suggestsSecret(flag) && isLiteral(value) {
					p.report(Warning, o, o.Source.PosOf(c.Path.At("args")...), "pass it as $(VARIABLE), from a Secret", "the flag %s seems to hold a secret itself", flag)
				}
			}
		}
	}
	for _, cfg := range p.Configs {
		for i, v := range cfg.Values {
			if v.Type == config.StringType && slices.ContainsFunc([]string{v.Path, v.Env, v.Flag}, suggestsSecret) {
				p.everywhere(Finding{Severity: Warning, Pos: cfg.Pos(config.Item("values", i)), Object: "Value/" + v.Path,
					Message: "it seems to take a secret, which then lies in values files and in the pod's spec", Remedy: "take the name of a Secret instead"})
			}
		}
	}
	for _, o := range p.newCRDs() {
		var fields []string
		for _, version := range object.Items(o.Root, "spec", "versions") {
			fields = append(fields, secretFields("spec", object.Get(crd.Schema(version), "properties", "spec"))...)
		}
		if fields = slices.Compact(slices.Sorted(slices.Values(fields))); len(fields) > 0 {
			p.everywhere(Finding{Severity: Warning, Pos: o.Pos, Object: o.Label(),
				Message: "whoever can read its resources can read the secret that seems to lie in " + strings.Join(fields, ", "), Remedy: "offer a reference to a Secret's key instead"})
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
