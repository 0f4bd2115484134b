// One topic: its words, its documents and its neighbours.

// Both carry over from one topic to the next.
let sliderStep = 0;
let lastTopic = largestFirst(topics, (topic) => topic.share)[0];

function topicView(id) {
  const topic = (lastTopic = topics[parseInt(id, 10)] ?? lastTopic);
  const change = data.changes?.rows.find((row) => row.topic === topic.id);
  const heading = element("h1", {}, badge(topic), isolated(titleOf(topic, 5)), flagsOf(topic));
  const trendCards = (isOrdered) =>
    data.trends
      .filter((trend) => Boolean(trend.positions) === isOrdered)
      .map((trend) => topicTrendCard(trend, topic));
  const related = topic.related.length > 0 && relatedCard(topic);
  const changed = change && changeCard(change);
  const isRightFull = topic.documents.filter(({ excerpt }) => excerpt).length > 3;
  return [
    element("div.heading", {}, heading, topicSwitch(topic)),
    tiles(topic.facts),
    columns(
      stack(wordsCard(topic), related, isRightFull && trendCards(false)),
      stack(changed, trendCards(true), documentsCard(topic), !isRightFull && trendCards(false)),
    ),
  ];
}

function topicSwitch(topic) {
  const step = (text, by) => {
    const onclick = () => openTopic(topics.at((topic.id + by) % topics.length));
    return element("button", { type: "button", id: text.toLowerCase(), onclick }, text);
  };
  const onchange = (event) => openTopic(topics[event.target.selectedIndex]);
  const options = topics.map((other) => element("option", {}, clipped(labelOf(other), 60)));
  const select = element("select", { id: "topic", "aria-label": "Topic", onchange }, options);
  select.selectedIndex = topic.id;
  return element("div.pager", {}, select, step("Previous", -1), step("Next", 1));
}

function wordsCard(topic) {
  const list = element("ol.words");
  const lastStep = topic.rankings.length - 1;
  const oninput = () => {
    sliderStep = Number(slider.value);
    draw();
  };
  const slider = element("input", {
    type: "range",
    min: 0,
    max: lastStep,
    value: sliderStep,
    oninput,
    "aria-label": "From frequent to distinctive words",
  });
  function draw() {
    const totalOf = (place) => Math.max(topic.counts[place], data.words.totals[topic.words[place]]);
    const ranking = topic.rankings[sliderStep];
    // Among many topics a word's total dwarfs its count in any one.
    const widest = Math.min(
      Math.max(...ranking.map(totalOf)),
      2.5 * Math.max(...ranking.map((place) => topic.counts[place])),
    );
    const row = (place) => {
      const bars = meter(
        [Math.min(1, totalOf(place) / widest), RULE],
        [topic.counts[place] / widest, topic.darkColour],
      );
      const count = element(
        "span.count",
        {},
        element("b", {}, whole(topic.counts[place])),
        ` of ${whole(totalOf(place))}`,
      );
      return element("li", {}, wordLink(spellings[topic.words[place]]), bars, count);
    };
    fill(list, ranking.map(row));
    slider.setAttribute("aria-valuetext", `${(100 * sliderStep) / lastStep}% distinctive`);
  }
  draw();
  return card(
    "Top words",
    hint("Each word's count in this topic, and in grey its count in all topics."),
    element(
      "div.slider",
      {},
      element("span", {}, "Frequent"),
      slider,
      element("span", {}, "Distinctive"),
    ),
    list,
  );
}

function relatedCard(topic) {
  const specs = [
    topicColumn(([id]) => topics[id]),
    {
      title: "Similarity",
      cell: ([id, similarity]) =>
        measured(decimal(similarity), [similarity, topics[id].darkColour]),
    },
  ];
  return card("Related topics", table(topic.related, specs));
}

function documentsCard(topic) {
  const marked = (piece, place) =>
    place % 2 ? element("mark", { style: `border-color: ${topic.darkColour}` }, piece) : piece;
  const item = ({ id, weight, excerpt }) =>
    element(
      "li",
      {},
      element(
        "div.source",
        {},
        element("code", {}, isolated(id ?? "(no id)")),
        `${percent(weight)} this topic`,
      ),
      excerpt && element("blockquote", { dir: "auto" }, excerpt.map(marked)),
      !excerpt && data.hasExcerpts && hint("Not found in the input."),
    );
  if (!topic.documents.length)
    return card("Most typical documents", hint("The model lists none for this topic."));
  return card(
    "Most typical documents",
    !data.hasExcerpts && hint("By id. For excerpts, write the report with --input."),
    element("ol.documents", {}, topic.documents.map(item)),
  );
}
