"""The requests that the Databricks Terraform provider 1.128 sends for each type of resource.

`read` gives a resource in the shape of its configuration, and raises NotFound once it is gone.
"""

import base64
from dataclasses import dataclass

from databricks.sdk.errors import NotFound

UC = "2.1/unity-catalog"
SCIM = "2.0/preview/scim/v2"


def send(w, request, body=None, id_=None):
    """Sends a request such as "GET 2.0/things/{}". "POST 2.0/things/edit#thing_id" has the id in its body."""
    method, target = request.split()
    path, _, id_field = target.partition("#")
    if id_field:
        body = {**(body or {}), id_field: id_}
    return w.api_client.do(method, "/api/" + path.format(id_), body=body)


def only(items, **wanted):
    found = [item for item in items or [] if all(item.get(key) == value for key, value in wanted.items())]
    if not found:
        raise NotFound(str(wanted))
    return found[0]


def dig(answer, path):
    for key in filter(None, path.split(".")):
        answer = answer[key]
    return answer


@dataclass
class Rest:
    """A resource whose configuration is the body of its requests."""

    post: str
    id_path: str
    get: str
    put: str
    drop: str
    found_at: str = ""
    fixed: tuple = ()

    def create(self, w, config):
        return dig(send(w, self.post, config), self.id_path)

    def read(self, w, id_, config):
        found = dig(send(w, self.get, id_=id_), self.found_at)
        if found.get("lifecycle_state") == "TRASHED" or found.get("lifecycle_stage") == "deleted":
            raise NotFound(id_)
        return found

    def update(self, w, id_, config):
        send(w, self.put, {key: value for key, value in config.items() if key not in self.fixed}, id_)

    def delete(self, w, id_, config):
        send(w, self.drop, id_=id_)


def path_style(path, id_path, verb="PATCH", kind=Rest, **options):
    return kind(f"POST {path}", id_path, f"GET {path}/{{}}", f"{verb} {path}/{{}}", f"DELETE {path}/{{}}", **options)


def verb_style(path, field, edit="edit", drop="delete", kind=Rest, **options):
    changes = [f"POST {path}/{verb}#{field}" for verb in (edit, drop)]
    return kind(f"POST {path}/create", field, f"GET {path}/get?{field}={{}}", *changes, **options)


class Securable(Rest):
    def update(self, w, id_, config):
        found = self.read(w, id_, config)
        assert found["metastore_id"] == send(w, f"GET {UC}/current-metastore-assignment")["metastore_id"]
        super().update(w, id_, config)


class Catalog(Securable):
    def create(self, w, config):
        name = super().create(w, config)
        send(w, f"DELETE {UC}/schemas/{name}.default")
        return name


def securable(plural, id_path="name", kind=Securable):
    fixed = ("name", "catalog_name", "schema_name", "volume_type", "connection_type", "authentication_type")
    return path_style(f"{UC}/{plural}", id_path, kind=kind, fixed=fixed)


class Warehouse(Rest):
    def read(self, w, id_, config):
        found = super().read(w, id_, config)
        assert found["state"] == "RUNNING"
        assert id_ in [source["warehouse_id"] for source in send(w, "GET 2.0/preview/sql/data_sources")]
        return found


class Cluster(Rest):
    def read(self, w, id_, config):
        found = super().read(w, id_, config)
        assert found["state"] == "RUNNING"
        assert not send(w, "GET 2.1/clusters/list?filter_by.is_pinned=true&page_size=100").get("clusters")
        return found

    def delete(self, w, id_, config):
        send(w, "POST 2.1/clusters/permanent-delete#cluster_id", id_=id_)


class Job(Rest):
    def update(self, w, id_, config):
        send(w, self.put, {"new_settings": config}, id_)


class Experiment(Rest):
    def update(self, w, id_, config):
        send(w, self.put, {"new_name": config["name"]}, id_)


class Dashboard(Rest):
    def create(self, w, config):
        id_ = super().create(w, config)
        self.publish(w, id_, config)
        return id_

    def update(self, w, id_, config):
        super().update(w, id_, config)
        self.publish(w, id_, config)

    def publish(self, w, id_, config):
        body = {"embed_credentials": True, "warehouse_id": config["warehouse_id"]}
        send(w, "POST 2.0/lakeview/dashboards/{}/published", body, id_)


@dataclass
class Masked(Rest):
    key: str = ""

    def create(self, w, config):
        return super().create(w, {self.key: config})

    def update(self, w, id_, config):
        super().update(w, id_, {self.key: config, "update_mask": ",".join(config)})


class InitScript(Rest):
    def create(self, w, config):
        return super().create(w, {"name": config["name"], "script": config["content_base64"]})

    def read(self, w, id_, config):
        found = super().read(w, id_, config)
        return {**found, "content_base64": found["script"]}

    def update(self, w, id_, config):
        super().update(w, id_, {"name": config["name"], "script": config["content_base64"]})


class SqlTable:
    def create(self, w, config):
        name = "{catalog_name}.{schema_name}.{name}".format(**config)
        columns = ", ".join(
            f"`{c['name']}` {c['type']}{'' if c['nullable'] else ' NOT NULL'}" for c in config["columns"]
        )
        self.run(w, name, config, f"CREATE TABLE {{}} ({columns})\nUSING DELTA\nCOMMENT '{config['comment']}';")
        return name

    def read(self, w, id_, config):
        found = send(w, f"GET {UC}/tables/{id_}")
        columns = [{**column, "type": column["type_text"]} for column in found["columns"]]
        return {**found, "columns": columns, "warehouse_id": config["warehouse_id"]}

    def update(self, w, id_, config):
        self.run(w, id_, config, f"COMMENT ON TABLE {{}} IS '{config['comment']}'")

    def delete(self, w, id_, config):
        self.run(w, id_, config, "DROP TABLE {}")

    def run(self, w, name, config, statement):
        body = {"warehouse_id": config["warehouse_id"], "wait_timeout": "50s", "on_wait_timeout": "CANCEL"}
        body["statement"] = statement.format(".".join(f"`{part}`" for part in name.split(".")))
        status = send(w, "POST 2.0/sql/statements", body)["status"]
        assert status["state"] == "SUCCEEDED", status


class Directory:
    def create(self, w, config):
        send(w, "POST 2.0/workspace/mkdirs", config)
        return config["path"]

    def read(self, w, id_, config):
        return send(w, f"GET 2.0/workspace/get-status?path={id_}")

    def delete(self, w, id_, config):
        send(w, "POST 2.0/workspace/delete", {"path": id_, "recursive": False})


class Notebook(Directory):
    def create(self, w, config):
        body = {"path": config["path"], "language": config["language"], "content": config["content_base64"]}
        assert send(w, "POST 2.0/workspace/import", {**body, "format": "SOURCE", "overwrite": True})["object_id"]
        return config["path"]

    def read(self, w, id_, config):
        found = super().read(w, id_, config)
        source = base64.b64decode(send(w, f"GET 2.0/workspace/export?path={id_}")["content"])
        return {**found, "content_base64": base64.b64encode(source.split(b"\n", 1)[1].strip()).decode()}

    def update(self, w, id_, config):
        self.create(w, config)


class SecretScope:
    def create(self, w, config):
        send(w, "POST 2.0/secrets/scopes/create", {"scope": config["name"], "scope_backend_type": "DATABRICKS"})
        return config["name"]

    def read(self, w, id_, config):
        return only(send(w, "GET 2.0/secrets/scopes/list").get("scopes"), name=id_, backend_type="DATABRICKS")

    def delete(self, w, id_, config):
        send(w, "POST 2.0/secrets/scopes/delete", {"scope": id_})


class Secret:
    def create(self, w, config):
        send(w, "POST 2.0/secrets/put", config)
        return config["key"]

    def read(self, w, id_, config):
        return config | only(send(w, f"GET 2.0/secrets/list?scope={config['scope']}").get("secrets"), key=id_)

    def delete(self, w, id_, config):
        send(w, "POST 2.0/secrets/delete", {"scope": config["scope"], "key": id_})


class SecretAcl:
    def create(self, w, config):
        send(w, "POST 2.0/secrets/acls/put", config)
        return config["principal"]

    def read(self, w, id_, config):
        scope = config["scope"]
        return {"scope": scope, **send(w, f"GET 2.0/secrets/acls/get?scope={scope}&principal={id_}")}

    def delete(self, w, id_, config):
        send(w, "POST 2.0/secrets/acls/delete", {"scope": config["scope"], "principal": id_})


class Principal(Rest):
    NAMES = {"user_name": "userName", "display_name": "displayName"}

    def create(self, w, config):
        return super().create(w, self.scim(config))

    def read(self, w, id_, config):
        found = super().read(w, id_, config)
        assert not found.get("entitlements")
        return {key: found.get(name) for key, name in self.NAMES.items()}

    def update(self, w, id_, config):
        super().update(w, id_, self.scim(config))

    def scim(self, config):
        return {self.NAMES[key]: value for key, value in config.items()}


class Grants:
    def create(self, w, config):
        return self.change(w, config, "add")

    def read(self, w, id_, config):
        found = send(w, f"GET {UC}/permissions/{id_}").get("privilege_assignments")
        if not found:
            raise NotFound(id_)
        return {**config, "grants": [{**grant, "privileges": sorted(grant["privileges"])} for grant in found]}

    def delete(self, w, id_, config):
        self.change(w, config, "remove")

    def change(self, w, config, action):
        id_ = f"catalog/{config['catalog']}"
        changes = [{"principal": grant["principal"], action: grant["privileges"]} for grant in config["grants"]]
        send(w, f"PATCH {UC}/permissions/{id_}", {"changes": changes})
        return id_


class Permissions:
    """The provider keeps the caller as a manager, and ignores that entry and inherited ones."""

    def create(self, w, config):
        id_ = f"clusters/{config['cluster_id']}"
        self.put(w, id_, config["access_control_list"])
        return id_

    def read(self, w, id_, config):
        found = send(w, f"GET 2.0/permissions/{id_}")
        assert found["object_type"] == "cluster"
        direct = [
            {**entry, **level}
            for entry in found["access_control_list"]
            for level in entry["all_permissions"]
            if not level.get("inherited") and entry.get("user_name") != self.caller(w)
        ]
        if not direct:
            raise NotFound(id_)
        return {**config, "access_control_list": direct}

    def delete(self, w, id_, config):
        self.put(w, id_, [])

    def put(self, w, id_, entries):
        own = {"user_name": self.caller(w), "permission_level": "CAN_MANAGE"}
        send(w, f"PUT 2.0/permissions/{id_}", {"access_control_list": [*entries, own]})

    def caller(self, w):
        return send(w, f"GET {SCIM}/Me")["userName"]


WAREHOUSES, MODELS = "2.0/sql/warehouses", "2.0/mlflow/registered-models"

TYPES = {
    "alert": path_style("2.0/sql/alerts", "id", kind=Masked, key="alert"),
    "catalog": securable("catalogs", kind=Catalog),
    "cluster": verb_style("2.1/clusters", "cluster_id", kind=Cluster),
    "cluster_policy": verb_style("2.0/policies/clusters", "policy_id"),
    "connection": securable("connections"),
    "dashboard": path_style("2.0/lakeview/dashboards", "dashboard_id", kind=Dashboard),
    "directory": Directory(),
    "external_location": securable("external-locations"),
    "git_credential": path_style("2.0/git-credentials", "credential_id"),
    "global_init_script": path_style("2.0/global-init-scripts", "script_id", kind=InitScript),
    "grants": Grants(),
    "group": path_style(f"{SCIM}/Groups", "id", verb="PUT", kind=Principal),
    "instance_pool": verb_style("2.0/instance-pools", "instance_pool_id"),
    "ip_access_list": path_style("2.0/ip-access-lists", "ip_access_list.list_id", found_at="ip_access_list"),
    "job": verb_style("2.2/jobs", "job_id", edit="reset", kind=Job, found_at="settings"),
    "mlflow_experiment": verb_style(
        "2.0/mlflow/experiments", "experiment_id", edit="update", kind=Experiment, found_at="experiment"
    ),
    "mlflow_model": Rest(
        f"POST {MODELS}/create",
        "registered_model.name",
        "GET 2.0/mlflow/databricks/registered-models/get?name={}",
        f"PATCH {MODELS}/update",
        f"DELETE {MODELS}/delete?name={{}}",
        found_at="registered_model_databricks",
    ),
    "notebook": Notebook(),
    "notification_destination": path_style("2.0/notification-destinations", "id"),
    "permissions": Permissions(),
    "pipeline": path_style("2.0/pipelines", "pipeline_id", verb="PUT", found_at="spec"),
    "query": path_style("2.0/sql/queries", "id", kind=Masked, key="query"),
    "recipient": securable("recipients"),
    "registered_model": securable("models", "full_name"),
    "schema": securable("schemas", "full_name"),
    "secret": Secret(),
    "secret_acl": SecretAcl(),
    "secret_scope": SecretScope(),
    "service_principal": path_style(f"{SCIM}/ServicePrincipals", "id", verb="PUT", kind=Principal),
    "sql_endpoint": Warehouse(
        f"POST {WAREHOUSES}",
        "id",
        f"GET {WAREHOUSES}/{{}}",
        f"POST {WAREHOUSES}/{{}}/edit",
        f"DELETE {WAREHOUSES}/{{}}",
    ),
    "sql_table": SqlTable(),
    "storage_credential": securable("storage-credentials"),
    "user": path_style(f"{SCIM}/Users", "id", verb="PUT", kind=Principal),
    "volume": securable("volumes", "full_name"),
}
