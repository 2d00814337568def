.PHONY: build test lint test-browser test-gitea test-model bench bench-peers

build:
	scripts/build

test:
	go test -race ./...

lint:
	go vet -tags bench,browser,gitea,model ./...
	go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.16.0 run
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
