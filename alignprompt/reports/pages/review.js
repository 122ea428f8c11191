const ROW_HEIGHT = 50;
const MOST_RUNNERS_UP = 9;
const STORE = `alignprompt-review-1-${data.identity}`;

function described([iri, curie, exportedId, label, synonyms, definition, parents, wholes, kind, sssomType, domain, range, types]) {
  const text = [iri, curie, label, ...synonyms].join(" ").toLowerCase();
  return { iri, curie, exportedId, label, synonyms, definition, parents, wholes, kind, sssomType, domain, range, types, text, pairs: [] };
}

const [sources, targets] = [data.sources.map(described), data.targets.map(described)];
const pairs = data.pairs.map(([left, right, confidence, chosen, given, evidence, prompt, reply]) => {
  const [source, target] = [sources[left], targets[right]];
  const pair = { source, target, confidence, chosen, given, evidence, prompt, reply, training: [] };
  source.pairs.push(pair);
  target.pairs.push(pair);
  return pair;
});
const pairByIris = new Map(pairs.map((pair) => [`${pair.source.iri} ${pair.target.iri}`, pair]));
const training = data.training.map(([source, target, state, exact, manual, cells]) => {
  const row = { pair: pairByIris.get(`${source} ${target}`), state, exact, manual, cells };
  row.pair?.training.push(row);
  return row;
});
// The doubtful come first: the least confident mappings, and the most confident of the pairs left out.
pairs.sort((a, b) => b.chosen - a.chosen || (a.chosen ? 1 : -1) * (a.confidence - b.confidence));

// Decisions

let decisions = {};
let storageWorks = true;
const undoable = [];

function loadDecisions() {
  try {
    if (storageWorks) decisions = JSON.parse(localStorage.getItem(STORE)) ?? {};
  } catch {
    storageWorks = false;
  }
}

// Returns what the changes replaced. The store is read first, since another tab may have written to it.
function apply(changes) {
  loadDecisions();
  const before = changes.map(([pair]) => [pair, decided(pair)]);
  for (const [pair, state] of changes) {
    if (state) decisions[storedKey(pair)] = state[0];
    else delete decisions[storedKey(pair)];
  }
  try {
    localStorage.setItem(STORE, JSON.stringify(decisions));
  } catch {
    storageWorks = false;
  }
  return before;
}

// Short keys, because a browser stores only about 5 MB for a page.
const storedKey = (pair) => `${pair.source.curie}\t${pair.target.curie}`;
const decided = (pair) => ({ a: "accepted", r: "rejected" })[decisions[storedKey(pair)]] ?? "";
// What --train gave stands until it is decided anew, so that each export holds the earlier rounds too.
const stateOf = (pair) => decided(pair) || (pair.given ? (pair.chosen ? "accepted" : "rejected") : "");

function decide(state, instead) {
  const pair = shown[current];
  if (!pair) return;
  undoable.push(apply(instead ? [[pair, "rejected"], [instead, "accepted"]] : [[pair, state]]));
  select(current + (state ? 1 : 0));
}

function undo() {
  const changes = undoable.pop();
  if (!changes) return;
  apply(changes);
  const place = shown.indexOf(changes[0][0]);
  select(place < 0 ? current : place);
}

// A row of --train gives way to a decision that contradicts it. A machine's row also gives way to one that confirms it.
function stands(row) {
  const state = row.pair && decided(row.pair);
  if (!state || !row.state) return true;
  return state === row.state && (row.manual || !row.exact);
}

function decisionCells(pair) {
  const cells = {
    subject_id: pair.source.exportedId,
    subject_label: pair.source.label,
    predicate_id: "skos:exactMatch",
    predicate_modifier: decided(pair) === "rejected" ? "Not" : "",
    object_id: pair.target.exportedId,
    object_label: pair.target.label,
    mapping_justification: "semapv:ManualMappingCuration",
    subject_type: pair.source.sssomType,
    object_type: pair.target.sssomType,
  };
  return data.headers.map((header) => (Object.hasOwn(cells, header) ? cells[header].replace(/\s+/g, " ") : ""));
}

// Text must not run as a spreadsheet's formula. A negative number is no text, unless it is a label.
function tsvCell(text, place) {
  const isNumber = Number.isFinite(Number(text)) && !data.headers[place].endsWith("_label");
  const guarded = isNumber ? text : text.replace(/^(?='*[=+\-@\t\r])/, "'");
  return /["\t\n]/.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
}

function exportDecisions() {
  loadDecisions();
  const fresh = pairs.filter((pair) => decided(pair) && !pair.training.some((row) => row.exact && stands(row)));
  const rows = [data.headers, ...training.filter(stands).map((row) => row.cells), ...fresh.map(decisionCells)];
  const text = data.metadata + rows.map((row) => row.map(tsvCell).join("\t") + "\n").join("");
  const href = URL.createObjectURL(new Blob([text], { type: "text/tab-separated-values" }));
  element("a", { href, download: "reviewed.sssom.tsv" }).click();
}

// The list. Only the rows in view exist.

const FILTERS = {
  mappings: (pair) => pair.chosen,
  undecided: (pair) => pair.chosen && !stateOf(pair),
  accepted: (pair) => stateOf(pair) === "accepted",
  rejected: (pair) => stateOf(pair) === "rejected",
  asked: (pair) => pair.prompt !== null,
  missed: (pair) => !pair.chosen && !pair.given && ![...pair.source.pairs, ...pair.target.pairs].some((other) => other.chosen),
};
const kinds = [...new Set([...sources, ...targets].map((side) => side.kind))].sort();
let shown = [];
let current = 0;

function filter() {
  const [kept, fits] = [FILTERS[byId("filter").value], holdsAllWords(byId("search").value)];
  const kind = byId("kind").value;
  const isOfKind = (pair) => !kind || pair.source.kind === kind || pair.target.kind === kind;
  shown = pairs.filter((pair) => kept(pair) && isOfKind(pair) && fits(`${pair.source.text} ${pair.target.text}`));
  byId("count").textContent = `${shown.length.toLocaleString("en")} shown`;
  byId("rows").style.height = `${shown.length * ROW_HEIGHT}px`;
  select(Math.max(shown.findIndex((pair) => !stateOf(pair)), 0));
}

function select(place) {
  current = Math.max(Math.min(place, shown.length - 1), 0);
  const [list, top] = [byId("list"), current * ROW_HEIGHT];
  list.scrollTop = Math.min(Math.max(list.scrollTop, top + 2 * ROW_HEIGHT - list.clientHeight), top);
  drawRows();
  byId("detail").replaceChildren(...(shown.length ? detail(shown[current]) : ["Nothing to show."]));
  const states = pairs.map(stateOf);
  const counts = ["accepted", "rejected"].map((state) => `${states.filter((own) => own === state).length} ${state}`);
  byId("progress").textContent = counts.join(", ") + (storageWorks ? "" : ". This browser is not saving them: export before you leave");
}

function drawRows() {
  const list = byId("list");
  const first = Math.floor(list.scrollTop / ROW_HEIGHT);
  const rows = shown.slice(first, first + Math.ceil(list.clientHeight / ROW_HEIGHT) + 1).map((pair, offset) => {
    const place = first + offset;
    const properties = { className: "row", role: "option", ariaSelected: place === current, style: `top: ${place * ROW_HEIGHT}px` };
    return element("div", { ...properties, onclick: () => select(place) },
      element("span", { className: "faint" }, pair.confidence.toFixed(2)),
      element("div", {}, element("div", {}, pair.source.label), element("div", {}, pair.target.label)),
      element("div", { className: "figure" }, element("div", {}, stateView(pair)), kinds.length > 1 ? element("small", {}, pair.source.kind) : ""));
  });
  byId("rows").replaceChildren(...rows);
}

// The chosen pair

const stateView = (pair) => element("strong", { className: stateOf(pair) }, stateOf(pair));

function trainingView(row) {
  const shownHeaders = ["predicate_modifier", "predicate_id", "author_id", "author_label", "comment"];
  const texts = shownHeaders.map((header) => row.cells[data.headers.indexOf(header)]);
  return element("div", { className: "faint" }, texts.filter(Boolean).join(" · "));
}

function runnersUp(pair) {
  const rivals = [...pair.source.pairs, ...pair.target.pairs].filter((other) => other !== pair);
  return rivals.sort((a, b) => b.confidence - a.confidence).slice(0, MOST_RUNNERS_UP);
}

function detail(pair) {
  const sides = [pair.source, pair.target];
  const line = (name, read) => sides.some((side) => read(side)) &&
    element("tr", {}, element("th", {}, name), sides.map((side) => element("td", {}, read(side) || "\u2013")));
  const rivals = runnersUp(pair).map((other, place) =>
    element("tr", {},
      element("td", { className: "figure" }, element("kbd", {}, `${place + 1}`), ` ${other.confidence.toFixed(2)}`),
      element("td", {}, `${other.source.label} / ${other.target.label} `, stateView(other), element("br"),
        element("small", {}, (other.chosen ? "mapped; " : "") + other.evidence)),
      element("td", { className: "figure" }, element("button", { onclick: () => decide("rejected", other) }, "Take instead"))));
  const { source, target } = byId("detail").dataset;
  return [
    element("div", { className: "controls" },
      element("button", { id: "accept", className: "good", onclick: () => decide("accepted") }, "Accept"),
      element("button", { id: "reject", className: "bad", onclick: () => decide("rejected") }, "Reject"),
      `Confidence ${pair.confidence.toFixed(2)}${pair.chosen ? "" : ", not mapped"}`, stateView(pair)),
    element("table", { id: "classes" },
      element("tr", {}, element("th"), element("th", {}, source), element("th", {}, target)),
      line("Name", (side) => element("strong", {}, side.label)),
      line("Id", (side) => element("span", { title: side.iri }, side.curie)),
      line("Kind", (side) => side.kind),
      line("Synonyms", (side) => side.synonyms.join(" · ")),
      line("Definition", (side) => side.definition),
      line("Parents", (side) => side.parents.join(" · ")),
      line("Domain", (side) => side.domain.join(" · ")),
      line("Range", (side) => side.range.join(" · ")),
      line("Types", (side) => side.types.join(" · ")),
      line("Part of", (side) => side.wholes.join(" · "))),
    element("h3", {}, "Evidence"), element("div", {}, pair.evidence), ...pair.training.map(trainingView),
    element("h3", {}, "Runners-up"), rivals.length ? element("table", { id: "rivals" }, rivals) : "None came near.",
    ...(pair.prompt === null ? [] : [element("h3", {}, "Prompt"), element("pre", {}, pair.prompt), element("h3", {}, "Reply"), element("pre", {}, pair.reply)]),
  ];
}

// Input

const KEYS = {
  a: () => decide("accepted"), r: () => decide("rejected"), c: () => decide(""), u: undo,
  j: () => select(current + 1), arrowdown: () => select(current + 1),
  k: () => select(current - 1), arrowup: () => select(current - 1),
  "/": () => byId("search").select(),
};

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (["search", "filter", "kind"].includes(event.target.id)) {
    if (event.key === "Enter" || event.key === "Escape") byId("list").focus();
    return;
  }
  const rival = shown.length && /^[1-9]$/.test(event.key) && runnersUp(shown[current])[event.key - 1];
  const action = rival ? () => decide("rejected", rival) : KEYS[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
});
byId("search").addEventListener("input", filter);
for (const id of ["filter", "kind"]) byId(id).addEventListener("change", () => { filter(); byId("list").focus(); });
byId("kind").append(...kinds.map((kind) => element("option", { value: kind }, kind[0].toUpperCase() + kind.slice(1))));
byId("kind").hidden = kinds.length < 2;
byId("list").addEventListener("scroll", drawRows);
byId("export").addEventListener("click", exportDecisions);
addEventListener("resize", drawRows);
addEventListener("storage", () => { loadDecisions(); select(current); });
addEventListener("beforeunload", (event) => { if (!storageWorks && undoable.length) event.preventDefault(); });
loadDecisions();
filter();
