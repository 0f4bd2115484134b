// The address names the view, so that a topic can be linked to and Back works.

const VIEWS = {
  overview: { title: "Overview", draw: overviewView },
  topic: { title: "Topics", draw: topicView },
  ...(data.trends.length > 0 && { trends: { title: "Trends", draw: trendsView } }),
  ...(data.changes && { changes: { title: "Changes", draw: changesView } }),
  word: { draw: wordView },
};
const [main, nav, search] = ["main", "nav", "#search"].map((selector) =>
  document.querySelector(selector),
);
let viewBeforeSearch = "#overview";
let shownAddress;

function parsedAddress() {
  const [, name, argument] = location.hash.match(/^#(\w+)\/?(.*)/) ?? [];
  try {
    return Object.hasOwn(VIEWS, name) ? [name, decodeURIComponent(argument)] : ["overview", ""];
  } catch {
    return [name, argument];
  }
}

function show() {
  if (location.hash === shownAddress) return;
  shownAddress = location.hash;
  const [name, argument] = parsedAddress();
  const focused = document.activeElement;
  const wasInMain = main.contains(focused);
  fill(main, VIEWS[name].draw(argument));
  for (const link of nav.children) link.setAttribute("aria-current", link.hash === `#${name}`);
  if (name !== "word") viewBeforeSearch = location.hash || "#overview";
  if (focused !== search || name !== "word") search.value = name === "word" ? argument : "";
  if (wasInMain)
    (document.getElementById(focused.id || "none") ?? main).focus({ preventScroll: true });
  scrollTo(0, 0);
}

function searchAsTyped(event) {
  if (event.isComposing) return;
  const query = search.value.trim();
  const address = query ? `#word/${encodeURIComponent(query)}` : viewBeforeSearch;
  // A search is one step of the history, not one for each letter.
  if (parsedAddress()[0] === "word") location.replace(address);
  else if (query) location.hash = address;
}

document.title = data.title;
document.querySelector(".brand").textContent = data.title;
document.querySelector("footer").textContent = data.footer;
fill(
  nav,
  Object.entries(VIEWS).map(
    ([name, { title }]) => title && element("a", { href: `#${name}` }, title),
  ),
);
search.addEventListener("input", searchAsTyped);
search.addEventListener("compositionend", searchAsTyped);
search.form.addEventListener("submit", (event) => {
  event.preventDefault();
  // A quick typist's last letters are still to be shown, which would take the focus away again.
  show();
  main.querySelector("a.topic")?.focus();
});
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === search || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  search.focus();
  search.select();
});
addEventListener("hashchange", show);
show();
