{{/* What the pods of gateways and control planes share. Takes (list $ component values). */}}
{{- define "nthpool.pod" -}}
{{- $root := first . }}
{{- $values := last . -}}
# A Service's link variables would be read as settings: NTHPOOL_GATEWAY_PORT=tcp://...
enableServiceLinks: false
automountServiceAccountToken: false
securityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  seccompProfile: {type: RuntimeDefault}
topologySpreadConstraints:
  {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
  - topologyKey: {{ . }}
    maxSkew: 1
    whenUnsatisfiable: ScheduleAnyway
    labelSelector:
      matchLabels: {{- include "nthpool.selector" (slice $ 0 2) | nindent 8 }}
  {{- end }}
{{- with $root.Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
{{- range $field, $value := pick $values "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
{{- with $value }}
{{ $field }}: {{ toJson . }}
{{- end }}
{{- end }}
{{- end }}

{{/* Takes (list $ values). */}}
{{- define "nthpool.container" -}}
{{- $root := first . -}}
image: "{{ $root.Values.image.repository }}:{{ $root.Values.image.tag | default $root.Chart.AppVersion }}"
imagePullPolicy: {{ $root.Values.image.pullPolicy }}
resources: {{ toJson (last .).resources }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}

{{/* Liveness depends on neither the database nor the control plane: a restart during their outage would stop traffic. */}}
{{- define "nthpool.probes" -}}
startupProbe:
  httpGet: {path: /actuator/health/liveness, port: metrics}
  periodSeconds: 2
  timeoutSeconds: 2
  failureThreshold: 150
livenessProbe:
  httpGet: {path: /actuator/health/liveness, port: metrics}
  periodSeconds: 10
  timeoutSeconds: 5
  failureThreshold: 6
readinessProbe:
  httpGet: {path: /actuator/health/readiness, port: metrics}
  periodSeconds: 2
  timeoutSeconds: 3
  failureThreshold: 2
{{- end }}

{{/* Takes (list variable secret key). */}}
{{- define "nthpool.secretEnv" -}}
- name: {{ first . }}
  valueFrom:
    secretKeyRef: {name: {{ index . 1 | quote }}, key: {{ last . | quote }}}
{{- end }}

{{/* An SSL bundle from the Secret that is mounted under its name. A renewed certificate is picked up while running. */}}
{{- define "nthpool.bundleEnv" -}}
- {name: SPRING_SSL_BUNDLE_PEM_{{ upper . }}_KEYSTORE_CERTIFICATE, value: /run/nthpool/{{ . }}/tls.crt}
- {name: SPRING_SSL_BUNDLE_PEM_{{ upper . }}_KEYSTORE_PRIVATEKEY, value: /run/nthpool/{{ . }}/tls.key}
- {name: SPRING_SSL_BUNDLE_PEM_{{ upper . }}_RELOADONUPDATE, value: "true"}
{{- end }}

{{/* Takes (list $ listener), the listener being the one that other nodes connect to. */}}
{{- define "nthpool.env" -}}
{{- $root := first . -}}
- {name: NTHPOOL_BIND, value: 0.0.0.0}
- {name: NTHPOOL_DOMAIN, value: {{ quote $root.Values.domain }}}
{{ include "nthpool.secretEnv" (list "NTHPOOL_NODE_TOKEN" $root.Values.secretName "node-token") }}
{{- if include "nthpool.tlsSecret" $root }}
{{ include "nthpool.bundleEnv" "cluster" }}
- {name: SPRING_SSL_BUNDLE_PEM_CLUSTER_TRUSTSTORE_CERTIFICATE, value: /run/nthpool/cluster/ca.crt}
- {name: NTHPOOL_{{ last . }}_SSL_BUNDLE, value: cluster}
{{- else }}
- {name: NTHPOOL_CLUSTER_PLAINTEXT, value: "true"}
{{- end }}
{{- end }}

{{/* This and the next take a dict from bundle to Secret, in which an empty name is left out. */}}
{{- define "nthpool.volumeMounts" -}}
- {name: tmp, mountPath: /tmp}
{{- range $bundle, $secret := . }}
{{- if $secret }}
- {name: {{ $bundle }}, mountPath: /run/nthpool/{{ $bundle }}, readOnly: true}
{{- end }}
{{- end }}
{{- end }}

{{- define "nthpool.volumes" -}}
- {name: tmp, emptyDir: {}}
{{- range $bundle, $secret := . }}
{{- if $secret }}
- {name: {{ $bundle }}, secret: {secretName: {{ quote $secret }}}}
{{- end }}
{{- end }}
{{- end }}
