// The topics as branches that open and close, and the trends of those that are shown.

const FIRST_LEVEL = 8;
const DEEPEST_LEVEL = 100;

let madeNodes;
// The topics and then the branches, in the order of their joins. The last is the root.
function treeNodes() {
  if (madeNodes) return madeNodes;
  const branches = data.tree.words.map((top, join) => ({
    id: topics.length + join,
    top,
    children: [],
  }));
  madeNodes = [...topics, ...branches];
  for (const node of madeNodes) {
    if (node.children) {
      node.children.sort((a, b) => b.share - a.share);
      node.members = node.children.flatMap((child) => child.members);
      node.share = sum(node.children.map((child) => child.share));
      [node.colour, node.darkColour] = [node.children[0].colour, node.children[0].darkColour];
    }
    madeNodes[data.tree.parents[node.id]]?.children.push(node);
  }
  return madeNodes;
}

// The address has the level, which is a number of groups, and the branches that differ from it.
function treeView(argument, options) {
  const nodes = treeNodes();
  const deepest = Math.min(topics.length, DEEPEST_LEVEL);
  let level = within(2, deepest, Number(argument || Math.min(FIRST_LEVEL, topics.length / 2)));
  const named = (options.get("toggled") ?? "").split(",").map(Number);
  const toggled = new Set(named.filter((id) => nodes[id]?.children));
  const isOpen = (node) =>
    isBranch(node) && node.id > nodes.length - level !== toggled.has(node.id);
  const rowsUnder = (node, depth) =>
    node.children.flatMap((child) => [
      { node: child, depth },
      ...(isOpen(child) ? rowsUnder(child, depth + 1) : []),
    ]);

  const [list, charts, count] = ["ol.tree", "div.stack", "span"].map((tag) => element(tag));
  const slider = element("input", {
    type: "range",
    min: 2,
    max: deepest,
    value: level,
    "aria-label": "Number of groups",
    oninput: () => {
      level = Number(slider.value);
      toggled.clear();
      draw();
    },
  });

  function toggle(node) {
    if (!toggled.delete(node.id)) toggled.add(node.id);
    draw();
    document.getElementById(`branch${node.id}`).focus({ preventScroll: true });
  }

  function branchButton(node) {
    const onclick = () => toggle(node);
    return element(
      "button",
      { type: "button", id: `branch${node.id}`, "aria-expanded": isOpen(node), onclick },
      element(
        "span.badge",
        { style: `background: ${node.colour}` },
        `${node.members.length} topics`,
      ),
      isolated(node.top.join(", ")),
    );
  }

  function draw() {
    nameAddress(`#tree/${level}${toggled.size ? `?toggled=${[...toggled]}` : ""}`);
    const rows = rowsUnder(nodes.at(-1), 0);
    const shown = rows.map(({ node }) => node).filter((node) => !isOpen(node));
    const levels = Math.max(...rows.map(({ depth }) => depth));
    const row = ({ node, depth }) =>
      element(
        "li",
        { style: `--indent: calc(${depth} * min(16px, 35% / ${levels || 1}))` },
        isBranch(node) ? branchButton(node) : topicLink(node),
        measured(percent(node.share), [node.share, node.darkColour]),
      );
    const open = (node) => (isBranch(node) ? toggle(node) : openTopic(node));
    const trendCard = (trend) =>
      trend.positions
        ? bandCard(trend, shown, open)
        : heatmapCard(trend, shown, open, (viewState[`trend ${trend.column}`] ??= {}));
    count.textContent = counted(shown.length, "group");
    fill(list, rows.map(row));
    fill(charts, data.trends.map(trendCard));
    if (charts.isConnected) drawCharts();
  }

  draw();
  const tree = card(
    "The tree of topics",
    hint("Related topics are joined into branches. Open a branch, or choose a number of groups."),
    element("div.slider", {}, count, slider),
    list,
  );
  return [
    tree,
    charts,
    glossary(
      "topic",
      "share",
      "token",
      topics.flatMap((topic) => topic.flags),
    ),
  ];
}
