{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "nthpool.metadata" (list . "gateway" "gateway") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "nthpool.selector" (list . "gateway") | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: traffic}, {port: metrics}]
    - ports: [{port: peer}]
      from:
        - podSelector:
            matchLabels: {{- include "nthpool.selector" (list . "gateway") | nindent 14 }}
{{- end }}
