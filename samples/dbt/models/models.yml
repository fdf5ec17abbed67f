models:
  - name: known_events
    description: The events up to today.
  - name: orders
    description: Each order's latest state.
    columns:
      - name: order_id
        description: The order's number.
        data_tests: [unique, not_null]
      - name: status
        data_tests:
          - accepted_values:
              arguments:
                values: [open, paid]
      - name: customer_id
        data_tests:
          - relationships:
              arguments:
                to: ref('customers')
                field: id
  - name: revenue
    description: What each customer has paid.
