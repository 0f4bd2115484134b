// The data, and the parts that the views are built of. Users' text enters the page only as text nodes.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const topics = data.topics.map((topic, id) => ({ ...topic, id }));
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

const topWords = (topic, count) => topic.words.slice(0, count).map((word) => spellings[word]);
const titleOf = (topic, count = 3) =>
  topic.name ?? (topWords(topic, count).join(", ") || "(no words)");
const labelOf = (topic, count) => `${topic.id}  ${titleOf(topic, count)}`;
const openTopic = (topic) => (location.hash = `#topic/${topic.id}`);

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

const badge = (topic) =>
  element("span.badge", { style: `background: ${topic.colour}` }, `${topic.id}`);
const flagsOf = (topic) => topic.flags.map((flag) => element("span.flag", {}, flag));

function topicLink(topic, count = 6) {
  const words = topWords(topic, topic.name ? 3 : count).join(", ") || "(no words)";
  const name = topic.name && [element("strong", {}, isolated(topic.name)), " "];
  const text = element("span", {}, name, isolated(words));
  const attributes = { href: `#topic/${topic.id}`, title: topWords(topic, 10).join(", ") };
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
  const tile = ({ label, value, meaning }) =>
    element("div", { title: meaning ?? "" }, element("dt", {}, label), element("dd", {}, value));
  return element("dl.tiles", {}, facts.map(tile));
}

// Previous and next buttons that call `draw` with each page of the items.
function pager(items, size, draw) {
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
    first = place;
    const last = Math.min(items.length, first + size);
    status.textContent = `${whole(first + 1)}–${whole(last)} of ${whole(items.length)}`;
    // A button that is really disabled would lose the keyboard's focus.
    for (const { button, canTurn } of buttons) button.setAttribute("aria-disabled", !canTurn());
    draw(items.slice(first, last));
  }
  turnTo(0);
  const controls = element(
    "div.pager",
    {},
    status,
    buttons.map(({ button }) => button),
  );
  return { controls: items.length > size && controls, turnTo };
}

// A column is {title, meaning, cell, key, rising, wide, left}. One with a key can be sorted by it.
function table(items, specs, sortedBy, rowsPerPage = 20) {
  const rows = [...items];
  const body = element("tbody");
  const cellTag = (tag, spec) => (spec.wide ? `${tag}.wide` : spec.left ? `${tag}.left` : tag);
  const rowOf = (item) =>
    element(
      "tr",
      {},
      specs.map((spec) => element(cellTag("td", spec), {}, spec.cell(item))),
    );
  const pages = pager(rows, rowsPerPage, (shown) => fill(body, shown.map(rowOf)));
  const heads = specs.map((spec, index) => {
    const title = spec.key
      ? element("button", { type: "button", onclick: () => sort(index) }, spec.title)
      : spec.title;
    return element(cellTag("th", spec), { scope: "col", title: spec.meaning ?? "" }, title);
  });
  function sort(index) {
    const { key, rising } = specs[index];
    const before = heads[index].getAttribute("aria-sort");
    const rises = before ? before === "descending" : rising;
    for (const head of heads) head.removeAttribute("aria-sort");
    heads[index].setAttribute("aria-sort", rises ? "ascending" : "descending");
    rows.sort(
      (a, b) => (key(a) == null) - (key(b) == null) || (rises ? 1 : -1) * (key(a) - key(b)),
    );
    pages.turnTo(0);
  }
  if (sortedBy !== undefined) sort(sortedBy);
  const grid = element("table", {}, element("thead", {}, element("tr", {}, heads)), body);
  return element("div.table", {}, grid, pages.controls);
}

const topicColumn = (topicOf, words) => ({
  title: "Topic",
  cell: (item) => topicLink(topicOf(item), words),
  wide: true,
});
