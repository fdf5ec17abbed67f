import pytest
from databricks.sdk import errors
from databricks.sdk.service import dashboards as d
from databricks.sdk.service import jobs
from databricks.sdk.service import sql as s


@pytest.fixture
def query(w, warehouse):
    request = s.CreateQueryRequestQuery(
        display_name="n", query_text="SELECT count(*) AS n FROM t", warehouse_id=warehouse
    )
    return w.queries.create(query=request).id


def evaluate(w, warehouse, alert):
    task = jobs.SubmitTask("check", sql_task=jobs.SqlTask(warehouse, alert=jobs.SqlTaskAlert(alert)))
    run = w.jobs.submit(tasks=[task]).result()
    return w.jobs.get_run_output(run.tasks[0].run_id).sql_output.alert_output.alert_state.value


def test_an_alert_is_evaluated_by_a_job(w, sql, warehouse, query):
    sql("CREATE TABLE t AS SELECT 1 AS id")
    condition = {
        "op": "GREATER_THAN",
        "operand": {"column": {"name": "n"}},
        "threshold": {"value": {"double_value": 0}},
    }
    alert = w.alerts.create(alert=s.CreateAlertRequestAlert.from_dict({"query_id": query, "condition": condition}))
    assert alert.state == s.AlertState.UNKNOWN
    assert evaluate(w, warehouse, alert.id) == w.alerts.get(alert.id).state.value == "TRIGGERED"

    changed = w.alerts.update(alert.id, "display_name", alert=s.UpdateAlertRequestAlert(display_name="rows"))
    assert [(each.display_name, each.condition) for each in w.alerts.list()] == [("rows", changed.condition)]
    assert w.alerts_legacy.get(alert.id).options.op == ">"
    w.alerts.delete(alert.id)
    assert (list(w.alerts.list()), w.alerts.get(alert.id).lifecycle_state.value) == ([], "TRASHED")


def test_legacy_alerts(w, query):
    made = w.alerts_legacy.create("low", s.AlertOptions("n", "<", 5), query)
    w.alerts_legacy.update(made.id, "high", s.AlertOptions("n", ">=", 9), query)
    assert w.alerts.get(made.id).condition.op == s.AlertOperator.GREATER_THAN_OR_EQUAL
    assert [(each.name, each.options.value, each.query.id) for each in w.alerts_legacy.list()] == [("high", 9, query)]
    w.alerts_legacy.delete(made.id)
    assert not list(w.alerts_legacy.list())


def test_alerts_with_their_own_text(w, warehouse):
    evaluation = s.AlertV2Evaluation(s.AlertV2OperandColumn("n"), s.ComparisonOperator.IS_NULL)
    alert = s.AlertV2("nulls", "SELECT 1 AS n", warehouse, evaluation, s.CronSchedule("0 0 * * * ?", "UTC"))
    made = w.alerts_v2.create_alert(alert).id
    alert.query_text = "SELECT NULL AS n"
    assert w.alerts_v2.update_alert(made, alert, "query_text").evaluation.state.value == "UNKNOWN"
    assert w.alerts_v2.get_alert(made).query_text == alert.query_text
    w.alerts_v2.trash_alert(made)
    assert not list(w.alerts_v2.list_alerts())


def test_both_query_apis_share_their_queries(w, warehouse, query):
    [source] = w.data_sources.list()
    old = w.queries_legacy.create(name="old", query="SELECT 1", data_source_id=source.id).id
    w.queries_legacy.update(old, query="SELECT 2")
    assert (w.queries.get(old).query_text, w.queries.get(old).warehouse_id) == ("SELECT 2", warehouse)
    w.queries.update(query, "display_name", query=s.UpdateQueryRequestQuery(display_name="new"))
    assert [each.name for each in w.queries_legacy.list(page_size=1)] == ["new", "old"]
    w.queries_legacy.delete(old)
    w.queries.delete(query)
    assert w.queries_legacy.get(old).is_archived
    w.queries_legacy.restore(old)
    assert [each.id for each in w.queries.list()] == [old]


def test_visualizations(w, query):
    new, old = w.query_visualizations, w.query_visualizations_legacy
    chart = new.create(visualization=s.CreateVisualizationRequestVisualization(query_id=query, type="CHART")).id
    new.update(chart, "display_name", visualization=s.UpdateVisualizationRequestVisualization(display_name="a"))
    table = old.create({"rows": 5}, query, "TABLE").id
    assert old.update(id=table, name="b").options == {"rows": 5}
    assert {each.display_name for each in w.queries.list_visualizations(query)} == {"a", "b"}
    new.delete(chart)
    old.delete(table)
    assert not w.queries_legacy.get(query).visualizations


def test_history_and_config(w, sql, warehouse):
    good = sql("/* note */ SELECT * FROM range(3)").statement_id
    w.statement_execution.execute_statement("DROP TABLE missing", warehouse)
    page = w.query_history.list(max_results=1)
    assert (page.has_next_page, page.res[0].status.value) == (True, "FAILED")
    assert "TABLE_OR_VIEW_NOT_FOUND" in page.res[0].error_message
    wanted = s.QueryFilter(statuses=[s.QueryStatus.FINISHED], warehouse_ids=[warehouse, "other"])
    [found] = w.query_history.list(filter_by=wanted).res
    assert (found.query_id, found.rows_produced, found.statement_type.value) == (good, 3, "SELECT")

    pairs = [s.EndpointConfPair("k", "v")]
    w.warehouses.set_workspace_warehouse_config(data_access_config=pairs)
    assert w.warehouses.get_workspace_warehouse_config().data_access_config == pairs


def test_a_dashboard_is_published_reverted_and_trashed(w, warehouse):
    api = w.lakeview
    made = api.create(d.Dashboard(display_name="kpi", serialized_dashboard='{"pages":[]}'))
    id_ = made.dashboard_id
    assert made.path == "/Users/minilake-user/kpi.lvdash.json"
    assert api.publish(id_, warehouse_id=warehouse) == api.get_published(id_)
    api.update(id_, d.Dashboard(serialized_dashboard="{}", etag=made.etag))
    with pytest.raises(errors.Aborted):
        api.update(id_, d.Dashboard(display_name="late", etag=made.etag))
    assert api.get(id_).serialized_dashboard == "{}"
    assert api.revert(id_).dashboard.serialized_dashboard == made.serialized_dashboard
    api.unpublish(id_)
    with pytest.raises(errors.NotFound):
        api.get_published(id_)
    api.trash(id_)
    assert (list(api.list()), len(list(api.list(show_trashed=True)))) == ([], 1)


def test_schedules_and_subscriptions(w):
    api = w.lakeview
    board = api.create(d.Dashboard(display_name="kpi")).dashboard_id
    schedule = api.create_schedule(board, d.Schedule(d.CronSchedule("0 0 8 * * ?", "UTC")))
    where = (board, schedule.schedule_id)
    schedule.pause_status = d.SchedulePauseStatus.PAUSED
    assert api.update_schedule(*where, schedule) == api.get_schedule(*where)
    assert [each.pause_status.value for each in api.list_schedules(board)] == ["PAUSED"]
    made = api.create_subscription(
        *where, d.Subscription(d.Subscriber(user_subscriber=d.SubscriptionSubscriberUser(1)))
    )
    assert list(api.list_subscriptions(*where)) == [api.get_subscription(*where, made.subscription_id)] == [made]
    with pytest.raises(errors.NotFound):
        api.get_schedule("other", schedule.schedule_id)
    api.delete_subscription(*where, made.subscription_id, etag=made.etag)
    assert not list(api.list_subscriptions(*where))
    api.delete_schedule(*where)
    assert not list(api.list_schedules(board))
