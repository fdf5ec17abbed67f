# With DATABRICKS_HOST=http://127.0.0.1:8000 and DATABRICKS_TOKEN=dev:
#   databricks bundle deploy && databricks bundle run daily_orders && databricks bundle destroy

bundle:
  name: orders

variables:
  warehouse_id:
    description: The warehouse that runs the job. The default is the one that a fresh MiniLake has.
    default: "6d696e696c616b65"

targets:
  local:
    default: true

resources:
  schemas:
    sales:
      catalog_name: main
      name: sales
      comment: Orders and their totals
      grants:
        - principal: account users
          privileges: [SELECT, USE_SCHEMA]

  volumes:
    exports:
      catalog_name: main
      schema_name: ${resources.schemas.sales.name}
      name: exports
      volume_type: MANAGED

  jobs:
    daily_orders:
      name: Daily orders
      tags:
        team: data
      permissions:
        - group_name: users
          level: CAN_VIEW
      tasks:
        - task_key: load
          sql_task:
            warehouse_id: ${var.warehouse_id}
            file:
              path: ./src/load.sql
        - task_key: total
          depends_on:
            - task_key: load
          sql_task:
            warehouse_id: ${var.warehouse_id}
            file:
              path: ./src/total.sql

  pipelines:
    large_orders:
      name: Large orders
      catalog: main
      schema: ${resources.schemas.sales.name}
      serverless: true
      libraries:
        - notebook:
            path: ./src/large_orders.sql
