package vet

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/kube/object"
)

func TestAnErrorNamesTheFieldThatDoesNotFit(t *testing.T) {
	const second = "spec.template.spec.containers[1]."
	for fields, want := range map[string]string{
		"image: b, resources: {limits: {cpu: 1, memory: 1GB}}":      second + `resources.limits.memory is "1GB", which is not a quantity`,
		"image: b, resources: {limits: {cpu: [1]}}":                 second + "resources.limits.cpu is [1], which is not a quantity",
		"image: b, env: [{name: A, value: a}, {name: B, value: 2}]": second + `env[1].value has a value of the wrong type (number); quote it if it is text, as "2"`,
		"image: b, env: {A: {name: 1}}":                             second + "env has a value of the wrong type (object); write a list",
		"image: b, ports: [{containerPort: http}]":                  second + "ports[0].containerPort has a value of the wrong type (string); write a whole",
		"image: b, livenessProbe: {tcpSocket: {port: true}}":        second + "livenessProbe.tcpSocket.port has a value of the wrong type (bool)",
		"args: [--new]": `the container "typo" of Deployment/a has no image; give it one, or correct its name (the others are manager)`,
	} {
		containers := "[{name: manager, image: a}, {name: typo, " + fields + "}]"
		root := typed(t, "apps/v1 Deployment", "metadata: {name: a}, spec: {template: {spec: {containers: "+containers+"}}}")
		if got := fmt.Sprint(Errors(&object.Object{Root: root})); !strings.Contains(got, want) {
			t.Errorf("%s\n got: %s\nwant: %s", fields, got, want)
		}
	}
}
