{{- with .Values.monitoring }}
{{- if .serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {{- include "nthpool.metadata" (list $ "monitoring" "metrics" .serviceMonitor.labels) | nindent 2 }}
spec:
  selector:
    matchLabels: {{- omit (include "nthpool.selector" (list $ "any") | fromYaml) "app.kubernetes.io/component" | toYaml | nindent 6 }}
  endpoints:
    - port: metrics
      path: /actuator/prometheus
      interval: {{ .serviceMonitor.interval }}
      # A gateway's name outlives its address.
      relabelings:
        - {sourceLabels: [__meta_kubernetes_pod_name], targetLabel: instance}
{{- end }}
{{- if .alerts.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{- include "nthpool.metadata" (list $ "monitoring" "alerts" .alerts.labels) | nindent 2 }}
spec: {{- $.Files.Get "alerts.yaml" | nindent 2 }}
{{- end }}
{{- if .dashboards.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{- include "nthpool.metadata" (list $ "monitoring" "dashboards" .dashboards.labels) | nindent 2 }}
data:
  {{- /* The sidecar puts every chart's files into one folder. */}}
  {{- range $path, $json := $.Files.Glob "dashboards/*.json" }}
  nthpool-{{ base $path }}: | {{- toString $json | nindent 4 }}
  {{- end }}
{{- end }}
{{- end }}
