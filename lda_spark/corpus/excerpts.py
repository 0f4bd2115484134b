"""Finding the typical documents in the input."""

import json
from dataclasses import replace

from pyspark.sql import functions as F

from lda_spark.corpus.documents import CONTENT, Documents
from lda_spark.corpus.scoring import score_documents
from lda_spark.corpus.sources import explain_read_errors
from lda_spark.model.model import Model
from lda_spark.report.excerpts import SEARCHED_CHARACTERS, TypicalDocument, typical_documents
from lda_spark.settings.output import DocTopicsSettings

_WEIGHT_TOLERANCE = 1e-6


def typical_texts(documents: Documents, model: Model) -> dict[TypicalDocument, str]:
    """The start of each typical document that is there.

    Ids may repeat, or belong to another corpus, so a document must also get the recorded weight.
    """
    typical = typical_documents(model)
    frame = documents.frame
    listed = F.lit(json.dumps([vars(document) for document in typical]))
    rows = F.from_json(listed, "array<struct<topic: int, id: string, weight: double>>")
    wanted = frame.sparkSession.range(1).select(F.posexplode(rows)).select("pos", "col.*")

    ids = F.lower(F.hex("id")) if dict(frame.dtypes)["id"] == "binary" else F.col("id")
    text = F.concat_ws(" ", CONTENT).substr(1, SEARCHED_CHARACTERS).alias("text")
    named = frame.select(ids.cast("string").alias("id"), text, CONTENT).alias("named")
    has_id = F.expr("named.id <=> wanted.id")
    candidates = named.join(F.broadcast(wanted.alias("wanted")), has_id, "inner")
    kept = ("pos", "topic", "weight", "text")
    selected = replace(documents, frame=candidates.select("named.id", *kept, CONTENT), kept=kept)

    scored = score_documents(selected, model, DocTopicsSettings())
    same = scored.where(f"abs(weights[topic] - weight) < {_WEIGHT_TOLERANCE}")
    with explain_read_errors():
        found = same.groupBy("pos").agg(F.min("text")).collect()
    return {typical[place]: text for place, text in found}
