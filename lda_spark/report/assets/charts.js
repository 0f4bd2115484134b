// Plotly's charts in the page's style.

const INK = "#1c2533";
const MUTED = "#5b6675";
const RULE = "#e6e9ee";
const ACCENT = "#2457c5";
const FONT = getComputedStyle(document.body).fontFamily;

// Plotly reads tags and entities in its labels.
const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const plainLabel = (topic, count, most = 44) => plain(clipped(labelOf(topic, count), most));

const axis = (settings) => ({
  gridcolor: RULE,
  zeroline: false,
  automargin: true,
  fixedrange: true,
  ...settings,
});

// `figure(width)` gives {traces, layout, config}, and is called again whenever the width changes.
function chart(description, figure, events = {}) {
  const box = element("div.chart", { role: "img", "aria-label": description });
  let drawnWidth = 0;
  function draw() {
    const width = box.clientWidth;
    if (!box.isConnected) {
      observer.disconnect();
      if (drawnWidth) Plotly.purge(box);
    } else if (width && width !== drawnWidth) {
      const { traces, layout, config } = figure(width);
      const base = {
        width,
        font: { family: FONT, size: 12, color: MUTED },
        margin: { l: 4, r: 12, t: 8, b: 4 },
        hoverlabel: { bgcolor: "white", bordercolor: MUTED, align: "left", font: { family: FONT, color: INK } },
        hovermode: "closest",
        showlegend: false,
      };
      Plotly.react(box, traces, { ...base, ...layout }, { displayModeBar: false, displaylogo: false, ...config });
      if (!drawnWidth) for (const [name, handle] of Object.entries(events)) box.on(name, (event) => handle(event, box));
      drawnWidth = width;
    }
  }
  // Drawing changes the height, which must not happen while sizes are being observed.
  const observer = new ResizeObserver(() => requestAnimationFrame(draw));
  observer.observe(box);
  return box;
}

function lineChart(description, trace, layout) {
  const mode = trace.x.length < 16 ? "lines+markers" : "lines";
  const traces = [{ type: "scatter", mode, line: { color: ACCENT, width: 2 }, ...trace }];
  return chart(description, () => ({ traces, layout: { hovermode: "x", ...layout } }));
}

function topicMap() {
  const extent = (name) => [
    Math.min(...topics.map((topic) => topic[name] - topic.radius)) - 0.03,
    Math.max(...topics.map((topic) => topic[name] + topic.radius)) + 0.03,
  ];
  const [across, down] = [extent("x"), extent("y")];
  const span = ([low, high]) => high - low;
  const hidden = (range) => ({ visible: false, range: [...range] });

  // Markers are sized in pixels, so a zoom has to size and label them anew.
  function circles(pixelsPerUnit) {
    const sizes = topics.map((topic) => 2 * topic.radius * pixelsPerUnit);
    return { sizes, texts: topics.map((topic) => circleText(topic, sizes[topic.id])) };
  }
  function figure(width) {
    const height = Math.min(640, (width * span(down)) / span(across));
    const { sizes, texts } = circles(height / span(down));
    const trace = {
      type: "scatter",
      mode: "markers+text",
      x: topics.map((topic) => topic.x),
      y: topics.map((topic) => topic.y),
      marker: { size: sizes, color: topics.map((topic) => topic.colour), opacity: 1, line: { width: 0 } },
      text: texts,
      textfont: { color: INK, size: 11 },
      hoverinfo: "text",
      hovertext: topics.map((topic) => `<b>${plainLabel(topic, 6, 70)}</b><br>${percent(topic.share)} of all tokens`),
    };
    const canZoom = topics.length > 40;
    const layout = {
      height,
      margin: { l: 0, r: 0, t: 0, b: 0 },
      dragmode: canZoom && "zoom",
      xaxis: hidden(across),
      yaxis: { ...hidden(down), scaleanchor: "x" },
    };
    const modeBarButtons = [["zoom2d", "pan2d", "zoomIn2d", "zoomOut2d", "resetScale2d"]];
    return { traces: [trace], layout, config: { displayModeBar: canZoom, modeBarButtons, doubleClick: "reset", showTips: false } };
  }
  return chart("A map of the topics. The table holds the same topics.", figure, {
    plotly_click: (event) => openTopic(topics[event.points[0].pointIndex]),
    plotly_relayout: (_, box) => {
      const { sizes, texts } = circles(box.layout.height / span(box.layout.yaxis.range));
      Plotly.restyle(box, { "marker.size": [sizes], text: [texts] });
    },
  });
}

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `11px ${FONT}`;

// The id, and as many of the leading words as fit the circle.
function circleText(topic, diameter) {
  const words = topic.name ? topic.name.split(/\s+/) : topWords(topic, 3);
  for (let count = Math.min(3, words.length); count >= 0; count--) {
    const lines = [`${topic.id}`, ...words.slice(0, count)];
    const fits = (line, place) =>
      Math.hypot(ruler.measureText(line).width, 14 * Math.abs(2 * place - count) + 8) < diameter + 2;
    if (lines.every(fits)) return [`<b>${topic.id}</b>`, ...lines.slice(1).map(plain)].join("<br>");
  }
  return "";
}
