// The search page. SECTIONS is from tools/site/search.py; Stemmer and stopwords are Sphinx's.
"use strict";

const FORMULA = /(\\\(.*?\\\))/;
const WORD = /([\p{L}\p{N}]+)/u;
const stemmer = new Stemmer();

const make = (name, properties, ...children) => {
  const element = Object.assign(document.createElement(name), properties);
  element.append(...children);
  return element;
};

// Splitting at a group leaves the matches in the odd places.
const odd = (_, place) => place % 2;
const words = (text) => text.split(FORMULA).filter((_, place) => !odd(_, place)).join(" ").split(WORD).filter(odd);
const stem = (word) => (stopwords.includes(word.toLowerCase()) ? null : stemmer.stemWord(word.toLowerCase()));

// Sections whose title or prose has every word, and then those that need their code for it.
function find(query) {
  const index = new MiniSearch({
    fields: ["title", "prose", "code"],
    stringifyField: (value) => [value].flat().join(" "),
    tokenize: words,
    processTerm: stem,
    searchOptions: {
      combineWith: "AND",
      prefix: (term) => term.length > 3,
      boost: { title: 4 },
      boostDocument: (id) => (id.includes("#lnnlib.") ? 0.5 : 1), // the API's short entries would fill the top
    },
  });
  index.addAll(SECTIONS);
  const inProse = index.search(query, { fields: ["title", "prose"] });
  const inCode = index.search(query).filter(({ id }) => !inProse.some((found) => found.id === id));
  return [...inProse, ...inCode];
}

function marked(text, terms) {
  const mark = (word) => (terms.includes(stem(word)) ? make("mark", {}, word) : word);
  return text.split(FORMULA).flatMap((part, place) => (odd(part, place) ? part : part.split(WORD).map(mark)));
}

function result({ id, terms }) {
  const { chapter, title, prose, code } = SECTIONS.find((section) => section.id === id);
  const hits = (line) => new Set(words(line).map(stem).filter((term) => terms.includes(term))).size;
  const best = [...prose, ...code].reduce((a, b) => (hits(b) > hits(a) ? b : a), prose[0] ?? "");
  const excerpt = make(prose.includes(best) ? "span" : "code", {}, ...marked(best, terms));
  const place = title && title !== chapter ? `${chapter} › ${title}` : chapter;
  return make("li", {}, make("a", { href: id }, place), make("p", { className: "context" }, excerpt));
}

const query = new URLSearchParams(location.search).get("q") ?? "";
document.querySelectorAll("input[name=q]").forEach((input) => (input.value = query));
if (query.trim()) {
  const found = find(query);
  const count = found.length === 1 ? "1 section matches." : `${found.length} sections match.`;
  const summary = found.length ? count : "Your search did not match any section. Try fewer words.";
  const list = make("ul", { className: "search" }, ...found.map(result));
  document.getElementById("search-results").append(make("p", { className: "search-summary" }, summary), list);
  addEventListener("load", () => MathJax.startup.promise.then(() => MathJax.typesetPromise([list])));
}
