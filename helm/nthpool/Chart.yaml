apiVersion: v2
name: nthpool
description: A multi-tenant gateway that protects upstream APIs with a hard limit and a fair queue
type: application
version: 0.1.0
appVersion: 0.1.0-SNAPSHOT
kubeVersion: ">=1.25.0-0"
