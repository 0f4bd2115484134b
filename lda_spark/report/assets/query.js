// Reading a query as a text is read: as words, each of the model or left out for a reason.

const ALIKE = { _: " ", "’": "'", ı: "i", ς: "σ", ß: "ss", ى: "ي", ی: "ي", ک: "ك" };
const LONGEST_UNSPACED = 12;
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const LETTERS = String.raw`[[\p{L}\p{N}\p{M}]--[${UNSPACED}]]+`;
const WORD = new RegExp(`([${UNSPACED}]+)|${LETTERS}(?:[\\-_']${LETTERS})*`, "gv");
const ATTACHED = /^(?:[cdjlmnst]|qu)'(?=[aeiouyhà-ü])|'(?:s|re|ve|ll|d|m)$/g;

const lowered = (text) => text.normalize("NFKC").toLowerCase().replaceAll("’", "'");
// As `loosely` in excerpts.py.
const loosely = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{Mn}/gu, "")
    .replace(/[_’ıςßىیک]/g, (letter) => ALIKE[letter])
    .normalize("NFC");

function crc32(text) {
  let crc = ~0;
  for (const byte of new TextEncoder().encode(text)) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc >>> 0;
}

let madeIndex;
function wordIndex() {
  if (madeIndex) return madeIndex;
  const loose = spellings.map(loosely);
  // Of two words that are loosely the same, the more frequent comes later and wins.
  const rising = largestFirst([...spellings.keys()], (word) => -data.words.totals[word]);
  const reasons = Object.entries(data.words.leftOut).flatMap(([reason, checksums]) =>
    checksums.map((checksum) => [checksum, reason]),
  );
  return (madeIndex = {
    spellings: loose,
    exact: new Map(spellings.map((spelling, word) => [spelling, word])),
    loose: new Map(rising.map((word) => [loose[word], word])),
    reasons: new Map(reasons),
  });
}

// {text, word} or {text, reason}, or undefined for a text that the page knows nothing of.
function lookUp(text) {
  const index = wordIndex();
  const exact = index.exact.get(text) ?? index.exact.get(lowered(text));
  if (exact !== undefined) return { text, word: exact };
  const [reason, word] = [index.reasons.get(crc32(loosely(text))), index.loose.get(loosely(text))];
  return reason ? { text, reason } : word === undefined ? undefined : { text, word };
}

function unknown(text) {
  if (data.words.isText && !/\p{L}/u.test(text)) return { text, reason: "number" };
  return { text };
}

// Scripts without spaces are cut at the longest words that are known.
function unspacedTerms(run) {
  const terms = [];
  for (let letters = [...run]; letters.length;) {
    let [length, term] = [Math.min(letters.length, LONGEST_UNSPACED) + 1];
    while (!term && --length) term = lookUp(letters.slice(0, length).join(""));
    if (term) terms.push(term);
    else if (terms.at(-1)?.isLeftover) terms.at(-1).text += letters[0];
    else terms.push({ text: letters[0], isLeftover: true });
    letters = letters.slice(length || 1);
  }
  return terms;
}

function termsOfPiece(piece) {
  const bare = piece.replace(/^[("'[]+|[)"'\].,:;!?]+$/g, "");
  const asItIs = lookUp(piece) ?? lookUp(bare);
  if (asItIs) return [asItIs];
  return [...lowered(piece).matchAll(WORD)].flatMap(([text, unspaced]) => {
    const core = text.replace(ATTACHED, "");
    return unspaced ? unspacedTerms(text) : (lookUp(text) ?? lookUp(core) ?? unknown(core));
  });
}

function termsOf(query) {
  const asItIs = lookUp(query);
  if (asItIs) return [asItIs];
  const terms = [];
  for (const term of query.split(/\s+/).flatMap(termsOfPiece)) {
    const phrase = terms.length > 0 && lookUp(`${terms.at(-1).text}_${term.text}`);
    if (phrase?.word >= 0) terms[terms.length - 1] = phrase;
    else terms.push(term);
  }
  return terms;
}
