{{/* Short enough for the longest suffix, and for the hash that Kubernetes adds to a StatefulSet's name in a label. */}}
{{- define "nthpool.name" -}}
{{ ternary .Release.Name (printf "%s-nthpool" .Release.Name) (contains "nthpool" .Release.Name) | trunc 44 | trimSuffix "-" }}
{{- end }}

{{- define "nthpool.controlHost" -}}
{{ include "nthpool.name" . }}-control-plane.{{ .Release.Namespace }}.svc.{{ .Values.clusterDomain }}
{{- end }}

{{/* Each gateway is <pod>.<this>. */}}
{{- define "nthpool.peerDomain" -}}
{{ include "nthpool.name" . }}-peers.{{ .Release.Namespace }}.svc.{{ .Values.clusterDomain }}
{{- end }}

{{/* Empty under a mesh. */}}
{{- define "nthpool.tlsSecret" -}}
{{- if eq .Values.tls.mode "secret" -}}
{{ required "tls.mode=secret needs tls.secretName" .Values.tls.secretName }}
{{- else if .Values.tls.secretName -}}
{{ fail "tls.secretName needs tls.mode=secret" }}
{{- else if eq .Values.tls.mode "generated" -}}
{{ include "nthpool.name" . }}-cluster-tls
{{- end }}
{{- end }}

{{- define "nthpool.clusterScheme" -}}
{{ eq .Values.tls.mode "mesh" | ternary "http" "https" }}
{{- end }}

{{- define "nthpool.gatewayScheme" -}}
{{ empty .Values.gateway.tlsSecretName | ternary "http" "https" }}
{{- end }}

{{/* This and the next take (list $ component). */}}
{{- define "nthpool.selector" -}}
app.kubernetes.io/name: nthpool
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "nthpool.labels" -}}
{{ include "nthpool.selector" . }}
app.kubernetes.io/version: {{ (first .).Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ (first .).Release.Service }}
{{- end }}

{{/* Takes (list $ component suffix), and optionally further labels. */}}
{{- define "nthpool.metadata" -}}
name: {{ include "nthpool.name" (first .) }}-{{ index . 2 }}
namespace: {{ (first .).Release.Namespace | quote }}
labels:
  {{- include "nthpool.labels" (slice . 0 2) | nindent 2 }}
  {{- range slice . 3 }}
  {{- with . }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
  {{- end }}
{{- end }}
