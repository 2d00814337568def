.PHONY: build test lint test-browser test-gitea test-model bench bench-peers

build:
	scripts/build

test:
	go test -race ./...

lint:
	go vet -tags bench,browser,gitea,model ./...
	"$$(scripts/conda-tool golangci-lint=2.12.2)"/golangci-lint run
	"$$(scripts/conda-tool actionlint)"/actionlint .github/workflows/*.yml deploy/workflows/*.yml
	scripts/check-js

test-browser:
	scripts/test-browser

test-gitea:
	scripts/test-gitea

test-model:
	scripts/test-model

bench:
	scripts/bench

bench-peers:
	scripts/bench peers
