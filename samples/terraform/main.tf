# A small data platform. Point it at MiniLake:
#   DATABRICKS_HOST=http://127.0.0.1:8000 DATABRICKS_TOKEN=dev terraform apply

terraform {
  required_providers {
    databricks = {
      source  = "databricks/databricks"
      version = "~> 1.128"
    }
  }
}

variable "label" {
  description = "Appears in comments, tags and names. Changing it updates resources in place."
  default     = "first"
}

# Storage and Unity Catalog

resource "databricks_storage_credential" "lake" {
  name    = "lake"
  comment = var.label
  aws_iam_role {
    role_arn = "arn:aws:iam::123456789012:role/lake"
  }
}

resource "databricks_external_location" "landing" {
  name            = "landing"
  url             = "s3://shop/landing"
  credential_name = databricks_storage_credential.lake.id
  comment         = var.label
}

resource "databricks_connection" "crm" {
  name            = "crm"
  connection_type = "MYSQL"
  options         = { host = "${var.label}.example.com", port = "3306" }
}

resource "databricks_catalog" "shop" {
  name       = "shop"
  comment    = var.label
  properties = { team = "data" }
}

resource "databricks_schema" "sales" {
  catalog_name = databricks_catalog.shop.id
  name         = "sales"
  comment      = var.label
}

resource "databricks_volume" "exports" {
  catalog_name = databricks_schema.sales.catalog_name
  schema_name  = databricks_schema.sales.name
  name         = "exports"
  volume_type  = "MANAGED"
  comment      = var.label
}

resource "databricks_sql_endpoint" "bi" {
  name         = "bi-${var.label}"
  cluster_size = "2X-Small"
}

resource "databricks_sql_table" "orders" {
  catalog_name       = databricks_schema.sales.catalog_name
  schema_name        = databricks_schema.sales.name
  name               = "orders"
  table_type         = "MANAGED"
  data_source_format = "DELTA"
  warehouse_id       = databricks_sql_endpoint.bi.id
  comment            = var.label
  column {
    name     = "id"
    type     = "int"
    nullable = false
  }
  column {
    name     = "amount"
    type     = "decimal(10,2)"
    nullable = true
  }
}

resource "databricks_registered_model" "churn" {
  catalog_name = databricks_schema.sales.catalog_name
  schema_name  = databricks_schema.sales.name
  name         = "churn"
  comment      = var.label
}

resource "databricks_recipient" "partner" {
  name                = "partner"
  authentication_type = "TOKEN"
  comment             = var.label
}

# Compute

resource "databricks_instance_pool" "warm" {
  instance_pool_name                    = "warm-${var.label}"
  node_type_id                          = "i3.xlarge"
  idle_instance_autotermination_minutes = 10
}

resource "databricks_cluster_policy" "small" {
  name       = "small-${var.label}"
  definition = "{\"num_workers\": {\"type\": \"range\", \"maxValue\": 4}}"
}

resource "databricks_cluster" "etl" {
  cluster_name            = "etl"
  spark_version           = "17.3.x-scala2.13"
  node_type_id            = "i3.xlarge"
  num_workers             = 1
  autotermination_minutes = 20
  policy_id               = databricks_cluster_policy.small.id
  custom_tags             = { label = var.label }
}

resource "databricks_global_init_script" "hello" {
  name           = "hello-${var.label}"
  content_base64 = base64encode("echo hello")
}

# Code and jobs

resource "databricks_directory" "code" {
  path = "/Shared/shop"
}

resource "databricks_notebook" "clean" {
  path           = "${databricks_directory.code.path}/clean"
  language       = "SQL"
  content_base64 = base64encode("SELECT '${var.label}'")
}

resource "databricks_secret_scope" "shop" {
  name = "shop"
}

resource "databricks_secret" "password" {
  scope        = databricks_secret_scope.shop.id
  key          = "password"
  string_value = "only a sample"
}

resource "databricks_secret_acl" "readers" {
  scope      = databricks_secret_scope.shop.id
  principal  = "users"
  permission = "READ"
}

resource "databricks_job" "nightly" {
  name = "nightly"
  tags = { label = var.label }
  task {
    task_key            = "clean"
    existing_cluster_id = databricks_cluster.etl.id
    notebook_task {
      notebook_path = databricks_notebook.clean.path
    }
  }
}

resource "databricks_pipeline" "silver" {
  name          = "silver"
  catalog       = databricks_schema.sales.catalog_name
  schema        = databricks_schema.sales.name
  configuration = { label = var.label }
  library {
    notebook {
      path = databricks_notebook.clean.path
    }
  }
}

resource "databricks_git_credential" "bot" {
  git_provider = "gitHub"
  git_username = "bot-${var.label}"
}

# SQL

resource "databricks_query" "count" {
  display_name = "Orders (${var.label})"
  warehouse_id = databricks_sql_endpoint.bi.id
  query_text   = "SELECT count(*) AS n FROM ${databricks_sql_table.orders.id}"
}

resource "databricks_alert" "empty" {
  display_name = "No orders (${var.label})"
  query_id     = databricks_query.count.id
  condition {
    op = "LESS_THAN"
    operand {
      column {
        name = "n"
      }
    }
    threshold {
      value {
        double_value = 1
      }
    }
  }
}

resource "databricks_dashboard" "sales" {
  display_name         = "Sales (${var.label})"
  parent_path          = databricks_directory.code.path
  warehouse_id         = databricks_sql_endpoint.bi.id
  serialized_dashboard = "{\"pages\": []}"
}

# MLflow

resource "databricks_mlflow_experiment" "churn" {
  name = "/Shared/churn-${var.label}"
}

resource "databricks_mlflow_model" "churn" {
  name        = "churn"
  description = var.label
}

# Settings

resource "databricks_ip_access_list" "office" {
  label        = "office-${var.label}"
  list_type    = "ALLOW"
  ip_addresses = ["192.0.2.0/24"]
}

resource "databricks_notification_destination" "team" {
  display_name = "team-${var.label}"
  config {
    email {
      addresses = ["team@example.com"]
    }
  }
}

# Access

resource "databricks_user" "ana" {
  user_name    = "ana@example.com"
  display_name = "Ana (${var.label})"
}

resource "databricks_group" "analysts" {
  display_name = "analysts"
}

resource "databricks_service_principal" "deployer" {
  display_name = "deployer-${var.label}"
}

resource "databricks_grants" "shop" {
  catalog = databricks_catalog.shop.id
  grant {
    principal  = databricks_group.analysts.display_name
    privileges = ["SELECT", "USE_CATALOG"]
  }
}

resource "databricks_permissions" "etl" {
  cluster_id = databricks_cluster.etl.id
  access_control {
    group_name       = databricks_group.analysts.display_name
    permission_level = "CAN_RESTART"
  }
}
