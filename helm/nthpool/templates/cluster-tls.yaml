{{- if eq .Values.tls.mode "generated" }}
{{- $hosts := list (include "nthpool.controlHost" .) (print "*." (include "nthpool.peerDomain" .)) }}
{{- $names := join "," $hosts }}
{{- $kept := lookup "v1" "Secret" .Release.Namespace (include "nthpool.tlsSecret" .) }}
apiVersion: v1
kind: Secret
type: kubernetes.io/tls
metadata:
  {{- include "nthpool.metadata" (list . "tls" "cluster-tls") | nindent 2 }}
  annotations:
    nthpool/names: {{ quote $names }}
{{- /* Old and new pods must trust each other during an upgrade, so the certificate is kept while its names hold. */}}
{{- if eq (dig "metadata" "annotations" "nthpool/names" "" $kept) $names }}
data: {{ toJson $kept.data }}
{{- else }}
{{- $authority := genCA "Nthpool cluster CA" 3650 }}
{{- $certificate := genSignedCert "Nthpool cluster" nil $hosts 3650 $authority }}
data:
  ca.crt: {{ b64enc $authority.Cert }}
  tls.crt: {{ b64enc $certificate.Cert }}
  tls.key: {{ b64enc $certificate.Key }}
{{- end }}
{{- end }}
