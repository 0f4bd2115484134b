"""The doc_topics table that a question is put to: a saved one, or the input's."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from lda_spark.errors import UserError
from lda_spark.protocols.engine import Rows
from lda_spark.runs.job import Job
from lda_spark.settings.analysis import ScoresSettings
from lda_spark.settings.output import DocTopicsSettings
from lda_spark.settings.source import ColumnSettings
from lda_spark.store.finished import MODEL, Finished, find_finished, manifest_name
from lda_spark.store.locations import Location
lazy from lda_spark.model.model import Model
lazy from lda_spark.scoring.doc_topics import score_documents

_DOC_TOPICS = "doc_topics"
"""Both the table of a model, and the kind of output that `infer` writes."""

NO_SCORES = (
    "The model has no saved doc_topics. Give the documents with --input, or an output of `infer` "
    "with --scores."
)


def saved_scores(job: Job, model_id: str, folder: Finished | None) -> Rows | None:
    """Those that --scores names, or else the model's own, if it has any."""
    paths = ScoresSettings.pick(job.settings).scores
    if not paths:
        files = folder.table_files(_DOC_TOPICS) if folder else []
        return job.engines.read_table(files) if files else None
    outputs = {each.location.uri: each for path in paths for each in _outputs(job.input_file(path))}
    first, files = next(iter(outputs.values())), []
    for output in outputs.values():
        if output.manifest["model_id"] != model_id:
            raise UserError(
                f"--scores: {output.location} was scored by model {output.manifest['model_id']}, "
                f"and --model is {model_id}. Name that model, or run `infer` with this one."
            )
        if _columns_of(output) != _columns_of(first):
            raise UserError(
                f"--scores: {first.location} and {output.location} differ in --keep-columns or "
                "--top-topics. Score them alike."
            )
        output.check_files()
        files += output.table_files(_DOC_TOPICS if output.manifest["kind"] == MODEL else "")
    if not files:
        raise UserError(f"--scores: {first.location} has no doc_topics. Compute them with `infer`.")
    return job.engines.read_table(files)


@contextmanager
def fresh_scores(job: Job, model: Model, keep: Sequence[str] = ()) -> Iterator[Rows]:
    """Of the input, computed once."""
    job.use_columns_of(model)
    columns = ColumnSettings.pick(job.settings).replace(keep_columns=keep)
    try:
        documents = job.documents(columns)
    except UserError as error:
        flags = "--by or --cluster" if job.settings.get("cluster") else "--by"
        raise UserError(str(error).replace("--keep-columns", flags)) from None
    scored = score_documents(documents, model, DocTopicsSettings())
    with scored.batches().cached() as batches:
        yield scored.with_batches(batches, scored.schema)


def _outputs(location: Location) -> list[Finished]:
    model = location.parent if location.name == _DOC_TOPICS else location
    if found := find_finished(location, _DOC_TOPICS) or find_finished(model, MODEL):
        return [found]
    paths = sorted(location.files()) if location.is_folder() else []
    manifests = [location / path for path in paths if path.endswith(manifest_name(_DOC_TOPICS))]
    outputs = list(filter(None, (find_finished(file.parent, _DOC_TOPICS) for file in manifests)))
    if not outputs:
        problem = "holds no finished output of `infer`" if location.exists() else "doesn't exist"
        raise UserError(f"--scores: {location} {problem}.")
    return outputs


def _columns_of(output: Finished) -> tuple[set[str], bool]:
    settings = output.manifest["settings"]
    return set(settings.get("keep_columns", ())), bool(settings.get("top_topics"))
