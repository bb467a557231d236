# How `init` tells a repository that this preset fits.
title: an ACK controller
paths: [apis, pkg/resource, metadata.yaml]
# Its API group is the service's name, and this.
groupSuffix: .services.k8s.aws
# The chart whose version is the last release's.
chart: helm/Chart.yaml
