# Prometheus rules. The chart wraps this file in a PrometheusRule, and compose.yaml mounts it.
# Sums keep `namespace`, so that one Prometheus can watch several installations.
groups:
  - name: nthpool-pools
    rules:
      - alert: NthpoolLimitAtFloor
        # An idle pool's limit cannot grow, so only a pool with traffic counts.
        expr: |
          max by (namespace, tenant, pool) (rate(nthpool_limit_floor_seconds_total[5m])) > 0.9
          and sum by (namespace, tenant, pool) (rate(nthpool_requests_total[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The learned limit of {{ $labels.tenant }}/{{ $labels.pool }} is stuck at concurrency.min"
          description: The upstream is overloaded even at the lowest limit. The pool's status gives the reasons.

      - alert: NthpoolQueueTimeouts
        expr: |
          sum by (namespace, tenant, pool) (rate(nthpool_requests_total{outcome="queue_timeout"}[5m]))
          / sum by (namespace, tenant, pool) (rate(nthpool_requests_total[5m])) > 0.05
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the requests to {{ $labels.tenant }}/{{ $labels.pool }} time out in the queue"
          description: Demand is above the limit. Raise the limit or the wait budget, or send work as jobs.

      - alert: NthpoolUpstreamThrottling
        expr: |
          sum by (namespace, tenant, pool) (rate(nthpool_throttles_total[5m]))
          / sum by (namespace, tenant, pool) (rate(nthpool_upstream_latency_seconds_count[5m])) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The upstream of {{ $labels.tenant }}/{{ $labels.pool }} answers 429 to {{ $value | humanizePercentage }} of requests"
          description: The pool allows more than the upstream does. Lower its limits, or let it learn them.

      - alert: NthpoolWebhookFailing
        # A wide window, because retries back off and so grow rare.
        expr: |
          sum by (namespace, tenant, webhook) (rate(nthpool_webhook_deliveries_total{result="failed"}[30m]))
          / sum by (namespace, tenant, webhook) (rate(nthpool_webhook_deliveries_total[30m])) > 0.5
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Most deliveries to the webhook {{ $labels.tenant }}/{{ $labels.webhook }} fail"
          description: The webhook's delivery log has the receiver's answers.

  - name: nthpool-cluster
    rules:
      - alert: NthpoolFailsafe
        expr: nthpool_failsafe == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "Gateway {{ $labels.instance }} is serving without the control plane"
          description: Traffic stops when the ride-through limit passes, or if a gateway stops. Bring back the control plane or PostgreSQL, and restart no gateway until then.

      - alert: NthpoolGatewayWithoutLease
        expr: nthpool_lease_held == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "Gateway {{ $labels.instance }} has no lease, and admits nothing"
          description: Its log says why the control plane does not answer.

      - alert: NthpoolGatewaySilent
        expr: max by (namespace) (nthpool_control_silent_nodes) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: A silent gateway has not been replaced
          description: Its pools may have no owner. Start it again, or evict it through /api/v1/nodes if it is gone.

      - alert: NthpoolConfigLag
        expr: nthpool_config_lag > 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "Gateway {{ $labels.instance }} is {{ $value }} config versions behind"
          description: It does not know of recent edits, revoked keys included. Look for a proxy that buffers its stream from the control plane.

      - alert: NthpoolDatabaseLostCommits
        expr: max by (namespace) (nthpool_control_behind) == 1
        labels: {severity: critical}
        annotations:
          summary: A gateway has seen commits that the database has lost
          description: Nothing is granted or stored. Stop all gateways, then start them again.
