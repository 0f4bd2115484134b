"""Each night: learn from the day that has ended, gate the new model, publish it, and score the day.

The Airflow Variable `lda_spark` holds the fields of `Pipeline` as JSON. See docs/scheduling.md.
"""

import json
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from airflow.providers.apache.spark.operators.spark_submit import SparkSubmitOperator
from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.providers.standard.operators.python import PythonOperator
from airflow.sdk import DAG, BaseHook, ObjectStoragePath, Variable
from airflow.sdk.exceptions import AirflowException, AirflowFailException, AirflowSkipException
from airflow.timetables.trigger import CronTriggerTimetable

SPARK_CONNECTION = "spark_default"
STEPS = ("train", "update", "gate", "publish", "score")


@dataclass(frozen=True)
class Pipeline:
    documents: str
    """A URI with a folder for each day, such as day=2026-01-31."""

    models: str
    """A URI for the models, their gates' scores and the pointer, current.json."""

    scores: str
    """A URI for the doc_topics table, with a folder for each day."""

    application: str
    """jobs/topic_model.py, where spark-submit finds it."""

    config: str
    """The TOML file of the commands' flags, where the driver finds it. It must set `topics`."""

    properties_file: str = ""
    storage_connection: str | None = None
    day_column: str = "day"
    holdout: float = 0.05
    history_days: int = 365
    retrain_every_days: int = 28

    @property
    def pointer(self) -> str:
        return f"{self.models.rstrip('/')}/current.json"

    def published(self) -> dict[str, Any] | None:
        """The pointer's content, or None before the first training."""
        for uri in (self.models, self.documents):
            if "://" not in uri:
                raise AirflowFailException(f"{uri} needs a scheme, such as s3a:// or file://.")
        models = ObjectStoragePath(self.models, conn_id=self.storage_connection)
        # The second holds the pointer while a store without atomic rename replaces it.
        for name in ("current.json", "_current.json.previous"):
            with suppress(FileNotFoundError):
                return dict(json.loads((models / name).read_bytes()))
        # A worker that can't see the store would otherwise start over every night.
        if not ObjectStoragePath(self.documents, conn_id=self.storage_connection).exists():
            raise AirflowFailException(f"This worker finds nothing at {self.documents}.")
        return None

    def commands(self, day: date, is_backfill: bool, attempt: str) -> dict[str, list[str]]:
        """The arguments of each step that this day needs."""
        folders, pointer = f"{self.documents.rstrip('/')}/{self.day_column}=", self.pointer
        documents = ["--input", f"{folders}{day}"]
        scores = ["--output", f"{self.scores.rstrip('/')}/{self.day_column}={day}", "--overwrite"]
        steps = {"score": ["infer", "--model", pointer, *documents, *scores]}
        published = self.published()
        if is_backfill or (published and _has_reached(published["last_batch_id"], day)):
            return steps

        model = f"{self.models.rstrip('/')}/{day}_{attempt}"
        learning = ["--output", model, "--batch-id", str(day), "--holdout", str(self.holdout)]
        # A glob passes over missing days, and leaves --where to the config.
        days = ",".join(str(day - timedelta(back)) for back in range(self.history_days))
        train = ["train", "--input", f"{folders}{{{days}}}", *learning]
        steps["publish"] = ["publish", "--model", model, "--to", pointer]
        if published is None:
            return steps | {"train": train}
        judging = ["--baseline", pointer, "--metrics-output", f"{model}.gate.json"]
        steps["gate"] = ["evaluate", "--model", model, *documents, *judging]
        if self.retrain_every_days and day.toordinal() % self.retrain_every_days == 0:
            return steps | {"train": [*train, "--align-to", pointer]}
        return steps | {"update": ["update", "--model", pointer, *documents, *learning]}


def _has_reached(batch_id: str | None, day: date) -> bool:
    try:
        return date.fromisoformat(batch_id or "") >= day
    except ValueError:
        return False


def plan_day(dag_run: Any, ti: Any) -> dict[str, Any]:
    """Fixed once for the run, so that a step's retry repeats the very same command."""
    # The operator would take a missing connection for YARN.
    BaseHook.get_connection(SPARK_CONNECTION)
    pipeline = Pipeline(**Variable.get("lda_spark", deserialize_json=True))
    day = (dag_run.logical_date or dag_run.run_after).date() - timedelta(1)
    # A cleared run gets a folder of its own, so no model is ever overwritten.
    attempt = f"{ti.start_date:%Y%m%dT%H%M%S}"
    commands = pipeline.commands(day, dag_run.run_type == "backfill", attempt)
    plan = {step: [*given, "--config", pipeline.config] for step, given in commands.items()}
    submission = {"application": pipeline.application, "properties_file": pipeline.properties_file}
    return {step: [] for step in STEPS} | plan | submission


class LdaSparkOperator(SparkSubmitOperator):  # type: ignore[misc]
    """Skips a step without arguments, and doesn't retry a gate that has given its verdict."""

    def execute(self, context: Any) -> None:
        if not self.application_args:
            raise AirflowSkipException("This day doesn't need the step.")
        try:
            super().execute(context)
        except AirflowException as error:
            # Only client mode passes the exit status on. Elsewhere the retries fail alike.
            if "Error code is: 3." in str(error):
                raise AirflowFailException(f"The gate failed. {error}") from None
            raise


with DAG(
    "lda_spark_nightly",
    doc_md=__doc__,
    schedule=CronTriggerTimetable("0 2 * * *", timezone="UTC"),
    catchup=False,
    max_active_runs=1,
    default_args={"retries": 2},
) as dag:
    plan = PythonOperator(task_id="plan", python_callable=plan_day, multiple_outputs=True)
    train, update, gate, publish, score = (
        LdaSparkOperator(
            task_id=step,
            name=f"lda-spark {step}",
            conn_id=SPARK_CONNECTION,
            application=plan.output["application"],
            application_args=plan.output[step],
            properties_file=plan.output["properties_file"],
            # The commands resume by themselves, and YARN's cluster mode refuses the default.
            durable=False,
            # Whatever became of the new model, the day is scored with the published one.
            trigger_rule="all_done" if step == "score" else "none_failed",
        )
        for step in STEPS
    )
    # A run takes its state from its last tasks, and a failed gate must fail it.
    done = EmptyOperator(task_id="done", trigger_rule="none_failed")
    plan >> [train, update] >> gate >> publish >> score >> done
    publish >> done
