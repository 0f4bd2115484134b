// Topic shares over time, or by group.

const MOST_BANDS = 24;
const HEATMAP_ROWS = 30;
const HEAT = [
  [0, "#f7f9fc"],
  [0.25, "#c5d8f2"],
  [0.6, "#5f8fdc"],
  [1, "#16367f"],
];

const sum = (values) => values.reduce((total, value) => total + value, 0);
const peakOf = (values) => values.indexOf(Math.max(...values));
const sharesOf = (trend, topic) =>
  trend.labels.map((_, step) => sum(topic.members.map((member) => trend.shares[member][step])));
const intervalOf = (trend, topic, step) =>
  `${percent(trend.lower[topic.id][step])} to ${percent(trend.upper[topic.id][step])}`;
const heldPeak = (trend, topic) => (isBranch(topic) ? null : trend.peaks[topic.id]);
const DIRECTIONS = { 1: "rises", 0: "–", [-1]: "falls" };

const stepAxis = (trend) =>
  axis({
    showgrid: false,
    type: typeof trend.positions[0] === "number" ? "linear" : "date",
    ...(trend.positions.length < 8 && { tickvals: trend.positions, ticktext: trend.labels }),
  });
const shareAxis = (settings) => axis({ tickformat: ".2~%", rangemode: "tozero", ...settings });

function stepTexts(trend, topic) {
  const title = `<b>${plainLabel(topic)}</b>`;
  return sharesOf(trend, topic).map((share, step) => {
    const interval = isBranch(topic) ? "" : ` (${intervalOf(trend, topic, step)})`;
    return `${title}<br>${plain(trend.labels[step])}: ${percent(share)}${interval}<br>${counted(trend.documents[step], "document")} in all`;
  });
}

function trendHint(trend) {
  const where = trend.positions ? `per ${trend.step}` : "in each group";
  const documents = `${whole(sum(trend.documents))} ${trend.covers}`;
  const leftOut = trend.left_out
    ? ` Left out for want of a value: ${counted(trend.left_out, "document")}.`
    : "";
  const partial = trend.is_partial ? " Only each document's top topics are counted." : "";
  return `Share of the tokens ${where}, over ${documents}.${leftOut}${partial}`;
}

const unitHint = (trend) =>
  trend.cluster
    ? [" Documents with the same ", isolated(trend.cluster), " count as one piece of evidence."]
    : " Each document counts as a separate piece of evidence.";

function verdict(trend, topic) {
  const average = `Its share in these documents is ${percent(trend.overall[topic.id])}. `;
  const [peak, direction] = [heldPeak(trend, topic), trend.directions[topic.id]];
  const findings = [
    peak !== null && ["It peaks at ", isolated(trend.labels[peak]), ". "],
    peak === null &&
      trend.differs[topic.id] &&
      "It varies by more than chance, with no sure peak. ",
    direction !== 0 && `On the whole it ${DIRECTIONS[direction]}.`,
  ];
  return element(
    "p.verdict",
    {},
    average,
    findings.some(Boolean) ? findings : "The differences could be chance.",
  );
}

// Early topics first, or for groups, the first group's topics first.
function inOrderOfPeak(trend, chosen) {
  return largestFirst(chosen, (topic) => {
    const shares = sharesOf(trend, topic);
    if (!trend.positions) return Math.max(...shares) / 2 - peakOf(shares);
    return (
      -sum(shares.map((share, step) => step * share ** 2)) /
      (sum(shares.map((share) => share ** 2)) || 1)
    );
  });
}

// How far a topic's share strays from its mean, with each step weighed by its documents.
function variationOf(trend, topic) {
  const weighed = (values) => sum(values.map((value, step) => value * trend.documents[step]));
  const shares = sharesOf(trend, topic);
  const mean = weighed(shares) / sum(trend.documents);
  return weighed(shares.map((share) => (share - mean) ** 2));
}

function bandChart(trend, series, open) {
  const shown = inOrderOfPeak(
    trend,
    largestFirst(series, (topic) => topic.share).slice(0, MOST_BANDS),
  );
  const peakText = (peak) => (peak === null ? "" : `<br>Peak: ${plain(trend.labels[peak])}`);
  const traces = shown.map((topic) => ({
    type: "scatter",
    x: trend.positions,
    y: sharesOf(trend, topic),
    stackgroup: "all",
    mode: "lines",
    fillcolor: topic.colour,
    line: { color: "white", width: 0.8 },
    hoveron: "fills",
    hoverinfo: "text",
    text: `<b>${plainLabel(topic, 6, 70)}</b>${peakText(heldPeak(trend, topic))}`,
  }));
  const top = Math.max(
    ...trend.positions.map((_, step) => sum(traces.map((trace) => trace.y[step]))),
  );
  const height = 460;
  const figure = (width) => ({
    traces,
    layout: {
      height,
      xaxis: stepAxis(trend),
      yaxis: shareAxis({ range: [0, top], showgrid: false }),
      annotations: bandLabels(trend, shown, width - 60, (height - 35) / top),
    },
  });
  const plotly_click = (event) => open(shown[event.points[0].curveNumber]);
  return chart(`Topic shares by ${trend.column}, stacked`, figure, { plotly_click });
}

// Each band's label goes where the band has most room for it, if it has enough.
function bandLabels(trend, shown, width, pixelsPerShare) {
  const numbers = trend.positions.map((x) =>
    typeof x === "number" ? x : Date.parse(`${x.replace(" ", "T")}Z`),
  );
  const pixels = numbers.map(
    (x) => (width * (x - numbers[0])) / (numbers.at(-1) - numbers[0] || 1),
  );
  const valueAt = (values, x) => {
    const next = Math.max(
      1,
      pixels.findIndex((pixel) => pixel >= x),
    );
    const along = (x - pixels[next - 1]) / (pixels[next] - pixels[next - 1]);
    return values[next - 1] * (1 - along) + values[next] * along;
  };
  function roomiest(lines, floor, ceiling) {
    const half = widthOf(lines) / 2;
    let best = { room: 0 };
    for (let x = half + 6; x < width - half - 6; x += 3) {
      const under = [x - half, x + half, ...pixels.filter((pixel) => Math.abs(pixel - x) < half)];
      const low = Math.max(...under.map((at) => valueAt(floor, at)));
      const high = Math.min(...under.map((at) => valueAt(ceiling, at)));
      const room = (high - low) * pixelsPerShare - LINE_HEIGHT * (lines.length - 1);
      if (room > best.room) best = { room, x: x / width, y: (low + high) / 2, lines };
    }
    return best;
  }
  let ceiling = pixels.map(() => 0);
  return shown.flatMap((topic) => {
    const floor = ceiling;
    ceiling = sharesOf(trend, topic).map((share, step) => floor[step] + share);
    const oneLine = (count) => [clipped(labelOf(topic, count), 36)];
    const stacked = (count) =>
      topic.name ? oneLine(count) : [labelOf(topic, 1), ...topWords(topic, count).slice(1)];
    const choices = [
      oneLine(3),
      stacked(3),
      oneLine(2),
      stacked(2),
      oneLine(1),
      [isBranch(topic) ? (topic.top[0] ?? "") : `${topic.id}`],
    ];
    const spot = choices
      .map((lines) => roomiest(lines, floor, ceiling))
      .find(({ room }) => room > 10);
    if (!spot) return [];
    const text = spot.lines.map(plain).join("<br>");
    return [
      {
        text,
        x: spot.x,
        y: spot.y,
        xref: "paper",
        xanchor: "center",
        showarrow: false,
        font: LABEL_FONT,
      },
    ];
  });
}

function heatmap(trend, chosen, open) {
  const shown = inOrderOfPeak(trend, chosen);
  const places = (items) => items.map((_, place) => place);
  const groupAxis = axis({
    showgrid: false,
    side: "top",
    tickvals: places(trend.labels),
    ticktext: trend.labels.map((label) => plain(clipped(label, 24))),
  });
  const trace = {
    type: "heatmap",
    x: trend.positions ?? places(trend.labels),
    z: shown.map((topic) => sharesOf(trend, topic)),
    zmin: 0,
    colorscale: HEAT,
    colorbar: {
      thickness: 10,
      outlinewidth: 0,
      tickformat: ".2~%",
      lenmode: "pixels",
      len: Math.min(200, 24 * shown.length + 30),
    },
    xgap: trend.positions ? 0 : 2,
    ygap: 2,
    hoverinfo: "text",
    hovertext: shown.map((topic) => stepTexts(trend, topic)),
  };
  const figure = (width) => {
    const ticktext = shown.map((topic) => plainLabel(topic, 3, innerWidth < 700 ? 16 : 40));
    const room = (width - widthOf(ticktext) - 90) / trend.labels.length;
    const labelWidth = 1.1 * widthOf(trend.labels.map((label) => clipped(label, 24)));
    const tickangle = labelWidth + 8 < room ? 0 : -90;
    const layout = {
      height: 24 * shown.length + 50 + (!trend.positions && tickangle ? labelWidth : 0),
      xaxis: trend.positions ? stepAxis(trend) : { ...groupAxis, tickangle },
      yaxis: axis({
        showgrid: false,
        autorange: "reversed",
        tickvals: places(shown),
        ticktext,
        tickfont: { color: INK },
      }),
    };
    return { traces: [trace], layout };
  };
  const plotly_click = (event) => open(shown[event.points[0].y]);
  const description = `Each topic's share by ${trend.column}. The table holds the peaks.`;
  const box = chart(description, figure, { plotly_click });
  // Each group needs room for its label. On a narrow screen the chart scrolls sideways.
  if (!trend.positions) box.style.minWidth = `${210 + 16 * trend.labels.length}px`;
  const isCut = parseInt(box.style.minWidth) > innerWidth - 50;
  return [
    isCut && hint("Scroll the chart sideways for more groups."),
    element("div.sideways", { tabindex: 0 }, box),
  ];
}

// `series` are topics or branches of the tree, and `open` is what a click on one does.
function bandCard(trend, series = topics, open = openTopic) {
  const which = series.length > MOST_BANDS ? ` The ${MOST_BANDS} largest are shown.` : "";
  return card(
    ["Topics by ", isolated(trend.column)],
    hint(trendHint(trend), which),
    bandChart(trend, series, open),
  );
}

function heatmapCard(trend, series = topics, open = openTopic, state = partState()) {
  const box = element("div");
  const varying = largestFirst(series, (topic) => variationOf(trend, topic));
  const draw = (shown) => fill(box, heatmap(trend, shown, open));
  const pages = pager(varying, HEATMAP_ROWS, draw, state);
  const order = pages.controls && " Those that vary most come first.";
  return card(
    ["Each topic by ", isolated(trend.column)],
    hint(trendHint(trend), order),
    box,
    pages.controls,
  );
}

function peaksCard(trend) {
  const peak = (topic) => heldPeak(trend, topic);
  const direction = (topic) => trend.directions[topic.id];
  const atPeak = (cell) => (topic) => (peak(topic) === null ? "–" : cell(topic, peak(topic)));
  const highest = (topic) => trend.shares[topic.id][peak(topic)];
  const held = topics.filter((topic) => peak(topic) !== null || direction(topic));
  const specs = present([
    { ...topicColumn((topic) => topic, 10), key: (topic) => topic.id, rising: true },
    {
      title: "Peak",
      cell: atPeak((_, step) => isolated(trend.labels[step])),
      key: peak,
      rising: true,
    },
    { title: "Share there", cell: (topic) => percent(highest(topic)), key: highest },
    { title: "95% interval", cell: atPeak((topic, step) => intervalOf(trend, topic, step)) },
    { title: "Documents there", cell: atPeak((_, step) => whole(trend.documents[step])) },
    held.some(direction) && {
      title: "Direction",
      cell: (topic) => DIRECTIONS[direction(topic)],
      key: direction,
    },
  ]);
  const others = topics.length - held.length;
  const finding = held.length
    ? `Only peaks and directions that are unlikely to be chance are named.${others ? ` ${counted(others, "topic")} had neither.` : ""}`
    : "No topic has a peak that couldn't be chance.";
  return card(
    "Where each topic peaks",
    hint(finding, unitHint(trend)),
    held.length > 0 &&
      table(
        largestFirst(held, (topic) => highest(topic) ?? 0),
        specs,
        1,
      ),
  );
}

function trendsView(place) {
  const trend = data.trends[Number(place)] ?? data.trends[0];
  nameAddress(`#trends/${data.trends.indexOf(trend)}`);
  const link = (other, index) =>
    element(
      "a",
      { href: `#trends/${index}`, "aria-current": other === trend },
      isolated(other.column),
    );
  return [
    data.trends.length > 1 && element("div.chips", {}, data.trends.map(link)),
    trend.positions && bandCard(trend),
    heatmapCard(trend),
    peaksCard(trend),
    glossary("share", "token", "peak", "interval", "direction"),
  ];
}

function topicTrendCard(trend, topic) {
  const shares = trend.shares[topic.id];
  const title = ["Share by ", isolated(trend.column)];
  if (trend.positions) {
    const trace = {
      x: trend.positions,
      y: shares,
      line: { color: topic.darkColour, width: 2 },
      hoverinfo: "text",
      hovertext: stepTexts(trend, topic),
    };
    const layout = { height: 210, xaxis: stepAxis(trend), yaxis: shareAxis() };
    const edge = { x: trend.positions, mode: "lines", line: { width: 0 }, hoverinfo: "skip" };
    const fillcolor = faded(topic.colour, 0.6);
    const band = [
      { ...edge, y: trend.lower[topic.id] },
      { ...edge, y: trend.upper[topic.id], fill: "tonexty", fillcolor },
    ];
    return card(
      title,
      hint(trendHint(trend), " The band is the 95% interval.", unitHint(trend)),
      lineChart(`The topic's share by ${trend.column}`, trace, layout, band),
      verdict(trend, topic),
    );
  }
  const steps = largestFirst([...shares.keys()], (step) => shares[step]);
  const specs = [
    { title: "Group", cell: (step) => isolated(trend.labels[step]), wide: true },
    { title: "Documents", cell: (step) => whole(trend.documents[step]) },
    {
      title: "Share",
      cell: (step) =>
        measured(percent(shares[step]), [shares[step] / shares[steps[0]], topic.darkColour]),
    },
    { title: "95% interval", cell: (step) => intervalOf(trend, topic, step) },
  ];
  return card(
    title,
    hint(trendHint(trend), unitHint(trend)),
    table(steps, specs, undefined, 6),
    verdict(trend, topic),
  );
}
