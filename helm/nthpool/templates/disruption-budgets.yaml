{{- range list "gateway" "control-plane" }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "nthpool.metadata" (list $ . .) | nindent 2 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- include "nthpool.selector" (list $ .) | nindent 6 }}
{{- end }}
