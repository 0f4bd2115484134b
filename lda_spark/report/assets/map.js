// The map of the topics.

const IS_CROWDED = topics.length > 40;
const HAS_MOUSE = matchMedia("(pointer: fine)").matches;

function mapCard() {
  const zooming =
    IS_CROWDED && (HAS_MOUSE ? " Drag a box to zoom in." : " Its buttons zoom and pan.");
  const explained = hint(
    "Area is share, and similar topics lie close. Click one to open it.",
    zooming,
  );
  return card("Map of the topics", explained, topicMap());
}

function topicMap() {
  const extent = (name) => [
    Math.min(...topics.map((topic) => topic[name] - topic.radius)) - 0.08,
    Math.max(...topics.map((topic) => topic[name] + topic.radius)) + 0.08,
  ];
  const [across, down] = [extent("x"), extent("y")];
  const span = ([low, high]) => high - low;
  const state = partState();
  const hidden = (range) => ({ visible: false, range: [...range] });

  const showAll = (box) =>
    Plotly.relayout(box, {
      "xaxis.range": [...across],
      "yaxis.range": [...down],
      dragmode: IS_CROWDED && HAS_MOUSE && "zoom",
    });

  function figure(width) {
    const height = Math.min(640, (width * span(down)) / span(across));
    const { sizes, texts } = circles(height / span(state.down ?? down));
    const trace = {
      type: "scatter",
      mode: "markers+text",
      x: topics.map((topic) => topic.x),
      y: topics.map((topic) => topic.y),
      marker: {
        size: sizes,
        color: topics.map((topic) => topic.colour),
        opacity: 1,
        line: { width: 0 },
      },
      text: texts,
      textfont: LABEL_FONT,
      hoverinfo: "text",
      hovertext: topics.map(
        (topic) => `<b>${plainLabel(topic, 6, 70)}</b><br>${percent(topic.share)} of all tokens`,
      ),
    };
    const layout = {
      height,
      margin: { l: 0, r: 0, t: 0, b: 0 },
      dragmode: IS_CROWDED && HAS_MOUSE && "zoom",
      xaxis: hidden(state.across ?? across),
      yaxis: { ...hidden(state.down ?? down), scaleanchor: "x" },
    };
    // Plotly's own reset would go back to the zoom that the view was reopened with.
    const reset = { name: "Show all", icon: Plotly.Icons.home, click: showAll };
    const modeBarButtons = [["zoom2d", "pan2d", "zoomIn2d", "zoomOut2d", reset]];
    const config = {
      displayModeBar: IS_CROWDED,
      modeBarButtons,
      doubleClick: false,
      showTips: false,
    };
    return { traces: [trace], layout, config };
  }
  return chart("A map of the topics. The table holds the same topics.", figure, {
    plotly_click: (event) => openTopic(topics[event.points[0].pointIndex]),
    plotly_doubleclick: (_, box) => showAll(box),
    // Markers are sized in pixels, so a zoom has to size and label them anew.
    plotly_relayout: (_, box) => {
      [state.across, state.down] = [[...box.layout.xaxis.range], [...box.layout.yaxis.range]];
      const { sizes, texts } = circles(box.layout.height / span(box.layout.yaxis.range));
      Plotly.restyle(box, { "marker.size": [sizes], text: [texts] });
    },
  });
}

// A circle with no room for a word still gets its first one, if no larger topic's label is near.
function circles(pixelsPerUnit) {
  const sizes = topics.map((topic) => 2 * topic.radius * pixelsPerUnit);
  const texts = topics.map(() => "");
  const labels = [];
  for (const topic of largestFirst(topics, (topic) => topic.share)) {
    const words = topic.name ? topic.name.split(/\s+/) : topWords(topic, 3);
    const inside = linesInside(topic, words, sizes[topic.id]);
    const lines = inside ?? [IS_CROWDED && words.length ? clipped(words[0], 16) : `${topic.id}`];
    const own = {
      x: topic.x * pixelsPerUnit,
      y: topic.y * pixelsPerUnit,
      width: widthOf(lines),
      height: LINE_HEIGHT * lines.length,
    };
    const isNear = (other) =>
      Math.abs(other.x - own.x) < (other.width + own.width) / 2 + 12 &&
      Math.abs(other.y - own.y) < (other.height + own.height) / 2 + 12;
    if (!inside && IS_CROWDED && labels.some(isNear)) continue;
    labels.push(own);
    texts[topic.id] = lines
      .map((line, place) => (inside && !place ? `<b>${line}</b>` : plain(line)))
      .join("<br>");
  }
  return { sizes, texts };
}

// The id and as many words as fit the circle, if one does.
function linesInside(topic, words, diameter) {
  const fits = (line, place, lines) =>
    Math.hypot(widthOf([line]), LINE_HEIGHT * Math.abs(2 * place + 1 - lines.length) + 8) <
    diameter + 2;
  const choices = diameter > 2 * LINE_HEIGHT ? [3, 2, 1] : [];
  return choices
    .map((count) => [`${topic.id}`, ...words.slice(0, count)])
    .find((lines) => lines.every(fits));
}
