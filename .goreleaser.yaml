version: 2
project_name: gh-prgenie

builds:
  - main: ./cmd/gh-prgenie
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]

# gh installs the release asset whose name ends in OS-ARCH, and does not unpack archives.
archives:
  - formats: [binary]
    name_template: "gh-prgenie-{{ .Os }}-{{ .Arch }}"

checksum:
  name_template: checksums.txt

changelog:
  disable: true
