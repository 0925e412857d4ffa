// The search page. It ranks by MiniSearch, and looks up what governs a path in what the program has worked out.

const AT_A_TIME = 50;
const SNIPPET_WORDS = 36;
/** @type {Record<string, string>} */
const STANDINGS = { binding: "Binding", advisory: "Advisory", conflict: "In conflict", waiting: "Waiting", dead: "Not in force" };
/** The words that make a question of a subject. They count only in a search that has no others. */
const FILLER = new Set(
  `a about an and any are as at be by can could decide decided did do does for from get has have how i if in is it its me my of on or our should
  so that the their there this to us use used using was we were what when where which who why will with would you your s t
  all also am been being but each every had into just many more much need no not one out over own some someone still than them then
  these they those too up very`.split(/\s+/),
);
/** `C++` and `C#` are words, and so is each character of a script that has no spaces. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{N}\p{M}])+(?:\+\+|#(?!\w))?/gu;

/** @param {string} text */
const wordsOf = (text) => text.match(WORD) ?? [];

/** @type {Map<string, string>} */
const stems = new Map();

/** @param {string} word */
function stemOf(word) {
  const stem = stems.get(word) ?? window.libraries.stem(word.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase());
  stems.set(word, stem);
  return stem;
}

/** @param {string} tag @param {string} className @param {...(string | Node)} children */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** The text with the words that were found marked. @param {string} text @param {string[]} terms */
function marked(text, terms) {
  const pieces = [];
  let done = 0;
  for (const { 0: word, index } of text.matchAll(WORD)) {
    if (!terms.includes(stemOf(word))) continue;
    pieces.push(text.slice(done, index), element("mark", "", word));
    done = index + word.length;
  }
  return [...pieces, text.slice(done)];
}

/** The stretch of an entry that has the most of the words that were found. @param {Entry} entry @param {string[]} terms */
function snippet({ card, text }, terms) {
  const words = terms.length ? [...text.matchAll(WORD)] : [];
  const found = words.flatMap(({ 0: word }, at) => (terms.includes(stemOf(word)) ? [at] : []));
  let best = { first: 0, count: new Set(wordsOf(card.summary).map(stemOf).filter((stem) => terms.includes(stem))).size, isSummary: true };
  for (const [place, at] of found.entries()) {
    const near = found.slice(place, place + SNIPPET_WORDS).filter((other) => other < at + SNIPPET_WORDS - 6);
    const count = new Set(near.map((other) => stemOf(words[other][0]))).size;
    if (count > best.count) best = { first: Math.max(0, at - 6), count, isSummary: false };
  }
  if (best.isSummary) return card.summary;
  const end = words[best.first + SNIPPET_WORDS]?.index;
  return `${best.first ? "… " : ""}${text.slice(best.first && words[best.first].index, end)}${end ? "…" : ""}`;
}

/** @param {Entry} entry @param {string[]} terms @param {string} standing */
function row(entry, terms, standing) {
  const { card } = entry;
  const link = element("a", "", ...marked(card.title, terms));
  link.setAttribute("href", card.url);
  const facts = [card.kind, card.date, card.people.join(", "), card.scope.join(", ")].filter(Boolean).join(" · ");
  const badge = element("span", `badge ${standing}`, STANDINGS[standing]);
  return element("li", `row ${standing}`, link, element("p", "", ...marked(snippet(entry, terms), terms)), element("p", "meta", badge, ` ${facts}`));
}

/** @param {string} src */
function loadScript(src) {
  return new Promise((onload, onerror) => document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror })));
}

async function loadIndex() {
  await Promise.all(["libraries.js", "entries.js"].map(loadScript));
  const index = new window.libraries.MiniSearch({ fields: ["title", "summary", "name", "text"], tokenize: wordsOf, processTerm: stemOf });
  const documents = window.siteData.entries.map(({ card, name, text }, id) => ({ id, title: card.title, summary: card.summary, name, text }));
  await index.addAllAsync(documents, { chunkSize: 500 });
  return index;
}

/** The best first. With no words, every entry. @param {SearchIndex} index @param {string} question @returns {Hit[]} */
function ranked(index, question) {
  const { entries } = window.siteData;
  if (!question.trim()) return entries.map((_, id) => ({ id, terms: [] }));
  const all = wordsOf(question);
  const telling = all.filter((word) => !FILLER.has(word.toLowerCase()));
  const words = telling.length ? telling : all;
  const options = {
    boost: { title: 1.5, summary: 0.7, name: 0.3 },
    // A word that a page repeats is its subject. MiniSearch's defaults favour any long page that mentions every word once.
    bm25: { k: 2.5, b: 0.75, d: 0 },
    /** @param {number} id */
    boostDocument: (id) => (entries[id].isProse ? 0.3 : 1) * (entries[id].card.standing === "dead" ? 0.85 : 1),
  };
  // A last word that no entry has may be one that is still being typed.
  const last = words.at(-1) ?? "";
  const isUnfinished = last.length > 2 && question.endsWith(last) && !index.search(last, {}).length;
  /** @param {string} _term @param {number} at */
  const prefix = (_term, at) => isUnfinished && at === words.length - 1;
  return index.search(words.join(" "), { ...options, prefix });
}

/** @param {string} typed */
function namesIn(typed) {
  return typed.trim().split(/[/\\]/).filter((name) => name && name !== ".");
}

/** As `path_hash` in search_data.rs. @param {string} path */
function pathHash(path) {
  return path.split("").reduce((hash, unit) => (Math.imul(hash, 31) + unit.charCodeAt(0)) >>> 0, 0);
}

/** The site knows what holds only at committed paths, so it says which one stands in for any other. @param {string} typed */
function describeUnknownPath(typed) {
  const names = namesIn(typed);
  const path = names.join("/");
  while (names.length && !window.siteData.knownPaths.includes(pathHash(names.join("/")))) names.pop();
  if (names.join("/") === path) return "";
  const nearest = names.join("/") || "the top folder";
  return ` for ${nearest}, because ${path} is not committed. For a new file, run git oracle list --path ${path}`;
}

/** Gives an entry's standing at a path, or nothing if it does not hold there. @param {string} typed */
function standingAt(typed) {
  const { entries, areas, paths } = window.siteData;
  const starts = new Map(paths);
  const names = namesIn(typed);
  while (names.length && !starts.has(names.join("/"))) names.pop();
  const differences = areas[starts.get(names.join("/")) ?? 0];
  return (/** @type {number} */ id) => (id in differences ? differences[id] : entries[id].atRoot);
}

/** @param {SearchIndex} index @param {URLSearchParams} query */
function search(index, query) {
  const [question, path, wanted, kind, who] = ["q", "path", "standing", "kind", "who"].map((name) => query.get(name) ?? "");
  const atPath = path ? standingAt(path) : undefined;
  return ranked(index, question).flatMap(({ id, terms }) => {
    const entry = window.siteData.entries[id];
    const standing = atPath ? atPath(id) : entry.card.standing;
    const fits = (!wanted || wanted === standing) && (!kind || kind === entry.card.kind) && (!who || entry.card.people.includes(who));
    return standing && fits ? [() => row(entry, terms, standing)] : [];
  });
}

/** @param {HTMLFormElement} form */
function startSearch(form) {
  const controls = /** @type {(HTMLInputElement | HTMLSelectElement)[]} */ ([...form.elements]);
  const [results, overview, status, more, nothing, failure] = ["#results", "#overview", "[role=status]", "#more", "#nothing", "#failure"].map(
    (name) => /** @type {HTMLElement} */ (document.querySelector(name)),
  );
  let hasStarted = false;
  /** @type {SearchIndex | undefined} */
  let index;
  /** @type {(() => HTMLElement)[]} */
  let unshown = [];

  /** @param {string} name @param {string[]} values */
  function addOptions(name, values) {
    const select = /** @type {HTMLSelectElement} */ (form.elements.namedItem(name));
    const known = [...select.options].map(({ value }) => value);
    select.append(...[...new Set(values)].filter((value) => !known.includes(value)).sort().map((value) => new Option(value)));
  }

  function showMore() {
    results.append(...unshown.splice(0, AT_A_TIME).map((render) => render()));
    more.hidden = unshown.length === 0;
  }

  function update() {
    const query = new URLSearchParams(controls.filter(({ value }) => value).map(({ name, value }) => [name, value]));
    history.replaceState(null, "", query.size ? `?${query}` : location.pathname);
    if (!index) {
      status.textContent = query.size && failure.hidden ? "Loading the index…" : "";
      return;
    }
    unshown = query.size ? search(index, query) : [];
    status.textContent = query.size ? `${unshown.length || "Nothing"} found${describeUnknownPath(query.get("path") ?? "")}` : "";
    nothing.hidden = !query.size || unshown.length > 0;
    overview.hidden = unshown.length > 0;
    results.replaceChildren();
    showMore();
  }

  // The index is fetched only once someone searches, so the first page stays small.
  function load() {
    if (hasStarted) return;
    hasStarted = true;
    loadIndex()
      .then((loaded) => {
        index = loaded;
        addOptions("kind", window.siteData.entries.map(({ card }) => card.kind));
        addOptions("who", window.siteData.entries.flatMap(({ card }) => card.people));
      })
      .catch(() => {
        failure.hidden = false;
      })
      .then(update);
  }

  const initial = new URLSearchParams(location.search);
  for (const control of controls) {
    const value = initial.get(control.name) ?? "";
    // A name that nobody has must find nothing, and not everything.
    if (control instanceof HTMLSelectElement) addOptions(control.name, [value]);
    control.value = value;
  }
  if (initial.size) {
    load();
    update();
  }
  form.hidden = false;
  form.addEventListener("focusin", load);
  form.addEventListener("input", load);
  form.addEventListener("input", update);
  more.addEventListener("click", showMore);

  document.addEventListener("keydown", (event) => {
    const stops = [controls[0], ...results.querySelectorAll("a"), ...(more.hidden ? [] : [more])];
    const at = stops.indexOf(/** @type {HTMLElement} */ (event.target));
    const isTyping = controls.some((control) => control === event.target);
    const target = { "/": isTyping ? undefined : stops[0], Escape: stops[0], ArrowDown: stops[at < 0 ? -1 : at + 1], ArrowUp: stops[at - 1] }[event.key];
    if (target && target !== event.target) {
      event.preventDefault();
      target.focus();
    }
  });
}

const searchForm = document.querySelector("form");
if (searchForm) startSearch(searchForm);
