// The run at a glance.

function overviewView() {
  const overTime = data.trends.find((trend) => trend.positions);
  return [
    tiles(data.facts),
    hint(
      "A topic is a group of words that tend to occur together, and each document is a mix of a few. A token is one use of a word.",
    ),
    glossary(
      data.facts.map((fact) => fact.term),
      "share",
      "coherence",
      data.curves.length > 0 && "perplexity",
      topics.flatMap((topic) => topic.flags),
    ),
    data.warnings.length > 0 &&
      element(
        "section.warnings",
        {},
        element("h2", {}, "Warnings"),
        element("ul", {}, data.warnings.map(listItem)),
      ),
    overTime && bandCard(overTime),
    columns(mapCard(), card("All topics", hint("Share: ", data.terms.share), topicsTable())),
    data.curves.length > 0 && convergenceCard(),
    runCard(),
  ];
}

const listItem = (text) =>
  element(
    "li",
    {},
    text.split("`").map((piece, place) => (place % 2 ? element("code", {}, piece) : piece)),
  );

function topicsTable() {
  const largest = Math.max(...topics.map((topic) => topic.share));
  const specs = [
    { ...topicColumn((topic) => topic), key: (topic) => topic.id, rising: true },
    {
      title: "Share",
      cell: (topic) => measured(percent(topic.share), [topic.share / largest, topic.darkColour]),
      key: (topic) => topic.share,
    },
    {
      title: "Coherence",
      cell: (topic) => decimal(topic.coherence),
      key: (topic) => topic.coherence,
    },
  ];
  return table(topics, specs, 1, 20);
}

function convergenceCard() {
  const spare =
    data.spareUntil &&
    hint(
      "In the shaded iterations the run had spare topics, which it then merged. More topics fit better, so perplexity may rise at the merge.",
    );
  const stages =
    data.hasStages &&
    hint("The run began on a sample of the documents. The curves jump where the sample grew.");
  return card("Convergence", spare, stages, element("div.curves", {}, data.curves.map(curve)));
}

function curve({ title, meaning, x, y, format }) {
  const shade = {
    x0: 0,
    x1: data.spareUntil,
    y0: 0,
    y1: 1,
    yref: "paper",
    fillcolor: RULE,
    opacity: 0.55,
    layer: "below",
    line: { width: 0 },
  };
  const layout = {
    height: 190,
    xaxis: axis({ showgrid: false, title: { text: "Iteration", standoff: 6, font: { size: 12 } } }),
    yaxis: axis({ tickformat: format }),
    shapes: data.spareUntil ? [shade] : [],
  };
  const plot = lineChart(`${title} by iteration`, { x, y, hoverinfo: "x+y" }, layout);
  return element(
    "figure",
    {},
    element("figcaption", {}, element("h3", {}, title), hint(meaning)),
    plot,
  );
}

function runCard() {
  const entry = ([name, value]) =>
    element("div", {}, element("dt", {}, name), element("dd", {}, isolated(value)));
  const section = ([title, entries]) => [
    element("h3", {}, title),
    element("dl.entries", {}, entries.map(entry)),
  ];
  return card(
    "The run",
    data.notes.length > 0 && element("ul.notes", {}, data.notes.map(listItem)),
    folding("Counts, times and settings", Object.entries(data.run).map(section)),
  );
}
