import base64
import json

import pytest
from databricks.sdk import errors
from databricks.sdk.service import compute as c


@pytest.fixture
def spec(w):
    return {
        "spark_version": w.clusters.select_spark_version(long_term_support=True),
        "node_type_id": w.clusters.select_node_type(local_disk=True),
    }


@pytest.fixture
def cluster(w, spec):
    return w.clusters.create(cluster_name="etl", num_workers=1, **spec).result().cluster_id


def test_a_cluster_goes_through_its_states(w, spec, cluster):
    assert w.clusters.list_zones().default_zone in w.clusters.list_zones().zones
    assert w.clusters.resize(cluster, num_workers=3).result().num_workers == 3
    assert w.clusters.restart(cluster).result().state == c.State.RUNNING
    edited = w.clusters.edit(cluster, cluster_name="new", **spec).result()
    assert (edited.cluster_name, edited.num_workers) == ("new", None)
    changes = c.UpdateClusterResource(num_workers=2, cluster_name="ignored")
    updated = w.clusters.update(cluster, "num_workers", cluster=changes).result()
    assert (updated.cluster_name, updated.num_workers) == ("new", 2)
    with pytest.raises(errors.InvalidState, match="unexpected state Running"):
        w.clusters.start(cluster)

    assert w.clusters.delete(cluster).result().termination_reason.code == c.TerminationReasonCode.USER_REQUEST
    w.clusters.change_owner(cluster, "ana@example.com")
    assert w.clusters.start(cluster).result().creator_user_name == "ana@example.com"
    events = [event.type.value for event in w.clusters.events(cluster, page_size=3)]
    assert events[:3] + events[-1:] == ["RUNNING", "STARTING", "TERMINATING", "CREATING"]

    w.clusters.permanent_delete(cluster)
    with pytest.raises(errors.ResourceDoesNotExist):
        w.clusters.get(cluster)


def test_listings_filter_and_page(w, spec, cluster):
    other = w.clusters.create(**spec).result().cluster_id

    def ids(**filters):
        return {each.cluster_id for each in w.clusters.list(filter_by=c.ListClustersFilterBy(**filters), page_size=1)}

    w.clusters.pin(cluster)
    w.clusters.delete(other)
    assert ids(is_pinned=True) == {cluster}
    assert ids(cluster_states=[c.State.TERMINATED, c.State.ERROR]) == {other}
    w.clusters.unpin(cluster)
    assert (ids(is_pinned=True), ids()) == (set(), {cluster, other})


def test_a_policy_completes_and_refuses_clusters(w, spec):
    def rules(most):
        team = {"type": "fixed", "value": "data"}
        return json.dumps({"num_workers": {"type": "range", "maxValue": most}, "custom_tags.team": team})

    policy = w.cluster_policies.create(name="small", definition=rules(2)).policy_id
    with pytest.raises(errors.InvalidParameterValue, match="num_workers, the value must be at most 2"):
        w.clusters.create(policy_id=policy, num_workers=3, **spec)
    made = w.clusters.create(policy_id=policy, num_workers=2, **spec).result()
    assert made.custom_tags == {"team": "data"}
    assert w.policy_compliance_for_clusters.get_compliance(made.cluster_id).is_compliant

    w.cluster_policies.edit(policy, name="small", definition=rules(1))
    assert w.cluster_policies.get(policy).definition == rules(1)
    assert [list(each.violations) for each in w.policy_compliance_for_clusters.list_compliance(policy)] == [
        ["num_workers"]
    ]
    assert [each.name for each in w.cluster_policies.list()] == ["small"]
    w.cluster_policies.delete(policy)
    assert not list(w.cluster_policies.list())


def test_pools_and_profiles(w):
    pool = w.instance_pools.create("warm", "i3.xlarge").instance_pool_id
    w.instance_pools.edit(pool, "warm", "i3.xlarge", max_capacity=4)
    assert w.instance_pools.get(pool).max_capacity == 4
    with pytest.raises(errors.InvalidParameterValue, match="node_type_id"):
        w.instance_pools.edit(pool, "warm", "m5d.large")
    w.instance_pools.delete(pool)
    assert not list(w.instance_pools.list())

    arn = "arn:aws:iam::1:instance-profile/etl"
    w.instance_profiles.add(arn)
    w.instance_profiles.edit(arn, is_meta_instance_profile=True)
    assert [each.is_meta_instance_profile for each in w.instance_profiles.list()] == [True]
    w.instance_profiles.remove(arn)
    assert not list(w.instance_profiles.list())


def test_init_scripts_keep_an_order(w):
    scripts, text = w.global_init_scripts, base64.b64encode(b"echo hi").decode()
    first, second = (scripts.create(name, text).script_id for name in "ab")
    scripts.update(second, "b", text, position=0)
    assert [each.name for each in scripts.list()] == ["b", "a"]
    scripts.delete(second)
    assert (scripts.get(first).position, scripts.get(first).script) == (0, text)


def test_a_library_leaves_at_the_restart(w, cluster):
    library = c.Library(pypi=c.PythonPyPiLibrary("rich"))
    w.libraries.install(cluster, [library])
    assert [(each.library, each.status.value) for each in w.libraries.cluster_status(cluster)] == [
        (library, "INSTALLED")
    ]
    w.libraries.uninstall(cluster, [library])
    [status] = w.libraries.all_cluster_statuses()
    assert status.library_statuses[0].status.value == "UNINSTALL_ON_RESTART"
    w.clusters.restart(cluster).result()
    assert not list(w.libraries.cluster_status(cluster))


def test_commands_run_sql_in_their_context(w, cluster):
    api = w.command_execution
    where = {"cluster_id": cluster, "context_id": api.create(cluster_id=cluster, language=c.Language.SQL).result().id}

    def start(command):
        return api.execute(command=command, language=c.Language.SQL, **where)

    start("CREATE TEMPORARY VIEW v AS SELECT 1 AS n, 'a' AS s").result()
    assert start("SELECT * FROM v").result().results.data == [[1, "a"]]
    assert "TABLE_OR_VIEW_NOT_FOUND" in start("SELECT * FROM missing").result().results.cause
    endless = start("SELECT sum(id % 7) FROM range(1000000000000)").command_id
    assert api.cancel(command_id=endless, **where).result().status == c.CommandStatus.CANCELLED
    with pytest.raises(errors.NotImplemented):
        api.create(cluster_id=cluster, language=c.Language.PYTHON)
    api.destroy(**where)
    with pytest.raises(errors.NotFound):
        api.context_status(**where)
