minilake:
  target: local
  outputs:
    local:
      type: databricks
      host: "{{ env_var('MINILAKE_URL', 'http://127.0.0.1:8000') }}"
      http_path: /sql/1.0/warehouses/6d696e696c616b65
      token: dev
      catalog: main
      schema: shop
      threads: 4
      connection_parameters:
        # Without this the connector insists on https.
        _connection_uri: "{{ env_var('MINILAKE_URL', 'http://127.0.0.1:8000') }}/sql/1.0/warehouses/6d696e696c616b65"
        enable_telemetry: false
