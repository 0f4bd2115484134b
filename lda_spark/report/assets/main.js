// The address names the view, so that a topic can be linked to and Back works.

const VIEWS = {
  overview: { title: "Overview", draw: overviewView },
  topic: { title: "Topics", draw: topicView },
  ...(topics.length > 2 && { tree: { title: "Tree", draw: treeView } }),
  ...(data.trends.length > 0 && { trends: { title: "Trends", draw: trendsView } }),
  ...(data.changes && { changes: { title: "Changes", draw: changesView } }),
  word: { draw: wordView },
};
const [main, nav, search] = ["main", "nav", "#search"].map((selector) =>
  document.querySelector(selector),
);
let viewBeforeSearch = "#overview";

// The view's name, its argument and its options: #topic/7?distinctive=0.5
function parsedAddress() {
  const [, name, argument, query] = location.hash.match(/^#(\w+)\/?([^?]*)(.*)/) ?? [];
  const options = new URLSearchParams(query);
  if (!Object.hasOwn(VIEWS, name)) return ["overview", "", options];
  try {
    return [name, decodeURIComponent(argument), options];
  } catch {
    return [name, argument, options];
  }
}

function show() {
  if (isShown()) return;
  const [name, argument, options] = parsedAddress();
  const focused = document.activeElement;
  const wasInMain = main.contains(focused);
  const scrolled = enterView(name === "tree" ? name : `${name}/${argument}`);
  if (name === "overview" && location.hash) nameAddress("#overview");
  fill(main, VIEWS[name].draw(argument, options));
  drawCharts();
  for (const link of nav.children) link.setAttribute("aria-current", link.dataset.view === name);
  if (focused !== search || name !== "word") search.value = name === "word" ? argument : "";
  if (wasInMain)
    (document.getElementById(focused.id || "none") ?? main).focus({ preventScroll: true });
  scrollTo(0, scrolled);
}

function searchAsTyped(event) {
  if (event.isComposing) return;
  const query = search.value.trim();
  if (parsedAddress()[0] !== "word") viewBeforeSearch = location.hash || "#overview";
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
    ([name, { title }]) => title && element("a", { href: `#${name}`, "data-view": name }, title),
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
