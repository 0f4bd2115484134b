// The data, and the parts that the views are built of. Users' text enters the page only as text nodes.

const data = JSON.parse(document.getElementById("data").textContent);
const topics = data.topics.map((topic, id) => ({ ...topic, id, members: [id] }));
const spellings = data.words.spellings;

function element(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const made = document.createElement(name);
  made.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) made.addEventListener(key.slice(2), value);
    else made.setAttribute(key, value);
  }
  made.append(...present(children));
  return made;
}

const present = (children) => children.flat(Infinity).filter(Boolean);
const fill = (parent, ...children) => parent.replaceChildren(...present(children));
const isolated = (text) => element("bdi", {}, text);
const hint = (...text) => element("p.hint", {}, text);
const card = (title, ...children) =>
  element("section.card", {}, element("h2", {}, title), children);
const columns = (...children) => element("div.columns", {}, children);
const stack = (...children) => element("div.stack", {}, children);

const decimal = (value, digits = 2) => (value == null ? "–" : value.toFixed(digits));
const whole = (value) => value.toLocaleString("en");
const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
const percent = (share) =>
  share == null ? "–" : `${(100 * share).toFixed(share > 0 && share < 0.01 ? 2 : 1)}%`;
const clipped = (text, most) =>
  [...text].length > most ? `${[...text].slice(0, most - 1).join("")}…` : text;
const largestFirst = (items, measure) =>
  items
    .map((item) => [measure(item), item])
    .sort((a, b) => b[0] - a[0])
    .map((pair) => pair[1]);

const topWords = (topic, count) => topic.top.slice(0, count);
const titleOf = (topic, count = 3) =>
  topic.name ?? (topWords(topic, count).join(", ") || "(no words)");
// A branch of the tree stands in for a topic in charts, with several members.
const isBranch = (topic) => topic.members.length > 1;
const numberOf = (topic) => (isBranch(topic) ? `${topic.members.length} topics:` : `${topic.id}`);
const labelOf = (topic, count) => `${numberOf(topic)}  ${titleOf(topic, count)}`;
const openTopic = (topic) => (location.hash = topicAddress(topic.id));

// Plotly doesn't read oklch, whose hues are evenly bright, so a canvas converts them.
function asRgb(colours) {
  const canvas = element("canvas", { width: colours.length, height: 1 }).getContext("2d", {
    willReadFrequently: true,
  });
  colours.forEach((colour, place) => {
    canvas.fillStyle = colour;
    canvas.fillRect(place, 0, 1, 1);
  });
  const pixels = canvas.getImageData(0, 0, colours.length, 1).data;
  return colours.map((_, place) => `rgb(${pixels.slice(4 * place, 4 * place + 3).join(", ")})`);
}

// Hues follow the way around the map, so that related topics have related colours.
const aroundTheMap = largestFirst(topics, (topic) => Math.atan2(topic.y, topic.x));
const hues = aroundTheMap.map((_, place) => 250 + (360 * place) / topics.length);
// Yellow turns muddy unless it is lighter than the rest.
const lift = (hue) => 0.06 * Math.cos(((hue - 95) * Math.PI) / 180);
const tint = (hue, place) =>
  place % 2 ? `${0.78 + lift(hue)} 0.115` : `${0.88 + lift(hue) / 2} 0.07`;
const lightColours = asRgb(hues.map((hue, place) => `oklch(${tint(hue, place)} ${hue})`));
const darkColours = asRgb(hues.map((hue) => `oklch(0.58 0.12 ${hue})`));
aroundTheMap.forEach((topic, place) =>
  Object.assign(topic, { colour: lightColours[place], darkColour: darkColours[place] }),
);

const faded = (rgb, opacity) => rgb.replace("rgb", "rgba").replace(")", `, ${opacity})`);
const badge = (topic) =>
  element("span.badge", { style: `background: ${topic.colour}` }, `${topic.id}`);
const flagsOf = (topic) => topic.flags.map((flag) => element("span.flag", {}, flag));

function topicLink(topic, count = 6) {
  const words = topWords(topic, topic.name ? 3 : count).join(", ") || "(no words)";
  const name = topic.name && [element("strong", {}, isolated(topic.name)), " "];
  const text = element("span", {}, name, isolated(words));
  const attributes = { href: topicAddress(topic.id), title: topWords(topic, 10).join(", ") };
  return element("a.topic", attributes, badge(topic), flagsOf(topic), text);
}

const wordLink = (word) =>
  element("a", { href: `#word/${encodeURIComponent(word)}`, title: word }, isolated(word));

// Each part is [its share of the full width, its colour]. Later parts lie on earlier ones.
function meter(...parts) {
  const bars = parts.map(([share, colour]) =>
    element("span", { style: `width: ${100 * share}%; background: ${colour}` }),
  );
  return element("span.meter", { "aria-hidden": "true" }, bars);
}

const measured = (text, ...parts) =>
  element("span.measured", {}, meter(...parts), element("span", {}, text));

function tiles(facts) {
  const tile = ({ label, value }) =>
    element("div", {}, element("dt", {}, label), element("dd", {}, value));
  return element("dl.tiles", {}, facts.map(tile));
}

const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

// A details element that is open or closed as it was left.
function folding(title, ...children) {
  const ontoggle = () => (state[title] = box.open);
  const state = viewState;
  const box = element("details", { ontoggle }, element("summary", {}, title), children);
  box.open = Boolean(state[title]);
  return box;
}

function glossary(...terms) {
  const entry = (term) =>
    element("div", {}, element("dt", {}, capitalised(term)), element("dd", {}, data.terms[term]));
  const known = [...new Set(present(terms))].filter((term) => term in data.terms);
  return folding("What these words mean", element("dl.terms", {}, known.map(entry)));
}

// Previous and next buttons that call `draw` with each page of the items.
function pager(items, size, draw, state = partState()) {
  let first = 0;
  const status = element("span", { "aria-live": "polite" });
  const buttons = [
    ["Previous", -size],
    ["Next", size],
  ].map(([text, step]) => {
    const canTurn = () => first + step >= 0 && first + step < items.length;
    const onclick = () => canTurn() && turnTo(first + step);
    return { canTurn, button: element("button", { type: "button", onclick }, text) };
  });
  function turnTo(place) {
    first = state.first = place;
    const last = Math.min(items.length, first + size);
    status.textContent = `${whole(first + 1)}–${whole(last)} of ${whole(items.length)}`;
    // A button that is really disabled would lose the keyboard's focus.
    for (const { button, canTurn } of buttons) button.setAttribute("aria-disabled", !canTurn());
    draw(items.slice(first, last));
  }
  turnTo(state.first < items.length ? state.first : 0);
  const controls = element(
    "div.pager",
    {},
    status,
    buttons.map(({ button }) => button),
  );
  return { controls: items.length > size && controls, turnTo };
}

// A column is {title, cell, key, rising, wide, left}. One with a key can be sorted by it.
function table(items, specs, sortedBy, rowsPerPage = 20) {
  const rows = [...items];
  const state = partState();
  const body = element("tbody");
  const cellTag = (tag, spec) => (spec.wide ? `${tag}.wide` : spec.left ? `${tag}.left` : tag);
  const cellOf = (item, spec) =>
    element(cellTag("td", spec), { "data-title": spec.title }, spec.cell(item));
  const rowOf = (item) =>
    element(
      "tr",
      {},
      specs.map((spec) => cellOf(item, spec)),
    );
  const heads = specs.map((spec, index) => {
    const onclick = () => {
      sort(index, state.column === index ? !state.rises : Boolean(spec.rising));
      pages.turnTo(0);
    };
    const title = spec.key
      ? element("button", { type: "button", onclick }, spec.title)
      : spec.title;
    return element(cellTag("th", spec), { scope: "col" }, title);
  });
  function sort(column, rises) {
    Object.assign(state, { column, rises });
    const { key } = specs[column];
    for (const head of heads) head.removeAttribute("aria-sort");
    heads[column].setAttribute("aria-sort", rises ? "ascending" : "descending");
    const order = (a, b) =>
      (key(a) == null) - (key(b) == null) || (rises ? 1 : -1) * (key(a) - key(b));
    rows.splice(0, rows.length, ...items.toSorted(order));
  }
  const column = state.column ?? sortedBy;
  if (column !== undefined) sort(column, state.rises ?? Boolean(specs[column].rising));
  const pages = pager(rows, rowsPerPage, (shown) => fill(body, shown.map(rowOf)), state);
  const grid = element("table", {}, element("thead", {}, element("tr", {}, heads)), body);
  return element(specs.length > 3 ? "div.table.long" : "div.table", {}, grid, pages.controls);
}

const topicColumn = (topicOf, words) => ({
  title: "Topic",
  cell: (item) => topicLink(topicOf(item), words),
  wide: true,
});
