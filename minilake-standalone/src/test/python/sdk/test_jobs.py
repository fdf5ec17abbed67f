import base64
import time

import pytest
from databricks.sdk.errors import InvalidParameterValue, ResourceAlreadyExists, ResourceDoesNotExist
from databricks.sdk.service import jobs
from databricks.sdk.service.workspace import AclPermission, ImportFormat

ENDLESS = "SELECT max(a.id * b.id % 7) FROM range(100000000) a, range(1000000) b"


@pytest.fixture
def task(w):
    warehouse = next(iter(w.warehouses.list())).id

    def make(key, text, kind=jobs.Task, after=None):
        w.workspace.upload(f"/{key}.sql", text.encode(), format=ImportFormat.AUTO, overwrite=True)
        return kind(
            task_key=key,
            sql_task=jobs.SqlTask(warehouse, file=jobs.SqlTaskFile(f"/{key}.sql")),
            depends_on=after and [jobs.TaskDependency(after)],
        )

    return make


def ended(w, run_id):
    deadline = time.monotonic() + 60
    while (run := w.jobs.get_run(run_id)).state.result_state is None:
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return run


def test_a_job_is_edited_and_deleted(w, task):
    job = w.jobs.create(name="a", tasks=[task("one", "SELECT 1")], tags={"team": "data"}).job_id
    w.jobs.update(job, new_settings=jobs.JobSettings(tasks=[task("two", "SELECT 2")]), fields_to_remove=["tags"])
    settings = w.jobs.get(job).settings
    assert ([t.task_key for t in settings.tasks], settings.tags) == (["one", "two"], None)

    w.jobs.reset(job, jobs.JobSettings(name="b"))
    assert [j.settings.name for j in w.jobs.list(name="B")] == ["b"]
    w.jobs.delete(job)
    with pytest.raises(ResourceDoesNotExist):
        w.jobs.get(job)


def test_a_failed_run_is_repaired_and_deleted(w, task, sql):
    job = w.jobs.create(tasks=[task("read", "SELECT * FROM late"), task("next", "SELECT 1", after="read")]).job_id
    run = ended(w, w.jobs.run_now(job).run_id)
    assert [t.state.result_state.value for t in run.tasks] == ["FAILED", "UPSTREAM_FAILED"]
    assert "TABLE_OR_VIEW_NOT_FOUND" in w.jobs.get_run_output(run.tasks[0].run_id).error

    sql("CREATE TABLE late (id INT)")
    w.jobs.repair_run(run.run_id, rerun_all_failed_tasks=True, rerun_dependent_tasks=True)
    assert ended(w, run.run_id).state.result_state.value == "SUCCESS"
    assert len(w.jobs.get_run(run.run_id, include_history=True).repair_history) == 2

    w.jobs.delete_run(run.run_id)
    assert list(w.jobs.list_runs(job_id=job)) == []


def test_runs_are_cancelled(w, task):
    submitted = w.jobs.submit(tasks=[task("slow", ENDLESS, jobs.SubmitTask)]).run_id
    w.jobs.cancel_run(submitted)
    job = w.jobs.create(tasks=[task("slow", ENDLESS)]).job_id
    runs = [submitted, w.jobs.run_now(job).run_id, w.jobs.run_now(job).run_id]
    w.jobs.cancel_all_runs(job_id=job)
    assert [ended(w, run).state.result_state.value for run in runs] == ["CANCELED"] * 3


def test_a_cycle_is_refused(w, task):
    with pytest.raises(InvalidParameterValue):
        w.jobs.create(tasks=[task("a", "SELECT 1", after="b"), task("b", "SELECT 1", after="a")])


def test_secrets(w):
    w.secrets.create_scope("db")
    with pytest.raises(ResourceAlreadyExists):
        w.secrets.create_scope("DB")
    w.secrets.put_secret("db", "password", string_value="pä55")
    w.secrets.put_secret("db", "key", bytes_value="AAEC")
    assert base64.b64decode(w.secrets.get_secret("db", "password").value).decode() == "pä55"
    assert w.secrets.get_secret("db", "key").value == "AAEC"
    w.secrets.delete_secret("db", "key")
    assert [s.key for s in w.secrets.list_secrets("db")] == ["password"]

    w.secrets.put_acl("db", "users", AclPermission.READ)
    assert w.secrets.get_acl("db", "users").permission == AclPermission.READ
    w.secrets.delete_acl("db", "users")
    assert [a.permission for a in w.secrets.list_acls("db")] == [AclPermission.MANAGE]

    assert [s.name for s in w.secrets.list_scopes()] == ["db"]
    w.secrets.delete_scope("db")
    with pytest.raises(ResourceDoesNotExist):
        w.secrets.get_secret("db", "password")
