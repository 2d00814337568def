package nemoclaw_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

const (
	module   = "gh-prgenie/"
	forgeDir = "internal/forge"
)

// source is what the rules need to know of a package, tests aside.
type source struct {
	imports     []string
	namesWriter bool
}

func readPackages(t *testing.T, tree fs.FS) map[string]source {
	packages := map[string]source{}
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "testdata"):
			return fs.SkipDir
		case path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		text, err := fs.ReadFile(tree, name)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution)
		if err == nil {
			packages[path.Dir(name)] = packages[path.Dir(name)].with(file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return packages
}

func (s source) with(file *ast.File) source {
	forgeName := "forge"
	for _, spec := range file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value)
		s.imports = append(s.imports, strings.TrimPrefix(imported, module))
		if imported == module+forgeDir && spec.Name != nil {
			forgeName = spec.Name.Name
		}
	}
	for node := range ast.Preorder(file) {
		if selector, ok := node.(*ast.SelectorExpr); ok && selector.Sel.Name == "Writer" {
			if pkg, ok := selector.X.(*ast.Ident); ok && pkg.Name == forgeName {
				s.namesWriter = true
			}
		}
	}
	return s
}

func within(dir string, roots ...string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return dir == root || strings.HasPrefix(dir, root+"/") })
}

func isImplementation(dir string) bool { return strings.HasPrefix(dir, forgeDir+"/") }

// reach returns all that dir imports, also by way of the module's other packages.
func reach(packages map[string]source, dir string, seen map[string]bool) map[string]bool {
	for _, imported := range packages[dir].imports {
		if !seen[imported] {
			seen[imported] = true
			reach(packages, imported, seen)
		}
	}
	return seen
}

func breaches(packages map[string]source) []string {
	var found []string
	for dir, pkg := range packages {
		if pkg.namesWriter && !within(dir, forgeDir, "internal/app", "nemoclaw") {
			found = append(found, dir+" names forge.Writer")
		}
		if slices.ContainsFunc(pkg.imports, isImplementation) && !within(dir, forgeDir, "internal/app") {
			found = append(found, dir+" imports a forge implementation")
		}
		if !within(dir, "agents") {
			continue
		}
		for imported := range reach(packages, dir, map[string]bool{}) {
			// The model client and the settings loader use the network, so only a direct import of it is a breach.
			direct := slices.Contains(pkg.imports, imported)
			if within(imported, "cache", "nemoclaw") || isImplementation(imported) || (direct && slices.Contains([]string{"net", "net/http", "os/exec"}, imported)) {
				found = append(found, dir+" reaches "+imported)
			}
		}
	}
	slices.Sort(found)
	return found
}

func TestNemoClawIsTheOnlyDoorOut(t *testing.T) {
	packages := readPackages(t, os.DirFS(".."))
	if !packages["nemoclaw"].namesWriter {
		t.Fatal("the module's source was not found")
	}
	for _, breach := range breaches(packages) {
		t.Error(breach)
	}
}

func TestASecondDoorIsFound(t *testing.T) {
	tree := fstest.MapFS{
		"tui/a.go":        {Data: []byte(`package tui; import f "gh-prgenie/internal/forge"; var w f.Writer`)},
		"cmd/a.go":        {Data: []byte(`package cmd; import "gh-prgenie/internal/forge/github"`)},
		"agents/x/a.go":   {Data: []byte(`package x; import ("net/http"; "gh-prgenie/internal/y")`)},
		"internal/y/a.go": {Data: []byte(`package y; import "gh-prgenie/cache"`)},
	}
	want := []string{"agents/x reaches cache", "agents/x reaches net/http", "cmd imports a forge implementation", "tui names forge.Writer"}
	if diff := cmp.Diff(want, breaches(readPackages(t, tree))); diff != "" {
		t.Error(diff)
	}
}
