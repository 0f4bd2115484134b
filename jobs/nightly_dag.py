"""Each night: learn from the day that has ended, gate the new model, publish it, and score the day.

The Airflow Variable `lda_spark` holds the fields of `Pipeline` as JSON. See docs/scheduling.md.
"""

import json
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any
from urllib.parse import urlsplit

from airflow.providers.apache.spark.operators.spark_submit import SparkSubmitOperator
from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.providers.standard.operators.python import PythonOperator
from airflow.sdk import DAG, BaseHook, Variable
from airflow.sdk.exceptions import AirflowException, AirflowFailException, AirflowSkipException
from airflow.sdk.io import attach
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
    """The TOML file of the commands' flags, where the driver finds it."""

    properties_file: str = ""
    storage_connection: str | None = None
    day_column: str = "day"
    holdout: float = 0.05
    history_days: int = 365
    retrain_every_days: int = 28

    @property
    def pointer(self) -> str:
        return f"{self.models.rstrip('/')}/current.json"

    def locate(self, uri: str) -> tuple[Any, str]:
        """An fsspec file system, and the path on it."""
        parts = urlsplit(uri)
        if not parts.scheme:
            raise AirflowFailException(f"{uri} needs a scheme, such as s3a:// or file://.")
        if parts.scheme in ("abfs", "abfss"):
            # In container@account the account is the connection's.
            uri = uri.replace(parts.netloc, parts.netloc.partition("@")[0], 1)
        # ObjectStoragePath would take that container for the name of a connection.
        files = attach(parts.scheme, self.storage_connection).fs
        files.invalidate_cache()
        return files, uri

    def read(self, uri: str) -> dict[str, Any] | None:
        """A JSON file of lda-spark's, or None if it is missing."""
        folder, _, name = uri.rpartition("/")
        files, path = self.locate(folder)
        # The second holds the content while a store without atomic rename replaces it.
        for candidate in (name, f"_{name}.previous"):
            with suppress(FileNotFoundError):
                return dict(json.loads(files.cat_file(f"{path}/{candidate}")))
        return None

    def stopped_days(self) -> set[str]:
        """Those whose documents failed their latest gate, which a retrain mustn't learn either."""
        models = self.models.rstrip("/")
        files, path = self.locate(models)
        names = sorted(found.rpartition("/")[2] for found in files.glob(f"{path}/*.gate.json"))
        latest = {name.partition("_")[0]: name for name in names}
        return {
            day
            for day, name in latest.items()
            for check in (self.read(f"{models}/{name}") or {}).get("checks", ())
            if check["status"] == "failed" and check["name"] != "perplexity"
        }

    def published(self) -> dict[str, Any] | None:
        """The pointer's content, or None before the first training."""
        pointer = self.read(self.pointer)
        files, path = self.locate(self.documents)
        # A worker that can't see the store would otherwise start over every night.
        if pointer is None and not files.exists(path):
            raise AirflowFailException(f"This worker finds nothing at {self.documents}.")
        return pointer

    def commands(self, day: date, is_backfill: bool, attempt: str) -> dict[str, list[str]]:
        """The arguments of each step that this day needs."""
        folders, pointer = f"{self.documents.rstrip('/')}/{self.day_column}=", self.pointer
        documents = ["--input", f"{folders}{day}"]
        model = f"{self.models.rstrip('/')}/{day}_{attempt}"
        scores = ["--output", f"{self.scores.rstrip('/')}/{self.day_column}={day}", "--overwrite"]
        scores += ["--metrics-output", f"{model}.score.json"]
        steps = {"score": ["infer", "--model", pointer, *documents, *scores]}
        published = self.published()
        if is_backfill or (published and _has_reached(published["last_batch_id"], day)):
            return steps

        learning = ["--output", model, "--batch-id", str(day), "--holdout", str(self.holdout)]
        steps["publish"] = ["publish", "--model", model, "--to", pointer, "--require-gate"]
        if published:
            judging = ["--baseline", pointer, "--metrics-output", f"{model}.gate.json"]
            steps["gate"] = ["evaluate", "--model", model, *documents, *judging]
            if not self.retrain_every_days or day.toordinal() % self.retrain_every_days:
                return steps | {"update": ["update", "--model", pointer, *documents, *learning]}
            learning += ["--align-to", pointer]
        earlier = {str(day - timedelta(back)) for back in range(1, self.history_days)}
        # A glob passes over missing days, and leaves --where to the config.
        days = ",".join([*sorted(earlier - self.stopped_days()), str(day)])
        return steps | {"train": ["train", "--input", f"{folders}{{{days}}}", *learning]}

    def result_of(self, arguments: list[str]) -> dict[str, Any] | None:
        """What a command leaves when it has run to its end, or None if it hasn't."""

        def value(flag: str) -> str:
            return arguments[arguments.index(flag) + 1]

        if arguments[0] == "publish":
            pointer, name = self.read(self.pointer), value("--model").rpartition("/")[2]
            return pointer if pointer and pointer["model"].endswith(name) else None
        if arguments[0] in ("train", "update"):
            return self.read(f"{value('--output')}/manifest.json")
        return self.read(value("--metrics-output"))


def configured_pipeline() -> Pipeline:
    return Pipeline(**Variable.get("lda_spark", deserialize_json=True))


def _has_reached(batch_id: str | None, day: date) -> bool:
    try:
        return date.fromisoformat(batch_id or "") >= day
    except ValueError:
        return False


def plan_day(dag_run: Any, ti: Any) -> dict[str, Any]:
    """Fixed once for the run, so that a step's retry repeats the very same command."""
    # The operator would take a missing connection for YARN.
    BaseHook.get_connection(SPARK_CONNECTION)
    pipeline = configured_pipeline()
    day = (dag_run.logical_date or dag_run.run_after).date() - timedelta(1)
    # A cleared run gets a folder of its own, so no model is ever overwritten.
    attempt = f"{ti.start_date:%Y%m%dT%H%M%S}"
    commands = pipeline.commands(day, dag_run.run_type == "backfill", attempt)
    plan = {step: [*given, "--config", pipeline.config] for step, given in commands.items()}
    submission = {"application": pipeline.application, "properties_file": pipeline.properties_file}
    return {step: [] for step in STEPS} | plan | submission


class LdaSparkOperator(SparkSubmitOperator):  # type: ignore[misc]
    """Judges a step by the file that it leaves, since spark-submit may exit 0 whatever happened."""

    def execute(self, context: Any) -> None:
        if not self.application_args:
            raise AirflowSkipException("This day doesn't need the step.")
        try:
            super().execute(context)
        except AirflowException:
            self._result()
            raise
        if self._result() is None:
            raise AirflowException("The step left no result. See the log of Spark's driver.")

    def _result(self) -> dict[str, Any] | None:
        """A gate that has given its verdict isn't retried."""
        result = configured_pipeline().result_of(self.application_args)
        if result and result.get("passed") is False:
            raise AirflowFailException(" ".join(["The gate failed.", *result["failures"]]))
        return result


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
