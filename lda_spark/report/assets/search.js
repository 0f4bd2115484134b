// The topics that a word belongs to.

const MOST_MATCHES = 24;
const folded = (text) =>
  text.normalize("NFKC").toLowerCase().replaceAll("’", "'").replaceAll("_", " ").trim();
let foldedSpellings;

// The word itself first, then the words that start with it, then those that hold it.
function wordsMatching(query) {
  foldedSpellings ??= spellings.map(folded);
  const wanted = folded(query);
  const fit = (word) =>
    (spellings[word] === query) +
    (foldedSpellings[word] === wanted) +
    foldedSpellings[word].startsWith(wanted);
  const found = [...spellings.keys()].filter((word) => foldedSpellings[word].includes(wanted));
  return found.sort((a, b) => fit(b) - fit(a) || data.words.totals[b] - data.words.totals[a]);
}

function wordView(query) {
  const [word, ...others] = wordsMatching(query).slice(0, MOST_MATCHES);
  const named = topics.filter((topic) => topic.name && folded(topic.name).includes(folded(query)));
  return [
    word === undefined
      ? card(["No word matches “", isolated(query), "”"], hint(data.words.scope))
      : wordCard(word),
    others.length > 0 &&
      card(
        "Other matches",
        element(
          "div.chips",
          {},
          others.map((other) => wordLink(spellings[other])),
        ),
      ),
    named.length > 0 &&
      card("Topics with this in their name", table(named, [topicColumn((topic) => topic)])),
  ];
}

function wordCard(word) {
  const total = data.words.totals[word];
  const homes = topics
    .map((topic) => ({ topic, count: topic.counts[topic.words.indexOf(word)] }))
    .filter(({ count }) => count !== undefined);
  const share = ({ count }) => Math.min(1, count / total);
  const specs = [
    topicColumn(({ topic }) => topic, 10),
    { title: "Count", cell: ({ count }) => whole(count) },
    {
      title: "Share of the word",
      cell: (home) => measured(percent(share(home)), [share(home), home.topic.darkColour]),
      key: share,
    },
  ];
  const title = ["Topics of “", isolated(spellings[word]), "”"];
  return card(
    title,
    hint(
      `Its count in all topics is ${whole(total)}. Topics that hold very little of it are left out.`,
    ),
    table(homes, specs, 2),
  );
}
