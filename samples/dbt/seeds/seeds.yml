seeds:
  - name: order_events
    config:
      column_types:
        amount: decimal(10,2)
