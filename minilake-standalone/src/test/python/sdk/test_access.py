import pytest
from databricks.sdk import WorkspaceClient
from databricks.sdk.common.types.fieldmask import FieldMask
from databricks.sdk.errors import BadRequest, NotFound, ResourceConflict
from databricks.sdk.service import catalog, iam, settings
from databricks.sdk.service.workspace import ImportFormat

PATCH = [iam.PatchSchema.URN_IETF_PARAMS_SCIM_API_MESSAGES_2_0_PATCH_OP]


@pytest.mark.parametrize(
    ("service", "fields"),
    [("users", {"user_name": "ana@example.com"}), ("groups", {}), ("service_principals", {})],
)
def test_a_principal_is_made_changed_and_deleted(w, service, fields):
    api = getattr(w, service)
    made = api.create(display_name="Ana", **fields)
    api.update(made.id, display_name="Ana B", external_id="x", **fields)
    api.patch(
        made.id, schemas=PATCH, operations=[iam.Patch(iam.PatchOp.ADD, "entitlements", [{"value": "workspace-access"}])]
    )
    read = api.get(made.id)
    assert (read.display_name, read.external_id, read.entitlements[0].value) == ("Ana B", "x", "workspace-access")
    assert [each.id for each in api.list(filter='displayName eq "ana b"')] == [made.id]
    api.delete(made.id)
    with pytest.raises(NotFound):
        api.get(made.id)


def test_membership_shows_on_both_sides(w):
    ana, bo = w.users.create(user_name="ana"), w.users.create(user_name="bo")
    with pytest.raises(ResourceConflict, match=r"User with username ANA already exists\."):
        w.users.create(user_name="ANA")
    group = w.groups.create(display_name="data", members=[iam.ComplexValue(value=ana.id)])
    operations = [
        iam.Patch(iam.PatchOp.ADD, value={"members": [{"value": bo.id}]}),
        iam.Patch(iam.PatchOp.REMOVE, f'members[value eq "{ana.id}"]'),
    ]
    w.groups.patch(group.id, schemas=PATCH, operations=operations)
    assert [member.display for member in w.groups.get(group.id).members] == ["bo"]
    assert {each.display for each in w.users.get(bo.id).groups} == {"users", "data"}

    w.users.patch(bo.id, schemas=PATCH, operations=[iam.Patch(iam.PatchOp.REPLACE, "active", "false")])
    assert [user.user_name for user in w.users.list(filter="active eq true", count=1)] == ["minilake-user", "ana"]
    with pytest.raises(BadRequest, match="filter"):
        list(w.users.list(filter="userName is ana"))


def test_tokens(w):
    made = w.tokens.create(comment="a", lifetime_seconds=60).token_info
    assert made.expiry_time - made.creation_time == 60_000
    w.tokens.update(made.token_id, settings.PublicTokenInfo(comment="b"), FieldMask(["comment"]))
    assert [token.comment for token in w.tokens.list()] == ["b"]
    w.tokens.delete(made.token_id)

    principal = w.service_principals.create(display_name="ci")
    other = w.token_management.create_obo_token(principal.application_id).token_info.token_id
    w.token_management.update_token_management(other, settings.TokenInfo(comment="c"), FieldMask(["comment"]))
    assert w.token_management.get(other).token_info.comment == "c"
    assert [token.owner_id for token in w.token_management.list()] == [int(principal.id)]
    w.token_management.delete(other)
    assert list(w.token_management.list()) == list(w.tokens.list()) == []


def test_oauth_secrets(w):
    principal = w.service_principals.create(display_name="ci")
    secrets = w.service_principal_secrets_proxy
    made = secrets.create(principal.id, lifetime="3600s")
    assert [each.secret_hash for each in secrets.list(principal.id)] == [made.secret_hash]
    client = WorkspaceClient(host=w.config.host, client_id=principal.application_id, client_secret=made.secret)
    assert "main" in [each.name for each in client.catalogs.list()]
    secrets.delete(principal.id, made.id)
    assert list(secrets.list(principal.id)) == []


def notebook(w):
    w.workspace.upload("/n.py", b"# Databricks notebook source\n", format=ImportFormat.AUTO)
    return w.workspace.get_status("/n").object_id


def registered_model(w):
    w.model_registry.create_model("m")
    return w.model_registry.get_model("m").registered_model_databricks.id


def cluster(w):
    return w.clusters.create("17.3.x-scala2.13", node_type_id="i3.xlarge", num_workers=1).cluster_id


OBJECTS = {
    "cluster_policies": lambda w: [w.cluster_policies.create(name="p", definition="{}").policy_id],
    "clusters": lambda w: [cluster(w)],
    "experiments": lambda w: [w.experiments.create_experiment("/Shared/e").experiment_id],
    "instance_pools": lambda w: [w.instance_pools.create("p", "i3.xlarge").instance_pool_id],
    "jobs": lambda w: [w.jobs.create().job_id],
    "model_registry": lambda w: [registered_model(w)],
    "pipelines": lambda w: [w.pipelines.create(name="p").pipeline_id],
    "repos": lambda w: [w.repos.create("https://git.example.com/a/b.git", "gitHub").id],
    "token_management": lambda w: [],
    "warehouses": lambda w: [w.warehouses.create(name="w").id],
    "workspace": lambda w: ["notebooks", notebook(w)],
}


@pytest.mark.parametrize("service", OBJECTS)
def test_each_kind_of_object_has_permissions(w, service):
    api, target = getattr(w, service), OBJECTS[service](w)
    level = iam.PermissionLevel(api.get_permission_levels(*target).permission_levels[0].permission_level.value)

    def direct():
        entries = api.get_permissions(*target).access_control_list
        return {entry.group_name for entry in entries if not entry.all_permissions[0].inherited} - {None}

    api.set_permissions(*target, access_control_list=[iam.AccessControlRequest("a", level)])
    api.update_permissions(*target, access_control_list=[iam.AccessControlRequest("b", level)])
    assert direct() == {"a", "b"}
    api.set_permissions(*target, access_control_list=[])
    assert direct() == set()


def test_an_owner_stays_and_a_level_must_fit(w, warehouse):
    viewer = iam.AccessControlRequest("users", iam.PermissionLevel.CAN_VIEW)
    w.permissions.update("sql/warehouses", warehouse, access_control_list=[viewer])
    w.permissions.set("sql/warehouses", warehouse, access_control_list=[])
    read = w.permissions.get("sql/warehouses", warehouse)
    assert (read.object_type, read.access_control_list[0].user_name) == ("warehouses", "minilake-user")
    assert len(w.permissions.get_permission_levels("sql/warehouses", warehouse).permission_levels) == 5
    with pytest.raises(BadRequest):
        w.permissions.set("clusters", cluster(w), access_control_list=[viewer])


def test_grants_are_shared_with_sql(w, sql):
    sql("CREATE TABLE t (id INT)")
    sql("GRANT SELECT ON CATALOG main TO data")
    w.grants.update("table", "main.default.t", changes=[catalog.PermissionsChange([catalog.Privilege.MODIFY], "data")])
    assert w.grants.get("TABLE", "main.default.t").privilege_assignments[0].privileges == [catalog.Privilege.MODIFY]
    effective = w.grants.get_effective("table", "main.default.t", principal="data").privilege_assignments[0].privileges
    assert [(each.privilege.value, each.inherited_from_name) for each in effective] == [
        ("MODIFY", None),
        ("SELECT", "main"),
    ]
    assert [row[1] for row in sql("SHOW GRANTS ON t").result.data_array] == ["MODIFY", "SELECT"]
