"""Which settings each function takes. `_RESULT` are those that shape its output."""

from collections.abc import Mapping
from typing import Any

from lda_spark.credentials import without_credentials
from lda_spark.settings.analysis import (
    ClusterSettings,
    DocumentsSettings,
    EffectsSettings,
    ScoresSettings,
)
from lda_spark.settings.base import Settings
from lda_spark.settings.commands import EngineSettings
from lda_spark.settings.editing import EditSettings
from lda_spark.settings.evaluation import EvaluationSettings, GateSettings, SelectionSettings
from lda_spark.settings.generation import GenerateSettings
from lda_spark.settings.output import (
    DocTopicsSettings,
    MetricsSettings,
    ModelFolderSettings,
    OutputSettings,
)
from lda_spark.settings.report import (
    ExcerptColumnSettings,
    ExportSettings,
    FileSettings,
    ReportSettings,
)
from lda_spark.settings.source import ColumnSettings
from lda_spark.settings.text import TextSettings
from lda_spark.settings.training import ModelSettings, RunSettings, SamplerSettings, SampleSettings
from lda_spark.settings.updating import (
    AlignSettings,
    BatchSettings,
    InheritedSettings,
    SeedWordsSettings,
    UpdateSettings,
)

type Groups = tuple[type[Settings], ...]

TRAIN_RESULT: Groups = (
    ModelSettings,
    SeedWordsSettings,
    AlignSettings,
    BatchSettings,
    SamplerSettings,
    ColumnSettings,
    TextSettings,
    SampleSettings,
    ModelFolderSettings,
    DocTopicsSettings,
)
TRAIN: Groups = (OutputSettings, *TRAIN_RESULT, MetricsSettings, RunSettings, EngineSettings)

UPDATE_RESULT: Groups = (
    BatchSettings,
    UpdateSettings,
    SeedWordsSettings,
    InheritedSettings,
    ColumnSettings,
    SampleSettings,
    ModelFolderSettings,
    DocTopicsSettings,
)
UPDATE: Groups = (OutputSettings, *UPDATE_RESULT, MetricsSettings, RunSettings, EngineSettings)

EDIT_RESULT: Groups = (EditSettings, ColumnSettings, ModelFolderSettings, DocTopicsSettings)
EDIT: Groups = (OutputSettings, *EDIT_RESULT, RunSettings, EngineSettings)
EDIT_INHERITS: Groups = (TextSettings, InheritedSettings, SampleSettings, *EDIT_RESULT[1:])

INFER_RESULT: Groups = (ColumnSettings, DocTopicsSettings)
INFER: Groups = (OutputSettings, *INFER_RESULT, MetricsSettings, EngineSettings)

GENERATE_RESULT: Groups = (GenerateSettings, ModelFolderSettings)
GENERATE: Groups = (OutputSettings, *GENERATE_RESULT, EngineSettings)

EVALUATE: Groups = (
    ColumnSettings,
    EvaluationSettings,
    GateSettings,
    MetricsSettings,
    EngineSettings,
)

SELECT_RESULT: Groups = (SelectionSettings, SamplerSettings, ColumnSettings, TextSettings)
SELECT: Groups = (OutputSettings, *SELECT_RESULT, MetricsSettings, RunSettings, EngineSettings)

_SCORED: Groups = (ScoresSettings, ExcerptColumnSettings, EngineSettings)
DOCUMENTS: Groups = (DocumentsSettings, *_SCORED)
EFFECTS: Groups = (EffectsSettings, ClusterSettings, *_SCORED)
EXPLAIN: Groups = (EngineSettings,)
REPORT: Groups = (FileSettings, ReportSettings, ClusterSettings, *_SCORED)
EXPORT: Groups = (ExportSettings, FileSettings, EngineSettings)


def request_of(groups: Groups, values: Mapping[str, Any]) -> dict[str, Any]:
    """The settings as a manifest shows them."""
    chosen = (group.pick(values).model_dump() for group in groups)
    return {name: _public(value) for group in chosen for name, value in group.items()}


def _public(value: object) -> object:
    if isinstance(value, tuple | list):
        return list(map(_public, value))
    return without_credentials(value) if isinstance(value, str) else value
