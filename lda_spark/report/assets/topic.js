// One topic: its words, its documents and its neighbours.

function topicView(id, options) {
  const largest = largestFirst(topics, (topic) => topic.share)[0];
  const topic = id === "" ? largest : /^\d+$/.test(id) && topics[Number(id)];
  if (!topic)
    return card(
      ["There is no topic ", isolated(id)],
      hint(`This model's topics are 0 to ${topics.length - 1}.`),
      topicsTable(),
    );
  sliderStep = within(0, SLIDER_STEPS, SLIDER_STEPS * Number(options.get("distinctive")));
  nameAddress(topicAddress(topic.id));
  const changes = data.changes?.rows.filter((row) => row.topic === topic.id) ?? [];
  const heading = element("h1", {}, badge(topic), isolated(titleOf(topic, 5)), flagsOf(topic));
  const trendCards = (isOrdered) =>
    data.trends
      .filter((trend) => Boolean(trend.positions) === isOrdered)
      .map((trend) => topicTrendCard(trend, topic));
  const related = topic.related.length > 0 && relatedCard(topic);
  const changed = changes.map(changeCard);
  const isRightFull = topic.documents.filter(({ excerpt }) => excerpt).length > 3;
  return [
    element("div.heading", {}, heading, topicSwitch(topic)),
    topic.flags.map((flag) => hint(`${capitalised(flag)}: ${data.terms[flag] ?? ""}`)),
    tiles(topic.facts),
    glossary(
      "topic",
      topic.facts.map((fact) => fact.term),
      related && "similarity",
      data.trends.length > 0 && ["interval", "peak"],
      changes.map((change) => [change.status, "gained", "lost"]),
    ),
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

// At the slider's step. The forms of one word, such as law and laws, count together.
function rankedWords(topic) {
  const groupOf = (place) => topic.forms.find((group) => group.includes(place)) ?? [place];
  const totalOf = (place) => Math.max(topic.counts[place], data.words.totals[topic.words[place]]);
  const words = [...new Set(topic.rankings[sliderStep].map(groupOf))].map((places) => ({
    forms: places.map((place) => spellings[topic.words[place]]),
    count: sum(places.map((place) => topic.counts[place])),
    total: sum(places.map(totalOf)),
  }));
  const relevance = ({ count, total }) => count / total ** (sliderStep / SLIDER_STEPS);
  return topic.forms.length ? largestFirst(words, relevance) : words;
}

function wordsCard(topic) {
  const list = element("ol.words");
  const oninput = () => {
    sliderStep = Number(slider.value);
    nameAddress(topicAddress(topic.id));
    for (const link of document.querySelectorAll("a.topic"))
      link.setAttribute("href", topicAddress(link.hash.match(/\d+/)[0]));
    draw();
  };
  const slider = element("input", {
    type: "range",
    min: 0,
    max: SLIDER_STEPS,
    value: sliderStep,
    oninput,
    "aria-label": "From frequent to distinctive words",
  });
  function draw() {
    const ranking = rankedWords(topic);
    // Among many topics a word's total dwarfs its count in any one.
    const widest = Math.min(
      Math.max(...ranking.map(({ total }) => total)),
      2.5 * Math.max(...ranking.map(({ count }) => count)),
    );
    const row = ({ forms, count, total }) =>
      element(
        "li",
        {},
        element(
          "span.forms",
          {},
          forms.map((form, place) => [place > 0 && ", ", wordLink(form)]),
        ),
        meter([Math.min(1, total / widest), RULE], [count / widest, topic.darkColour]),
        element("span.count", {}, element("b", {}, whole(count)), ` of ${whole(total)}`),
      );
    fill(list, ranking.map(row));
    slider.setAttribute("aria-valuetext", `${(100 * sliderStep) / SLIDER_STEPS}% distinctive`);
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
    place % 2
      ? element("mark", { style: `background: ${faded(topic.colour, 0.45)}` }, piece)
      : piece;
  const item = ({ id, weight, excerpt }) =>
    element(
      "li",
      {},
      element(
        "div.source",
        {},
        element("code", {}, isolated(id ?? "(no id)")),
        weight != null && `${percent(weight)} this topic`,
      ),
      excerpt && element("blockquote", { dir: "auto" }, excerpt.map(marked)),
      !excerpt && data.hasExcerpts && hint("Not found in the input."),
    );
  if (!topic.documents.length)
    return card("Most typical documents", hint("The model lists none for this topic."));
  return card(
    "Most typical documents",
    data.hasExcerpts
      ? hint("The marked words are those that the model gives to this topic, in that text.")
      : hint("By id. For excerpts, write the report with --input."),
    element("ol.documents", {}, topic.documents.map(item)),
  );
}
