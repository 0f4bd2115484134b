"""Which settings each function takes. `_RESULT` are those that shape its output."""

from lda_spark.settings.base import Settings
from lda_spark.settings.evaluation import EvaluationSettings, SelectionSettings
from lda_spark.settings.generation import GenerateSettings
from lda_spark.settings.output import DocTopicsSettings, ModelFolderSettings, OutputSettings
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

Groups = tuple[type[Settings], ...]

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
TRAIN: Groups = (OutputSettings, *TRAIN_RESULT, RunSettings)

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
UPDATE: Groups = (OutputSettings, *UPDATE_RESULT, RunSettings)

INFER_RESULT: Groups = (ColumnSettings, DocTopicsSettings)
INFER: Groups = (OutputSettings, *INFER_RESULT)

GENERATE_RESULT: Groups = (GenerateSettings, ModelFolderSettings)
GENERATE: Groups = (OutputSettings, *GENERATE_RESULT)

EVALUATE: Groups = (ColumnSettings, EvaluationSettings)

SELECT_RESULT: Groups = (SelectionSettings, SamplerSettings, ColumnSettings, TextSettings)
SELECT: Groups = (OutputSettings, *SELECT_RESULT, RunSettings)

REPORT: Groups = (FileSettings, ReportSettings, ExcerptColumnSettings)
EXPORT: Groups = (ExportSettings, FileSettings)
