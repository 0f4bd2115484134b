// Plotly's charts in the page's style.

const INK = "#1c2533";
const MUTED = "#5b6675";
const RULE = "#e6e9ee";
const ACCENT = "#2457c5";
const FONT = getComputedStyle(document.body).fontFamily;
const LABEL_FONT = { color: INK, size: 11 };
const LINE_HEIGHT = 14;

const ruler = element("canvas").getContext("2d");
ruler.font = `${LABEL_FONT.size}px ${FONT}`;
const widthOf = (lines) => Math.max(...lines.map((line) => ruler.measureText(line).width));

// Plotly reads tags and entities in its labels.
const plain = (text) =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const plainLabel = (topic, count, most = 44) => plain(clipped(labelOf(topic, count), most));

const axis = (settings) => ({
  gridcolor: RULE,
  zeroline: false,
  automargin: true,
  fixedrange: true,
  ticks: "",
  ticklabelstandoff: 5,
  ...settings,
});

const undrawn = [];
// Charts get their height only now, which a view needs before it can scroll to where it was.
const drawCharts = () => undrawn.splice(0).forEach((draw) => draw());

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
        hoverlabel: {
          bgcolor: "white",
          bordercolor: MUTED,
          align: "left",
          font: { family: FONT, color: INK },
        },
        hovermode: "closest",
        // Any other mode takes a swipe for itself, and the page can't be scrolled by touch.
        dragmode: false,
        showlegend: false,
      };
      Plotly.react(
        box,
        traces,
        { ...base, ...layout },
        { displayModeBar: false, displaylogo: false, ...config },
      );
      if (!drawnWidth)
        for (const [name, handle] of Object.entries(events))
          box.on(name, (event) => handle(event, box));
      drawnWidth = width;
    }
  }
  // Drawing changes the height, which must not happen while sizes are being observed.
  const observer = new ResizeObserver(() => requestAnimationFrame(draw));
  observer.observe(box);
  undrawn.push(draw);
  return box;
}

function lineChart(description, trace, layout, behind = []) {
  const mode = trace.x.length < 16 ? "lines+markers" : "lines";
  const line = { type: "scatter", mode, line: { color: ACCENT, width: 2 }, ...trace };
  const traces = [...behind, line];
  return chart(description, () => ({ traces, layout: { hovermode: "x", ...layout } }));
}
