// What changed since the parent model.

const STATUSES = ["gone", "new", "merged", "split", "drifted", "moved", "kept"];

const points = (change) => `${change < 0 ? "−" : "+"}${Math.abs(100 * change).toFixed(2)} pts`;
const wordList = (kind, sign, words) =>
  words?.length > 0 && element(`div.${kind}`, {}, sign, isolated(words.join(", ")));
const wordChanges = (row) =>
  element(
    "div.exchanged",
    {},
    wordList("gained", "+ ", row.words_gained),
    wordList("lost", "− ", row.words_lost),
  );
const statusOf = (row) =>
  row.topic != null && row.parent_topic != null && row.topic !== row.parent_topic
    ? `${row.status}, was ${row.parent_topic}`
    : row.status;

function changesView() {
  const { parent, rows } = data.changes;
  const applies = (status) =>
    !["merged", "split"].includes(status) || rows.some((row) => row.status === status);
  const statuses = STATUSES.filter(applies).reverse();
  const topicsWith = (status) =>
    new Set(rows.filter((row) => row.status === status).map((row) => row.topic ?? row));
  const tally = statuses.map((status) => ({
    label: capitalised(status),
    value: whole(topicsWith(status).size),
  }));
  const gone = (row) => [`Was ${row.parent_topic}`, row.name && [": ", isolated(row.name)]];
  const specs = [
    {
      title: "Topic",
      cell: (row) => (row.topic == null ? gone(row) : topicLink(topics[row.topic])),
      key: (row) => row.topic,
      rising: true,
      wide: true,
    },
    { title: "Top words gained and lost", cell: wordChanges, left: true },
    {
      title: "Status",
      cell: statusOf,
      key: (row) => STATUSES.indexOf(row.status) + (row.similarity ?? 0) / 2,
      rising: true,
    },
    {
      title: "Like parent",
      cell: (row) => decimal(row.similarity),
      key: (row) => row.similarity,
      rising: true,
    },
    {
      title: "Like origin",
      cell: (row) => decimal(row.origin_similarity),
      key: (row) => row.origin_similarity,
      rising: true,
    },
    { title: "Share", cell: (row) => points(row.share_change), key: (row) => row.share_change },
  ];
  const explained = hint(
    "Likeness runs from 0 to 1. A topic's origin is the topic as it was first trained or named.",
  );
  return [
    tiles(tally),
    glossary(statuses, "gained", "lost", "share"),
    card(`Changes since model ${parent}`, explained, table(rows, specs, 2)),
  ];
}

function changeCard(row) {
  const summary =
    row.similarity == null
      ? "This topic is new."
      : `Status: ${statusOf(row)}. Likeness to the parent's topic is ${decimal(row.similarity)}, and its share moved by ${points(row.share_change)}.`;
  const origin = row.drifted && hint("It began as ", isolated(row.origin_words.join(", ")), ".");
  return card("Since the parent model", hint(summary), wordChanges(row), origin);
}
