"""pyLDAvis's page, with our topic ids."""

from pathlib import Path

from lda_spark.arrays.layout import Array
from lda_spark.errors import UserError
from lda_spark.model.model import Model
from lda_spark.report.exports import dense_phi
from lda_spark.report.page import offline_page
from lda_spark.report.topic_map import neighbours_of, place_topics

# pyLDAvis numbers topics from 0 when asked, but its script still takes 0 for "none", and shows a
# word's share of each topic on the circle before it.
_FROM_ZERO = {
    "topic: 0,": "topic: -1,",
    'topicInput.value = "0"': 'topicInput.value = "-1"',
    "vis_state.topic = 0;": "vis_state.topic = -1;",
    "vis_state.topic > 0": "vis_state.topic >= 0",
    "value_new > 0": "value_new >= 0",
    "Math.max(1, value_new)": "Math.max(0, value_new)",
    "Math.min(K, ": "Math.min(K - 1, ",
    ".Topic - 1]": ".Topic]",
}
_MAP_TITLE = "Intertopic Distance Map (via multidimensional scaling)"
_COPIES_OF_PHI = 12
_START = 'new LDAvis("#ldavis", JSON.parse(document.getElementById("data").textContent));'


def ldavis_page(model: Model) -> bytes:
    """It works offline, and the topics lie as on the report's map."""
    try:
        import pyLDAvis
    except ModuleNotFoundError:
        raise UserError(
            "--to pyldavis needs pyLDAvis. Install lda-spark with its `pyldavis` extra, and then "
            "run: pip install --no-deps 'pyldavis==3.4.*'"
        ) from None

    centres, _ = place_topics(neighbours_of(model), model.topics.shares)
    prepared = pyLDAvis.prepare(
        dense_phi(model, _COPIES_OF_PHI),
        # It uses the documents only to sum the topics' sizes, so one stands for them all.
        doc_topic_dists=[_smoothed_shares(model)],
        doc_lengths=[model.topics.totals.sum()],
        vocab=model.vocabulary.words,
        term_frequency=model.vocabulary.table["count"].to_numpy(),
        mds=lambda _: centres,
        plot_opts={"xlab": "", "ylab": ""},
        lambda_step=0.05,
        n_jobs=1,
        sort_topics=False,
        start_index=0,
    )
    d3, script, style = (
        Path(path).read_text("utf-8")
        for path in (
            pyLDAvis.urls.D3_LOCAL,
            pyLDAvis.urls.LDAVIS_LOCAL,
            pyLDAvis.urls.LDAVIS_CSS_LOCAL,
        )
    )
    for one_based, zero_based in _FROM_ZERO.items():
        script = script.replace(one_based, zero_based)
    script = script.replace(_MAP_TITLE, "Map of the topics")
    return offline_page('<div id="ldavis"></div>', style, prepared.to_json(), [d3, script, _START])


def _smoothed_shares(model: Model) -> Array:
    """pyLDAvis divides by each share, and an empty topic has none."""
    totals = model.topics.totals + 1e-6
    return totals / totals.sum()
