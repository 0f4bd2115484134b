"""MLlib's parameters, a few of our own, and what they mean for the sampler."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pyspark.ml.clustering import _LDAParams
from pyspark.ml.param import Param, Params, TypeConverters

from lda_spark.errors import UserError
from lda_spark.settings.training import USUAL_ALPHA, ModelSettings, RunSettings, SamplerSettings
from lda_spark.training.lengths import LONGEST

_WITHOUT_EFFECT = (
    "optimizer",
    "learningOffset",
    "learningDecay",
    "subsamplingRate",
    "checkpointInterval",
    "keepLastCheckpoint",
)
_PARAMETER_OF_FLAG = {"topics": "k", "alpha": "docConcentration", "beta": "topicConcentration"}


def setter[Stage: Params](name: str) -> Callable[[Stage, Any], Stage]:
    """The method `setName`. None brings the default back."""

    def set_value(self: Stage, value: Any) -> Stage:
        if value is None:
            self.clear(self.getParam(name))
            return self
        return self._set(**{name: value})

    set_value.__doc__ = f"Set `{name}`."
    return set_value


def declared(name: str, doc: str, converter: Callable[[Any], Any]) -> Param[Any]:
    return Param(Params._dummy(), name, doc, converter)


class LDAParams(_LDAParams):
    """Shared by the estimator and its model."""

    iterations = declared(
        "iterations", "Run exactly so many sweeps, whatever maxIter is.", TypeConverters.toInt
    )
    partitions = declared("partitions", "Sample in so many Spark tasks.", TypeConverters.toInt)
    heldOutCol = declared(
        "heldOutCol",
        "If set, transform adds this column of held-out scores, for PerplexityEvaluator.",
        TypeConverters.toString,
    )

    def __init__(self) -> None:
        super().__init__()
        self._setDefault(seed=SamplerSettings().seed, heldOutCol="")

    setFeaturesCol = setter("featuresCol")
    setSeed = setter("seed")
    setTopicDistributionCol = setter("topicDistributionCol")
    setHeldOutCol = setter("heldOutCol")

    def getIterations(self) -> int | None:
        return self.given("iterations")  # type: ignore[no-any-return]

    def getPartitions(self) -> int | None:
        return self.given("partitions")  # type: ignore[no-any-return]

    def getHeldOutCol(self) -> str:
        return str(self.getOrDefault(self.heldOutCol))

    def given(self, name: str) -> Any:
        """The value that the caller set, or None."""
        return self.getOrDefault(name) if self.isSet(name) else None


@dataclass(frozen=True)
class Translation:
    model: ModelSettings
    sampler: SamplerSettings
    run: RunSettings
    remarks: list[str]
    """Sentences on the parameters that don't mean here what they say."""


def translate(params: LDAParams) -> Translation:
    remarks = []
    if (optimizer := params.getOptimizer()).lower() not in ("online", "em"):
        raise UserError(f"optimizer must be 'online' or 'em', as in MLlib, and is {optimizer!r}.")
    if ignored := [name for name in _WITHOUT_EFFECT if params.isSet(name)]:
        remarks.append(f"These have no effect on Gibbs sampling: {', '.join(ignored)}.")
    settings = {
        "topics": params.getK(),
        "seed": params.getSeed() % 2**63,
        "partitions": params.getPartitions(),
        "iterations": _sweeps(params, remarks),
        "alpha": _prior(params, "docConcentration", remarks),
        "beta": next(iter(_prior(params, "topicConcentration", remarks) or []), None),
    }
    if params.isSet("optimizeDocConcentration") and not params.getOptimizeDocConcentration():
        settings["alpha"] = settings["alpha"] or [USUAL_ALPHA]
    settings = {name: value for name, value in settings.items() if value is not None}
    try:
        groups = (group.pick(settings) for group in (ModelSettings, SamplerSettings, RunSettings))
        return Translation(*groups, remarks)  # type: ignore[call-arg, arg-type]
    except UserError as error:
        named = re.sub(
            r"--(\w+)", lambda flag: _PARAMETER_OF_FLAG.get(flag[1], flag[1]), str(error)
        )
        raise UserError(named) from None


def _sweeps(params: LDAParams, remarks: list[str]) -> int | None:
    if (exactly := params.getIterations()) is not None:
        return exactly
    if (wanted := params.getMaxIter()) >= LONGEST:
        return wanted
    if params.isSet("maxIter"):
        remarks.append(
            f"maxIter={wanted} may be too few sweeps, so their number suits the corpus. "
            "Set iterations for an exact number."
        )
    return None


def _prior(params: LDAParams, name: str, remarks: list[str]) -> list[float] | None:
    """EM finds the posterior's mode, so a prior written for it is one higher than anyone else's."""
    given = params.given(name)
    values = [given] if isinstance(given, float) else given
    if values and params.getOptimizer().lower() == "em" and min(values) > 1:
        remarks.append(f"{name} was written for EM, so it is taken less 1.")
        return [round(value - 1, 12) for value in values]
    return values
