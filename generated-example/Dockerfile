# docker build --build-context runtime=../runtime --tag IMAGE .
# Untested: orc-scaffold's own tests build no image.
FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
COPY --from=runtime [".", "../runtime"]
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/src/target \
    cargo build --locked --release --bin manager && cp target/release/manager /manager

# The C library and the public certificate authorities, with no shell.
FROM gcr.io/distroless/cc-debian12:nonroot
COPY --from=build /manager /manager
USER 65532:65532
ENTRYPOINT ["/manager"]
