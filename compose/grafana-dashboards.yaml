apiVersion: 1
providers:
  - name: Nthpool
    folder: Nthpool
    type: file
    options:
      path: /etc/grafana/dashboards
