{{- $gatewayScheme := include "nthpool.gatewayScheme" . }}
{{- $clusterScheme := include "nthpool.clusterScheme" . }}
apiVersion: v1
kind: Service
metadata:
  {{- include "nthpool.metadata" (list . "gateway" "gateway") | nindent 2 }}
  annotations: {{ toJson .Values.gateway.service.annotations }}
spec:
  type: {{ .Values.gateway.service.type }}
  selector: {{- include "nthpool.selector" (list . "gateway") | nindent 4 }}
  ports:
    - {name: {{ $gatewayScheme }}, appProtocol: {{ $gatewayScheme }}, port: 8080, targetPort: traffic}
---
apiVersion: v1
kind: Service
metadata: {{- include "nthpool.metadata" (list . "gateway" "peers") | nindent 2 }}
spec:
  clusterIP: None
  # A gateway that is starting or draining is not ready, yet its peers and Prometheus must reach it.
  publishNotReadyAddresses: true
  selector: {{- include "nthpool.selector" (list . "gateway") | nindent 4 }}
  ports:
    # As TCP, so that a mesh passes it on without retrying or buffering.
    - {name: peer, appProtocol: tcp, port: 8084, targetPort: peer}
    - {name: metrics, appProtocol: http, port: 8082, targetPort: metrics}
---
apiVersion: v1
kind: Service
metadata: {{- include "nthpool.metadata" (list . "control-plane" "control-plane") | nindent 2 }}
spec:
  selector: {{- include "nthpool.selector" (list . "control-plane") | nindent 4 }}
  ports:
    - {name: {{ $clusterScheme }}, appProtocol: {{ $clusterScheme }}, port: 8081, targetPort: api}
    - {name: metrics, appProtocol: http, port: 8083, targetPort: metrics}
