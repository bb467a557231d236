FROM golang:1.26 AS build
WORKDIR /src
COPY . .
RUN CGO_ENABLED=0 go build -o /widget-controller .

FROM scratch
COPY --from=build /widget-controller /widget-controller
USER 65532:65532
ENTRYPOINT ["/widget-controller"]
