package diff

import (
	"path"
	"slices"
	"strings"

	"gh-prgenie/internal/forge"
)

// bannerLines is how far down a file may declare itself generated.
const bannerLines = 5

// Unreviewable says why a patch is named to a model but not sent, going by its
// path and kind alone. It returns "" for one worth reading.
func Unreviewable(p forge.Patch) Reason {
	name := strings.ToLower(path.Base(p.Path))
	switch {
	case p.Binary:
		return Binary
	case hasSuffix(name, ".lock", ".lockb", ".lockfile", "-lock.json", "-lock.yaml", ".lock.json", ".lock.hcl"),
		slices.Contains([]string{"go.sum", "go.work.sum", "npm-shrinkwrap.json", "package.resolved"}, name):
		return LockFile
	case IsVendored(p.Path):
		return Vendored
	case hasSuffix(name, ".min.js", ".min.css", ".js.map", ".css.map", ".pb.go", ".pb.cc", ".pb.h", "_pb2.py", "_pb2_grpc.py", ".g.dart", ".designer.cs"):
		return Generated
	case p.Withheld:
		return Withheld
	}
	return ""
}

// IsVendored reports whether a path is in a folder of other projects' code.
func IsVendored(file string) bool {
	return inFolder(file, "vendor", "node_modules", "third_party", "bower_components")
}

// IsTest reports whether a path follows a common convention for tests.
func IsTest(file string) bool {
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	words := strings.FieldsFunc(strings.ToLower(stem), func(r rune) bool { return r == '_' || r == '.' || r == '-' })
	return inFolder(file, "test", "tests", "__tests__", "testdata", "spec", "fixtures") || hasSuffix(stem, "Test", "Tests", "_spec", ".spec") ||
		slices.Contains(words, "test") || slices.Contains(words, "tests")
}

// IsProse reports whether a path is documentation, where context adds little.
func IsProse(file string) bool {
	return hasSuffix(strings.ToLower(file), ".md", ".mdx", ".txt", ".rst", ".adoc") && path.Base(file) != "CMakeLists.txt"
}

// declaresGenerated looks for a generator's banner. One that the change adds to
// an existing file does not count, or any edit could hide behind it.
func declaresGenerated(f File, content string) bool {
	top := strings.SplitN(content, "\n", bannerLines+1)
	top = top[:min(len(top), bannerLines)]
	if len(f.Hunks) > 0 {
		for _, l := range f.Hunks[0].Lines {
			if l.New == 0 || l.New > bannerLines {
				continue
			}
			if l.Kind == Added && f.Status != forge.Added && isBanner(l.Text) {
				return false
			}
			top = append(top, l.Text)
		}
	}
	return slices.ContainsFunc(top, isBanner)
}

func isBanner(line string) bool {
	line = strings.ToLower(line)
	return strings.Contains(line, "@generated") || strings.Contains(line, "generated") && strings.Contains(line, "do not edit")
}

func hasSuffix(s string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(s, suffix) })
}

func inFolder(file string, folders ...string) bool {
	return slices.ContainsFunc(strings.Split(strings.ToLower(path.Dir(file)), "/"), func(dir string) bool {
		return slices.Contains(folders, dir)
	})
}
