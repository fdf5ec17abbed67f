"""MLflow through the SDK, and through MLflow's own client."""

import math
import os

import mlflow
import pytest
from databricks.sdk import errors
from databricks.sdk.service import ml


@pytest.fixture
def experiment(w):
    return w.experiments.create_experiment("/Shared/churn").experiment_id


@pytest.fixture
def run(w, experiment):
    return w.experiments.create_run(experiment_id=experiment, start_time=10).run.info.run_id


def test_experiments(w, experiment, run):
    api = w.experiments
    with pytest.raises(errors.ResourceAlreadyExists):
        api.create_experiment("/Shared/churn")
    with pytest.raises(errors.InvalidParameterValue, match="absolute path"):
        api.create_experiment("churn")
    api.update_experiment(experiment, new_name="/Shared/loyalty")
    api.set_experiment_tag(experiment, "team", "data")
    assert api.get_by_name("/Shared/loyalty").experiment == api.get_experiment(experiment).experiment
    assert [len(list(api.search_experiments(filter=f"tags.team = '{team}'"))) for team in ("data", "web")] == [1, 0]
    api.delete_experiment(experiment)
    assert (list(api.list_experiments()), api.get_run(run).run.info.lifecycle_stage) == ([], "deleted")
    api.restore_experiment(experiment)
    assert [each.name for each in api.list_experiments()] == ["/Shared/loyalty"]


def test_a_run_collects_what_is_logged(w, run):
    api = w.experiments
    api.log_metric("loss", 0.25, 1, run_id=run, step=2)
    api.log_batch(run_id=run, metrics=[ml.Metric(key="loss", value=0.5, timestamp=2, step=1)])
    api.log_param("depth", "3", run_id=run)
    with pytest.raises(errors.InvalidParameterValue, match="Changing param values"):
        api.log_batch(
            run_id=run, metrics=[ml.Metric(key="loss", value=9, timestamp=3)], params=[ml.Param("depth", "4")]
        )
    api.set_tag("draft", "yes", run_id=run)
    api.delete_tag(run, "draft")
    api.log_model(run_id=run, model_json='{"flavors":{}}')
    dataset = ml.DatasetInput(ml.Dataset("orders", "abc", "delta", "main.default.orders"), tags=[])
    api.log_inputs(run, datasets=[dataset])
    api.log_outputs(run, models=[ml.ModelOutput("m-1", 0)])
    assert (
        api.update_run(run_id=run, run_name="best", status=ml.UpdateRunStatus.FINISHED).run_info.status.value
        == "FINISHED"
    )

    found = api.get_run(run).run
    assert [each.value for each in found.data.metrics] == [0.25]
    assert [each.value for each in api.get_history("loss", run_id=run, max_results=1)] == [0.25, 0.5]
    assert {tag.key: tag.value for tag in found.data.tags} == {
        "mlflow.runName": "best",
        "mlflow.log-model.history": '[{"flavors":{}}]',
    }
    assert (found.data.params, found.inputs.dataset_inputs) == ([ml.Param("depth", "3")], [dataset])
    w.dbfs.put(found.info.artifact_uri + "/plots/a.txt", contents="YQ==")
    assert [(each.path, each.file_size) for each in api.list_artifacts(run_id=run, path="plots")] == [
        ("plots/a.txt", 1)
    ]


def test_runs_are_deleted_and_restored(w, experiment, run):
    api = w.experiments
    late = api.create_run(experiment_id=experiment, start_time=20).run.info.run_id

    def active():
        return [each.info.run_id for each in api.search_runs(experiment_ids=[experiment], max_results=1)]

    api.delete_run(late)
    assert active() == [run]
    api.restore_run(late)
    assert (api.delete_runs(experiment, 15).runs_deleted, active()) == (1, [late])
    assert (api.restore_runs(experiment, 0).runs_restored, active()) == (1, [late, run])


def test_logged_models(w, experiment, run):
    api = w.experiments
    model, other = (api.create_logged_model(experiment, name=name).model.info.model_id for name in "ab")
    api.log_logged_model_params(model, params=[ml.LoggedModelParameter("depth", "3")])
    api.set_logged_model_tags(model, tags=[ml.LoggedModelTag("a", "1"), ml.LoggedModelTag("b", "2")])
    api.delete_logged_model_tag(model, "a")
    api.log_metric("auc", 0.9, 1, run_id=run, model_id=model)
    ready = api.finalize_logged_model(model, ml.LoggedModelStatus.LOGGED_MODEL_READY).model
    assert (ready.info.tags, ready.data.params[0].value) == ([ml.LoggedModelTag("b", "2")], "3")
    assert api.search_logged_models(experiment_ids=[experiment], filter="metrics.auc > 0.5").models == [ready]
    by_name = api.search_logged_models(order_by=[ml.SearchLoggedModelsOrderBy("name", ascending=False)]).models
    assert by_name == [api.get_logged_model(other).model, ready]
    api.delete_logged_model(other)
    with pytest.raises(errors.NotFound):
        api.get_logged_model(other)


def test_the_registry(w):
    api = w.model_registry
    api.create_model("draft")
    assert [api.create_model_version("draft", f"dbfs:/m{n}").model_version.version for n in (1, 2)] == ["1", "2"]
    name = api.rename_model("draft", new_name="churn").registered_model.name
    api.update_model(name, description="who leaves")
    api.update_model_version(name, "1", description="first")
    for key in "ab":
        api.set_model_tag(name, key, "x")
        api.set_model_version_tag(name, "1", key, "x")
    api.delete_model_tag(name, "a")
    api.delete_model_version_tag(name, "1", "b")
    model, version = api.get_model(name).registered_model_databricks, api.get_model_version(name, "1").model_version
    assert (model.description, [tag.key for tag in model.tags]) == ("who leaves", ["b"])
    assert (version.description, [tag.key for tag in version.tags]) == ("first", ["a"])
    assert api.get_model_version_download_uri(name, "2").artifact_uri == "dbfs:/m2"

    for number in "12":
        assert (
            api.transition_stage(name, number, "production", True).model_version_databricks.current_stage
            == "Production"
        )
    assert [each.version for each in api.get_latest_versions(name, stages=["Archived"])] == ["1"]
    with pytest.raises(errors.InvalidState, match="Archive it first"):
        api.delete_model(name)
    assert [each.version for each in api.search_model_versions(filter="name = 'churn'")] == ["2", "1"]
    api.delete_model_version(name, "1")
    assert [len(each.latest_versions) for each in api.search_models(filter="name ILIKE 'CH%'")] == [1]
    api.transition_stage(name, "2", "Archived", False)
    api.delete_model(name)
    assert list(api.list_models()) == list(api.search_model_versions()) == []


def test_reviews_of_a_version(w):
    api = w.model_registry
    api.create_model("m")
    api.create_model_version("m", "dbfs:/m")
    for stage in ("Staging", "Production", "Archived"):
        assert api.create_transition_request("m", "1", stage).request.to_stage == stage
    assert api.reject_transition_request("m", "1", "Production").activity.activity_type.value == "REJECTED_REQUEST"
    api.delete_transition_request("m", "1", "Archived", "minilake-user")
    assert [each.to_stage for each in api.list_transition_requests("m", "1")] == ["Staging"]
    assert api.approve_transition_request("m", "1", "Staging", False).activity.from_stage == "None"
    assert api.get_model_version("m", "1").model_version.current_stage == "Staging"

    comment = api.create_comment("m", "1", "good").comment.id
    assert api.update_comment(comment, "great").comment.comment == "great"
    api.delete_comment(comment)
    with pytest.raises(errors.NotFound):
        api.delete_comment(comment)

    target = ml.HttpUrlSpec("https://hooks.example", secret="hush")
    hook = api.create_webhook([ml.RegistryWebhookEvent.MODEL_VERSION_CREATED], http_url_spec=target).webhook.id
    api.update_webhook(hook, status=ml.RegistryWebhookStatus.DISABLED)
    assert [each.status.value for each in api.list_webhooks()] == ["DISABLED"]
    assert "hush" not in str(w.api_client.do("GET", "/api/2.0/mlflow/registry-webhooks/list"))
    api.delete_webhook(hook)
    assert not list(api.list_webhooks())


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize("as_databricks", [True, False])
def test_the_mlflow_client(w, as_databricks, monkeypatch, tmp_path):
    url = os.environ["MINILAKE_URL"]
    monkeypatch.setenv("DATABRICKS_HOST", url)
    monkeypatch.setenv("DATABRICKS_TOKEN", "dev")
    monkeypatch.chdir(tmp_path)
    mlflow.set_tracking_uri("databricks" if as_databricks else url)
    mlflow.set_registry_uri("databricks" if as_databricks else url)
    client = mlflow.MlflowClient()
    experiment = mlflow.set_experiment("/Shared/tuning").experiment_id
    for depth, loss in [(1, 0.9), (2, 0.2), (3, 0.4), (4, math.nan)]:
        with mlflow.start_run(run_name=f"depth {depth}") as run:
            mlflow.log_params({"depth": depth})
            mlflow.log_metrics({"loss": 1.0}, step=0)
            mlflow.log_metric("loss", loss, step=1)
            mlflow.log_text(f"depth={depth}", "notes/model é.txt")

    found = client.search_runs(
        [experiment], "metrics.loss < 0.5 and params.depth != '9'", order_by=["metrics.loss DESC"]
    )
    assert [(each.info.run_name, each.info.status) for each in found] == [
        ("depth 3", "FINISHED"),
        ("depth 2", "FINISHED"),
    ]
    assert math.isnan(client.get_run(run.info.run_id).data.metrics["loss"])
    best = found[1].info.run_id
    assert [each.value for each in client.get_metric_history(best, "loss")] == [1.0, 0.2]
    assert [each.path for each in client.list_artifacts(best)] == ["notes"]
    assert mlflow.artifacts.load_text(f"runs:/{best}/notes/model é.txt") == "depth=2"
    client.set_experiment_tag(experiment, "draft", "yes")
    client.delete_experiment_tag(experiment, "draft")
    assert "draft" not in client.get_experiment(experiment).tags

    logged = client.create_logged_model(experiment, name="tree", source_run_id=best, params={"depth": "2"})
    assert client.get_logged_model(logged.model_id).params == {"depth": "2"}
    client.create_registered_model("churn")
    version = client.create_model_version("churn", f"runs:/{best}/notes", run_id=best).version
    client.transition_model_version_stage("churn", version, "Production")
    assert [each.run_id for each in client.get_latest_versions("churn", ["Production"])] == [best]
    assert [each.name for each in client.search_registered_models("name LIKE 'ch%'")] == ["churn"]
    assert len(client.search_model_versions(f"run_id = '{best}'")) == 1
