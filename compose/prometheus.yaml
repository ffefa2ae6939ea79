global:
  scrape_interval: 5s
  evaluation_interval: 15s

rule_files: [alerts.yaml]

scrape_configs:
  - job_name: nthpool
    metrics_path: /actuator/prometheus
    static_configs:
      - targets: ["gateway-1:8082", "gateway-2:8082", "control-plane:8083"]
        labels: {namespace: nthpool}
