package fleet

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bundle-gen/bundle-gen/generator/internal/config"
	"github.com/bundle-gen/bundle-gen/internal/fixture"
)

func TestFind(t *testing.T) {
	const (
		common = "apiVersion: bundle-gen/v1\nsources: {manifests: [app.yaml]}\n"
		whole  = common + "name: app\n"
		shares = whole + "output: {kustomize: false, helm: ../out}\n"
	)
	for _, c := range []struct {
		configs map[string]string
		want    string
	}{
		{map[string]string{"a": whole, "a/z": whole, ".c": whole, "vendor/d": whole}, "a a/z"},
		{map[string]string{"a": "{extends: ../base, name: a}", "base": common}, "a"},
		{map[string]string{"a": "extends: ../base", "base": whole}, "a base"},
		{map[string]string{"a": shares, "b": shares + "wacth: {}"}, "a b"},
		{map[string]string{"a": shares, "b": shares}, "b/bundle-gen.yaml:4: the services in a and b both write to out"},
	} {
		files := map[string]string{}
		for dir, text := range c.configs {
			files[dir+"/"+config.FileName] = text
		}
		t.Chdir(fixture.Folder(t, files))
		dirs, err := Find([]string{"./..."}, config.Overrides{})
		got := strings.Join(dirs, " ")
		if err != nil {
			got, _, _ = strings.Cut(err.Error(), ";")
		}
		fixture.Equal(t, fmt.Sprint(c.configs), filepath.ToSlash(got), c.want)
	}
}
