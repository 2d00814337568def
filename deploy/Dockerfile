# Build from the root of the checkout: docker build -f deploy/Dockerfile -t prgenie .
FROM golang:1.27.5-trixie AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=dev
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X main.version=$VERSION" -o /out/gh-prgenie ./cmd/gh-prgenie \
 && mkdir /out/data

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/gh-prgenie /gh-prgenie
COPY --from=build --chown=65532:65532 /out/data /data
USER 65532:65532
ENV HOME=/data PRGENIE_DATA_DIR=/data
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["/gh-prgenie"]
CMD ["relay", "--listen", "0.0.0.0:8080"]
