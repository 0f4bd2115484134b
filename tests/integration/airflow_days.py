"""Runs the nightly DAG in Airflow's own environment: a request on each line in, states out."""

import json
import os
import sys
from datetime import UTC, date, datetime, timedelta

from airflow.models import DagRun
from airflow.sdk.io import attach
from airflow.utils.db import initdb
from fsspec.implementations.local import LocalFileSystem
from sqlalchemy import event


class Azure(LocalFileSystem):
    """Like adlfs it takes abfss://CONTAINER/path. A container is a folder here."""

    @classmethod
    def _strip_protocol(cls, path):
        return super()._strip_protocol(str(path).removeprefix("abfss://"))


def main(answers):
    initdb()
    sys.path.insert(0, os.environ["AIRFLOW__CORE__DAGS_FOLDER"])
    from nightly_dag import Pipeline, dag

    attach("abfss", "azure", fs=Azure())
    request = {}

    @event.listens_for(DagRun, "before_insert")
    def set_run_type(mapper, connection, run):
        """`dag.test` makes only manual runs."""
        run.run_type = request["run_type"]

    for line in sys.stdin:
        request = json.loads(line)
        if request["run_type"] is None:
            day = date.fromisoformat(request["day"])
            commands = Pipeline(**request["pipeline"]).commands(day, False, "attempt")
            print(json.dumps(commands), file=answers, flush=True)
            continue
        os.environ["AIRFLOW_VAR_LDA_SPARK"] = json.dumps(request["pipeline"])
        morning_after = datetime.fromisoformat(request["day"]) + timedelta(days=1, hours=2)
        run = dag.test(logical_date=morning_after.replace(tzinfo=UTC))
        states = {task.task_id: task.state for task in run.get_task_instances()}
        print(json.dumps({"run": run.state, **states}), file=answers, flush=True)


if __name__ == "__main__":
    with open(int(sys.argv[1]), "w") as pipe:
        main(pipe)
