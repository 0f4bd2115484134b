// The topics that a word or a few words belong to, and why a word has none.

const MOST_MATCHES = 24;

// The words that start with the text, then those that hold it.
function wordsHolding(text) {
  const wanted = loosely(text);
  const loose = wordIndex().spellings;
  const fit = (word) => loose[word].startsWith(wanted);
  const found = [...spellings.keys()].filter((word) => wanted && loose[word].includes(wanted));
  return found.sort((a, b) => fit(b) - fit(a) || data.words.totals[b] - data.words.totals[a]);
}

function wordView(query) {
  const terms = termsOf(query);
  const known = [...new Set(terms.map((term) => term.word))].filter((word) => word !== undefined);
  const unused = terms.filter((term) => term.word === undefined);
  const holding = terms.length === 1 ? wordsHolding(terms[0].text) : [];
  // What is neither known nor left out may be a word that is still being typed.
  const isGuessed = holding.length > 0 && unused.length > 0 && !unused[0].reason;
  const shown = isGuessed ? holding.slice(0, 1) : known;
  const others = holding.filter((word) => word !== shown[0]).slice(0, MOST_MATCHES);
  const named = topics.filter(({ name }) => name && loosely(name).includes(loosely(query)));
  return [
    (unused.length > 0 || !terms.length) && unusedCard(query, unused, shown.length > 0),
    shown.length > 1 && wordsTogetherCard(shown),
    shown.slice(0, MOST_MATCHES).map(wordCard),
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

function unusedCard(query, terms, hasResults) {
  const line = ({ text, reason }) =>
    element(
      "p",
      {},
      "“",
      isolated(text),
      "” isn't in the model: ",
      reason ?? data.words.unknown,
      ".",
    );
  const isLeftOut = hasResults || terms.some((term) => term.reason);
  return card(
    isLeftOut ? "Left out" : ["No word matches “", isolated(query), "”"],
    terms.map(line),
  );
}

function homesOf(word) {
  return topics
    .map((topic) => ({ topic, count: topic.counts[topic.words.indexOf(word)] }))
    .filter(({ count }) => count !== undefined)
    .map((home) => ({ ...home, share: Math.min(1, home.count / data.words.totals[word]) }));
}

const shareColumn = (title) => ({
  title,
  cell: ({ topic, share }) => measured(percent(share), [share, topic.darkColour]),
  key: ({ share }) => share,
});

function wordsTogetherCard(words) {
  const byTopic = Map.groupBy(words.flatMap(homesOf), (home) => home.topic);
  const rows = [...byTopic].map(([topic, homes]) => ({
    topic,
    share: sum(homes.map((home) => home.share)) / words.length,
  }));
  const specs = [topicColumn(({ topic }) => topic, 10), shareColumn("Share of the words")];
  return card(
    ["Topics for ", isolated(words.map((word) => spellings[word]).join(" + "))],
    hint("The part of each word that the topic holds, averaged over the words."),
    table(rows, specs, 1, 6),
  );
}

function wordCard(word) {
  const total = data.words.totals[word];
  const specs = [
    topicColumn(({ topic }) => topic, 10),
    { title: "Count", cell: ({ count }) => whole(count) },
    shareColumn("Share of the word"),
  ];
  const title = ["Topics of “", isolated(spellings[word]), "”"];
  return card(
    title,
    hint(
      `Its count in all topics is ${whole(total)}. Topics that hold very little of it are left out.`,
    ),
    table(homesOf(word), specs, 2),
  );
}
