"""The model to fit, the documents to fit it on, and how the run is carried out."""

from typing import Annotated, Literal

from pydantic import Field, TypeAdapter, ValidationError, field_validator

from lda_spark.settings.base import CommaList, Settings

MAX_TOPICS = 30_000
PRIOR_RANGE = (1e-6, 1e4)
USUAL_ALPHA = 0.1

PriorValue = Annotated[float, Field(ge=PRIOR_RANGE[0], le=PRIOR_RANGE[1])]
Seed = Annotated[int, Field(ge=0, lt=2**63)]
Alpha = Literal["auto", "1/K", "50/K"] | tuple[float, ...]
Beta = Literal["auto"] | float

_PRIOR_VALUES: TypeAdapter[tuple[float, ...]] = TypeAdapter(CommaList[PriorValue])
_TOPICS: TypeAdapter[int] = TypeAdapter(Annotated[int, Field(ge=1, le=MAX_TOPICS)])
_IN_RANGE = f"a number from {PRIOR_RANGE[0]:g} to {PRIOR_RANGE[1]:g}"


def parse_topics(value: object) -> object:
    try:
        return value if value == "auto" else _TOPICS.validate_python(value)
    except ValidationError:
        raise ValueError(f"give a whole number from 1 to {MAX_TOPICS}, or auto") from None


def parse_alpha(value: object) -> object:
    if value is None:
        return None
    if isinstance(value, str) and value.upper() in ("AUTO", "1/K", "50/K"):
        return value.upper().replace("AUTO", "auto")
    try:
        return _PRIOR_VALUES.validate_python(value.tolist() if hasattr(value, "tolist") else value)
    except ValidationError:
        raise ValueError(f"give {_IN_RANGE}, one for each topic, 1/K, 50/K or auto") from None


def parse_beta(value: object) -> object:
    try:
        return value if value == "auto" else TypeAdapter(PriorValue).validate_python(value)
    except ValidationError:
        raise ValueError(f"give {_IN_RANGE}, or auto") from None


class SamplerSettings(Settings):
    iterations: int | None = Field(default=None, ge=1, le=1_000_000)
    """Run this many sweeps over all the documents. By default the number suits the corpus, and a
    large one has most of its sweeps on a sample."""

    seed: Seed = 1
    """The same documents, settings and seed give the same model."""

    sampler: Literal["auto", "fast", "dense", "sparse", "exact"] = "auto"
    """exact is the serial sampler, on one core. fast is the distributed one, with its dense or
    sparse kernel according to the number of topics. auto is exact for a very small corpus."""


class ModelSettings(Settings):
    topics: Literal["auto"] | int = "auto"
    """The number of topics, K, or auto to find it."""

    alpha: Alpha | None = None
    """The prior on a document's topics: a number, one for each topic, 1/K, 50/K or auto
    (learned). By default auto, but 0.1 for up to 500 documents or up to 30 tokens a document."""

    beta: Beta = "auto"
    """The prior on a topic's words: a number or auto (learned)."""

    _topics = field_validator("topics", mode="before")(parse_topics)
    _alpha = field_validator("alpha", mode="before")(parse_alpha)
    _beta = field_validator("beta", mode="before")(parse_beta)

    def model_post_init(self, _: object) -> None:
        if isinstance(self.alpha, tuple) and len(self.alpha) not in (1, self.topics):
            if self.topics == "auto":
                raise ValueError("--alpha has a value for each topic, so give --topics too.")
            raise ValueError(
                f"--alpha has {len(self.alpha)} values. Give one, or one for each of the "
                f"{self.topics} topics."
            )


class SampleSettings(Settings):
    holdout: float = Field(default=0, ge=0, lt=1)
    """Keep this fraction of the documents out of training, and report their perplexity."""

    max_documents: int | None = Field(default=None, ge=1)
    """Train on a sample of at most this many documents. All of them are still scored."""


class RunSettings(Settings):
    """What changes a run's speed and safety, and never its result."""

    partitions: int | None = Field(default=None, ge=1, le=100_000)
    """Sample in this many Spark tasks per iteration. By default it suits the corpus and the
    cluster, and a small corpus is sampled on the driver's threads."""

    snapshot_seconds: float | None = Field(default=None, ge=0)
    """The time between snapshots. By default a minute, or longer where that keeps their cost
    under 4% of the run."""
