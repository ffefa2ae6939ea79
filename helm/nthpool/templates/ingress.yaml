{{- /* Takes the root, the ingress's values, and its component, host, backend scheme and default annotations. */}}
{{- define "nthpool.ingress" }}
{{- $backend := dict "nginx.ingress.kubernetes.io/backend-protocol" (upper .scheme) }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "nthpool.metadata" (list .root .component .component) | nindent 2 }}
  annotations: {{- mergeOverwrite $backend .annotations .values.annotations | toYaml | nindent 4 }}
spec:
  {{- with .values.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  tls:
    - hosts: [{{ quote .host }}]
      {{- with .values.tlsSecretName }}
      secretName: {{ quote . }}
      {{- end }}
  rules:
    - host: {{ quote .host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ include "nthpool.name" .root }}-{{ .component }}
                port: {name: {{ .scheme }}}
{{- end }}

{{- /* The controller must stream both ways, wait as long as a request may take, and never send one twice. */}}
{{- define "nthpool.streaming" -}}
nginx.ingress.kubernetes.io/proxy-buffering: "off"
nginx.ingress.kubernetes.io/proxy-request-buffering: "off"
nginx.ingress.kubernetes.io/proxy-body-size: "0"
nginx.ingress.kubernetes.io/proxy-next-upstream: "off"
nginx.ingress.kubernetes.io/proxy-read-timeout: "{{ int .Values.gateway.drainSeconds }}"
nginx.ingress.kubernetes.io/proxy-send-timeout: "{{ int .Values.gateway.drainSeconds }}"
{{- end }}

{{- with .Values.ingress.pools }}
{{- if .enabled }}
{{- if eq $.Values.domain "localhost" }}
{{- fail "ingress.pools needs a domain, such as pools.example.com" }}
{{- end }}
{{- $streaming := include "nthpool.streaming" $ | fromYaml }}
{{- include "nthpool.ingress" (dict "root" $ "values" . "component" "gateway" "host" (print "*." $.Values.domain) "scheme" (include "nthpool.gatewayScheme" $) "annotations" $streaming) }}
{{- end }}
{{- end }}

{{- with .Values.ingress.console }}
{{- if .enabled }}
{{- $host := required "ingress.console needs a host" .host }}
{{- if hasSuffix (print "." $.Values.domain) $host }}
{{- fail "ingress.console.host must not be under domain, where tenants choose the names and the content" }}
{{- end }}
{{- include "nthpool.ingress" (dict "root" $ "values" . "component" "control-plane" "host" $host "scheme" (include "nthpool.clusterScheme" $) "annotations" dict) }}
{{- end }}
{{- end }}
