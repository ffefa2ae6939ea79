{{- $values := .Values.controlPlane }}
{{- $database := .Values.database }}
{{- $self := list . "control-plane" }}
{{- $bundles := dict "cluster" (include "nthpool.tlsSecret" .) }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "nthpool.metadata" (append $self "control-plane") | nindent 2 }}
spec:
  replicas: {{ $values.replicas }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {{- include "nthpool.selector" $self | nindent 6 }}
  template:
    metadata:
      labels: {{- include "nthpool.labels" $self | nindent 8 }}
      annotations: {{ toJson $values.podAnnotations }}
    spec:
      {{- include "nthpool.pod" (append $self $values) | nindent 6 }}
      terminationGracePeriodSeconds: 60
      containers:
        - name: control-plane
          {{- include "nthpool.container" (list . $values) | nindent 10 }}
          args: [control-plane]
          ports:
            - {name: api, containerPort: 8081}
            - {name: metrics, containerPort: 8083}
          env:
            {{- include "nthpool.env" (list . "API") | nindent 12 }}
            {{- include "nthpool.secretEnv" (list "NTHPOOL_ADMIN_TOKEN" .Values.secretName "admin-token") | nindent 12 }}
            {{- include "nthpool.secretEnv" (list "NTHPOOL_SECRET_KEY" .Values.secretName "secret-key") | nindent 12 }}
            {{- include "nthpool.secretEnv" (list "NTHPOOL_DB_URL" $database.secretName $database.urlKey) | nindent 12 }}
            {{- include "nthpool.secretEnv" (list "NTHPOOL_DB_USER" $database.secretName $database.userKey) | nindent 12 }}
            {{- include "nthpool.secretEnv" (list "NTHPOOL_DB_PASSWORD" $database.secretName $database.passwordKey) | nindent 12 }}
            - {name: NTHPOOL_RIDE_THROUGH_MS, value: "{{ mul $values.rideThroughSeconds 1000 }}"}
            {{- if .Values.ingress.pools.enabled }}
            - {name: NTHPOOL_GATEWAY_URL, value: {{ print "https://" .Values.domain | quote }}}
            {{- end }}
            - {name: JAVA_OPTS, value: {{ quote $values.javaOpts }}}
            {{- range $values.extraEnv }}
            - {{ toJson . }}
            {{- end }}
          {{- include "nthpool.probes" . | nindent 10 }}
          lifecycle:
            # It stops listening at once on SIGTERM, so the Service must have dropped it by then.
            preStop:
              exec: {command: [sleep, "10"]}
          volumeMounts: {{- include "nthpool.volumeMounts" $bundles | nindent 12 }}
      volumes: {{- include "nthpool.volumes" $bundles | nindent 8 }}
