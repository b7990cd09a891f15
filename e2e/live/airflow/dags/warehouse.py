"""A small warehouse for Airflow 2 and 3. Each task writes the dates that it was given to a journal."""

import json
import os
import time
from datetime import timedelta
from pathlib import Path

import airflow
import pendulum
from airflow import DAG
from airflow.providers.common.sql.operators.sql import SQLExecuteQueryOperator
from airflow.timetables.interval import CronDataIntervalTimetable

if airflow.__version__.startswith("2."):
    from airflow.datasets import Dataset as Asset
    from airflow.decorators import task
    from airflow.operators.empty import EmptyOperator
    from airflow.operators.trigger_dagrun import TriggerDagRunOperator
    from airflow.sensors.external_task import ExternalTaskMarker, ExternalTaskSensor
    from airflow.exceptions import AirflowSkipException
else:
    from airflow.providers.standard.operators.empty import EmptyOperator
    from airflow.providers.standard.operators.trigger_dagrun import TriggerDagRunOperator
    from airflow.providers.standard.sensors.external_task import ExternalTaskMarker, ExternalTaskSensor
    from airflow.sdk import Asset, task
    from airflow.exceptions import AirflowSkipException

HOME = Path(os.environ["AIRFLOW_HOME"])
STAGE = json.loads((HOME / "stage.json").read_text())
ZONE = STAGE["zone"]
# The first of two minutes during which the scheduler is down.
GAP = pendulum.parse(STAGE["gap"]).in_timezone(ZONE)
REPORT = Asset("hive://warehouse/ads/report")


def note(context):
    dates = {
        name: context[key].isoformat() if context.get(key) else None
        for name, key in [("logical", "logical_date"), ("from", "data_interval_start"), ("to", "data_interval_end")]
    }
    with open(HOME / "journal.jsonl", "a") as journal:
        print(json.dumps({"task": f"{context['dag'].dag_id}.{context['task'].task_id}", **dates}), file=journal)


class Sql(SQLExecuteQueryOperator):
    """There is no Hive here, so the statement is only declared."""

    def execute(self, context):
        if self.task_id == "write" and (HOME / "outage").exists():
            raise RuntimeError("orders_db is down")
        # Rerunway keeps times to the second.
        time.sleep(1)
        note(context)


def sql(task_id, text, **more):
    return Sql(task_id=task_id, conn_id="warehouse", sql=text, **more)


@task
def work(part=None, **context):
    if part == "skip":
        raise AirflowSkipException()
    note(context)


def daily(dag_id, minutes_before_gap, **more):
    due = GAP.subtract(minutes=minutes_before_gap)
    timetable = CronDataIntervalTimetable(f"{due.minute} {due.hour} * * *", ZONE)
    return DAG(dag_id, schedule=timetable, start_date=due.subtract(days=1), catchup=False, **more)


with daily("load_orders", 20, description="Loads the day's orders"):
    write = sql("write", "INSERT OVERWRITE TABLE dwd.orders PARTITION (dt = '{{ ds }}') SELECT id FROM ods.orders WHERE dt = '{{ ds }}'")
    marker = ExternalTaskMarker(task_id="marker", external_dag_id="waiter", external_task_id="wait")
    work.override(task_id="prepare")() >> write >> EmptyOperator(task_id="done") >> marker

with daily("waiter", 20):
    wait = ExternalTaskSensor(
        task_id="wait", external_dag_id="load_orders", external_task_id="write",
        failed_states=["failed"], poke_interval=2,
    )
    wait >> work()

with daily("report", 10, params={"layer": "ads"}):
    build = sql(
        "build",
        "INSERT OVERWRITE TABLE {{ params.layer }}.report PARTITION (dt = '{{ ds }}') SELECT count(*) FROM dwd.orders WHERE dt = '{{ ds }}'",
        outlets=[REPORT],
    )
    build >> TriggerDagRunOperator(task_id="start_notify", trigger_dag_id="notify")

with DAG("publish", schedule=[REPORT], start_date=GAP.subtract(days=1), catchup=False):
    work()

with DAG("notify", schedule=None, start_date=GAP.subtract(days=1)):
    work()

for dag_id, catchup in [("skips_ahead", False), ("catches_up", True)]:
    # Due at the gap and a minute later.
    minutes = f"{GAP.minute - 1}-{GAP.minute + 1} {GAP.hour} * * *"
    with DAG(dag_id, schedule=CronDataIntervalTimetable(minutes, ZONE), start_date=GAP.subtract(minutes=1), catchup=catchup):
        work()

# Its schedule is written as most are, so each version gives it its own default timetable.
with DAG("订单_mapped", schedule=f"0 {GAP.hour - 1} * * *", default_args={"start_date": GAP.subtract(days=3)}, catchup=False):
    work.expand(part=["a", "skip"])

with DAG("every_seven_hours", schedule=timedelta(hours=7), start_date=GAP.subtract(days=3), catchup=False):
    sql("long", "INSERT INTO dwd.long SELECT " + "1, " * 2000 + "1")

with daily("paused", 30, is_paused_upon_creation=True):
    work()
