"""Finding the typical documents in the input."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import functions as F

from lda_spark.corpus.documents import CONTENT, Documents
from lda_spark.engines.spark.frames import frame_of
from lda_spark.engines.spark.sources import explain_read_errors
from lda_spark.model.model import Model
from lda_spark.report.excerpts import SEARCHED_CHARACTERS, TypicalDocument, typical_documents
from lda_spark.scoring.doc_topics import score_documents
from lda_spark.settings.output import DocTopicsSettings

_WEIGHT_TOLERANCE = 1e-6


def typical_texts(documents: Documents, model: Model) -> dict[TypicalDocument, str]:
    """The start of each typical document that is there.

    Ids may repeat, or belong to another corpus, so a document must also get the recorded weight.
    """
    typical = typical_documents(model)
    # As text, since the input may have been saved again with other types.
    frame, ids = documents.frame, F.col("id").cast("string")
    if not typical:
        return {}
    wanted = frame_of(_listing(model), frame.sparkSession).withColumn("id", ids)
    text = F.concat_ws(" ", CONTENT).substr(1, SEARCHED_CHARACTERS).alias("text")
    named = frame.select(ids.alias("id"), text, CONTENT).alias("named")
    has_id = F.expr("named.id <=> wanted.id")
    candidates = named.join(F.broadcast(wanted.alias("wanted")), has_id, "inner")
    kept = ("pos", "topic", "weight", "text")
    selected = replace(documents, frame=candidates.select("named.id", *kept, CONTENT), kept=kept)

    scored = score_documents(selected, model, DocTopicsSettings())
    same = scored.where(f"abs(weights[topic] - weight) < {_WEIGHT_TOLERANCE}")
    with explain_read_errors():
        found = same.groupBy("pos").agg(F.min("text")).collect()
    return {typical[place]: text for place, text in found}


def _listing(model: Model) -> pa.Table:
    """In the order of `typical_documents`, with the ids in their own type."""
    topics = model.tables["topics"]
    ids = pc.list_flatten(topics["typical_documents"])
    return pa.table(
        {
            "pos": np.arange(len(ids)),
            "topic": topics["topic"].take(pc.list_parent_indices(topics["typical_documents"])),
            "id": ids,
            "weight": pc.list_flatten(topics["typical_weights"]),
        }
    )
