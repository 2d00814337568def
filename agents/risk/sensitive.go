package risk

import (
	"strings"

	"gh-prgenie/internal/glob"
)

// builtIn are the patterns that are sensitive in every repository, in lower case.
const builtIn = `
auth/ crypto/ migrations/ **/.github/workflows/ .gitea/workflows/ .forgejo/workflows/

requirements*.txt **/requirements/*.txt constraints.txt pyproject.toml setup.py setup.cfg
pipfile pipfile.lock poetry.lock uv.lock environment.yml
package.json package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml bun.lock bun.lockb deno.json deno.lock
go.mod go.sum go.work cargo.toml cargo.lock gemfile gemfile.lock *.gemspec composer.json composer.lock
pom.xml build.gradle build.gradle.kts libs.versions.toml build.sbt deps.edn project.clj
*.csproj *.fsproj packages.config packages.lock.json directory.packages.props
package.swift package.resolved podfile podfile.lock pubspec.yaml pubspec.lock mix.exs mix.lock
conanfile.txt conanfile.py vcpkg.json *.cabal stack.yaml flake.nix flake.lock .gitmodules

prgenie.yml prgenie.yaml .pr_agent.toml codeowners vouched.td
`

// Sensitive returns the test for a sensitive path: the built-in patterns in any
// letter case, and the policy's escalateOn, which can add to them but never
// except one. The test is safe for concurrent use.
func Sensitive(escalateOn []string) func(path string) bool {
	always, extra := glob.New(strings.Fields(builtIn)), glob.New(escalateOn)
	return func(path string) bool { return always.Match(strings.ToLower(path)) || extra.Match(path) }
}
