"use strict";

// Users' text reaches the page only as text nodes and attribute values, never as markup.
const data = JSON.parse(document.getElementById("data").textContent);
const paired = data.systems.length === 2;
const PAGE = 50;
const BINS = 20;
const state = { metric: data.metrics[0], column: null, reversed: false, bin: null, shown: 0, rows: [] };
const filters = new Map(); // by name: a menu, and the set of samples behind each of its options

const byId = (id) => document.getElementById(id);
const count = (n) => n.toLocaleString("en");
const brief = new Intl.NumberFormat("en", { notation: "compact" }).format;

function make(tag, { style, ...properties }, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  Object.assign(element.style, style);
  element.append(...children.flat().filter(Boolean));
  return element;
}

function format(value, metric = state.metric, signed = false) {
  const text = metric.percent ? `${(100 * value).toFixed(2)}%` : value.toFixed(4);
  return signed && value > 0 ? `+${text}` : text;
}

const formatRange = (entry, metric) =>
  entry.n < 2 ? "–" : entry.interval.map((end) => format(end, metric, "difference" in entry)).join(" to ");
const formatP = (p) => (p < 0.001 ? "< 0.001" : p.toFixed(3));

// What the page plots for a sample or an entry: the score, or in a comparison A minus B.
const valueOf = (i) => state.metric.samples[0][i] - (paired ? state.metric.samples[1][i] : 0);
const pointOf = (entry) => (paired ? entry.difference : entry.value);
const merit = (value) => (state.metric.higher_is_better ? value : -value);
const winner = (difference) => (merit(difference) > 0 ? "a" : merit(difference) < 0 ? "b" : "");

function showScores() {
  const cards = data.metrics.map((metric) => {
    const { entry } = metric;
    const figure = (label, value, detail, className = "") =>
      make("span", {}, make("b", { className }, label), make("span", { className: "value" }, value),
        make("small", {}, detail));
    const single = (label, own, className) =>
      figure(label, format(own.value, metric), `95% interval ${formatRange(own, metric)}`, className);
    const figures = paired
      ? [single(`${metric.name}, A`, entry.a, "a"), single(`${metric.name}, B`, entry.b, "b"),
         figure("A − B", format(entry.difference, metric, true),
           `${formatRange(entry, metric)}, p ${entry.p_value < 0.001 ? "" : "= "}${formatP(entry.p_value)}`)]
      : [single(metric.name, entry)];
    const facts = [`${count(entry.n)} samples`, metric.higher_is_better ? "" : "lower is better",
      paired && `A wins ${count(entry.wins.a)}, B wins ${count(entry.wins.b)}, ${count(entry.wins.tie)} tie`];
    const onclick = () => { Object.assign(state, { metric, bin: null }); showAll(); };
    return make("button", { className: "card", ariaPressed: metric === state.metric, onclick },
      make("span", { className: "figures" }, figures),
      make("small", {}, facts.filter(Boolean).join(" · ")), 
      make("code", {}, entry.signature.split(/(?=\|)/).flatMap((part) => [part, make("wbr", {})])));
  });
  byId("scores").replaceChildren(...cards);
}

// The same rule as _histogram in page.py, which counts the samples left off the page too.
function binOf(value) {
  const { low, high } = state.metric.histogram;
  return Math.max(0, Math.min(BINS - 1, Math.floor(((value - low) / (high - low)) * BINS + 1e-9)));
}

function showDistribution() {
  const { low, high, counts, open } = state.metric.histogram;
  const edge = (bin) => low + ((high - low) * bin) / BINS;
  const most = Math.max(1, ...counts);
  const bars = counts.map((n, bin) => {
    const title = `${format(edge(bin))} to ${format(edge(bin + 1))}: ${count(n)} samples`;
    const onclick = () => { state.bin = state.bin === bin ? null : bin; showDistribution(); select(); };
    const className = paired ? winner(edge(bin + 0.5)) : "";
    return make("button", { title, ariaLabel: title, ariaPressed: state.bin === bin, className, onclick },
      n > 0 && make("small", {}, brief(n)),
      make("i", { style: { height: n ? `max(2px, ${(100 * n) / most}%)` : 0 } }));
  });
  const tick = (value) => (state.metric.percent ? `${100 * value}%` : `${value}`);
  const ends = paired
    ? [low, high].map((end) => `${tick(end)}: ${winner(end).toUpperCase()} wins`)
    : [tick(low), tick(high) + (open ? " or more" : "")];
  byId("distribution-title").replaceChildren(paired ? "Where each system wins" : "Distribution",
    make("small", {}, paired ? "A − B per sample, ties left out" : `${state.metric.name} per sample`));
  byId("distribution").replaceChildren(...bars);
  byId("axis").replaceChildren(...[ends[0], tick(edge(BINS / 2)), ends[1]].map((text) => make("span", {}, text)));
}

function showConfusions() {
  const named = { "": "∅", " ": "␣", "\n": "↵", "\t": "⇥" };
  const code = (character) => `U+${character.codePointAt(0).toString(16).toUpperCase().padStart(4, "0")}`;
  const glyph = (tag, character) =>
    make(character ? tag : "span", character ? { title: code(character) } : { title: "nothing", className: "soft" }, make("bdi", {},
      named[character] ?? (/[\p{C}\p{Z}]/u.test(character) ? code(character) : character.replace(/\p{M}/u, "◌$&"))));
  const blocks = data.systems.flatMap((system, at) => {
    const pairs = system.confusions.slice(0, paired ? 8 : 16).map(([reference, prediction, n]) =>
      make("span", {}, glyph("del", reference), "→", glyph("ins", prediction), make("small", {}, brief(n))));
    return [paired && make("b", { className: "ab"[at] }, "AB"[at]),
      pairs.length ? make("div", { className: "pairs" }, pairs) : make("p", { className: "soft" }, "No near misses.")];
  });
  byId("confusions").replaceChildren(...blocks.filter(Boolean));
}

function sliceTable(field, slices) {
  const mark = paired ? 0 : state.metric.entry.value;
  const ends = slices.flatMap(([, entry]) => entry.interval);
  const [low, high] = [Math.min, Math.max].map((pick) => ends.reduce((x, y) => pick(x, y), mark));
  const share = (length) => `${(100 * length) / (high - low || 1)}%`;
  const cells = (tag, texts) => texts.map((text) => make(tag, { className: "number" }, text));
  const rows = slices.map(([label, entry]) => {
    const onclick = () => { filters.get(`by ${field}`).menu.value = label; select(); byId("search").focus(); };
    const numbers = paired
      ? [format(entry.a.value), format(entry.b.value), format(entry.difference, state.metric, true),
         formatRange(entry), formatP(entry.p_value)]
      : [format(entry.value), formatRange(entry)];
    return make("tr", {}, make("td", {}, make("button", { dir: "auto", onclick }, label)),
      cells("td", [count(entry.n), ...numbers]),
      make("td", { className: "plot" },
        make("div", { className: `range ${paired ? winner(entry.difference) : "a"}` },
          make("i", { className: "whole", style: { left: share(mark - low) } }),
          make("i", { className: "span", style: { left: share(entry.interval[0] - low), width: share(entry.interval[1] - entry.interval[0]) } }),
          make("i", { className: "point", style: { left: share(pointOf(entry) - low) } }))));
  });
  const heads = paired ? ["A", "B", "A − B", "95% interval", "p"] : [state.metric.name, "95% interval"];
  return make("section", {}, make("h2", {}, `By ${field}`), make("table", {},
    make("tr", {}, make("th", {}, field), cells("th", ["n", ...heads]), make("th", {})), rows));
}

function showSlices() {
  byId("slices").replaceChildren(...Object.entries(state.metric.entry.by ?? {}).map(([field, slices]) =>
    sliceTable(field, Object.entries(slices).sort(([, x], [, y]) => merit(pointOf(x) - pointOf(y))))));
}

// `marks` are start and end offsets in code points, as Python counts them.
function marked(text, marks, tag) {
  if (!text) return make("div", { className: "soft" }, "(empty)");
  const characters = Array.from(text);
  const element = make("div", { className: "text", dir: "auto" });
  let at = 0;
  for (let i = 0; i < marks.length; i += 2) {
    let [start, end] = [Math.max(at, marks[i]), Math.max(at, marks[i + 1])];
    if (start === end) continue;
    // A combining mark is drawn on its base, so the two are highlighted together.
    while (start > at && /\p{M}/u.test(characters[start] ?? "")) start--;
    while (/\p{M}/u.test(characters[end] ?? "")) end++;
    const wrong = characters.slice(start, end).join("").replace(/^\n+$/, (breaks) => "↵\n".repeat(breaks.length));
    element.append(characters.slice(at, start).join(""), make(tag, {}, wrong));
    at = end;
  }
  element.append(characters.slice(at).join(""));
  return element;
}

function sampleRows(i) {
  const diffs = data.systems.map((system) => system.diffs[i]);
  // In a comparison the reference shows what the loser missed.
  const [, , reference, missed] = diffs[paired && winner(valueOf(i)) === "a" ? 1 : 0];
  const others = data.references[i].filter((other) => other !== reference);
  const scores = state.metric.samples.map((values) => make("td", { className: "number" }, format(values[i])));
  const about = [data.questions?.[i], data.remarks?.[i]].filter(Boolean);
  const flags = [...(filters.get("flag")?.sets ?? [])].filter(([, members]) => members.has(i));
  const name = make("td", { className: "soft", rowSpan: about.length ? 2 : 1 }, make("bdi", {}, data.ids[i]),
    make("div", {}, flags.map(([flag]) => make("span", { className: "flag" }, flag))));
  const row = make("tr", { onclick: () => row.classList.add("open") }, !about.length && name,
    make("td", {}, marked(reference, missed, "del"), others.length > 0 &&
      make("details", { className: "soft" }, make("summary", {}, `${others.length} more accepted`),
        others.map((other) => marked(other, [], "del")))),
    diffs.map(([prediction, added]) => make("td", {}, marked(prediction, added, "ins"))), scores,
    paired && make("td", { className: `number ${winner(valueOf(i))}` }, format(valueOf(i), state.metric, true)));
  if (!about.length) return [row];
  const lines = about.map((text) => marked(text, [], "del"));
  return [make("tr", { className: "about" }, name, make("td", { className: "soft", colSpan: row.cells.length }, lines)), row];
}

const collator = new Intl.Collator(undefined, { numeric: true });
let idRanks;
function idRank(i) {
  if (!idRanks) {
    idRanks = new Uint32Array(data.ids.length);
    Array.from(data.ids.keys()).sort((x, y) => collator.compare(data.ids[x], data.ids[y]))
      .forEach((sample, rank) => { idRanks[sample] = rank; });
  }
  return idRanks[i];
}

// A column with a key can be sorted; `down` starts it from the largest, so that the worst lead.
function columns() {
  const down = !state.metric.higher_is_better;
  const scores = state.metric.samples.map((values, at) =>
    ({ title: paired ? "AB"[at] : state.metric.name, key: (i) => values[i], down, className: "number" }));
  return [{ title: "Id", key: idRank }, { title: "Reference" },
    ...(paired ? [{ title: "A's prediction" }, { title: "B's prediction" }] : [{ title: "Prediction" }]),
    ...scores, ...(paired ? [{ title: "A − B", key: valueOf, down, className: "number" }] : [])];
}

const fold = (text) => text.normalize("NFKC").toLowerCase();
const haystacks = [];
const haystack = (i) => (haystacks[i] ??= fold([data.ids[i], data.questions?.[i], data.remarks?.[i],
  ...data.references[i], ...data.systems.flatMap(({ diffs }) => [diffs[i][0], diffs[i][2]])].join("\n")));

function select() {
  const query = fold(byId("search").value);
  const tests = [...filters.values()].filter(({ menu }) => menu.selectedIndex > 0)
    .map(({ menu, sets }) => sets.get(menu.value)).map((members) => (i) => members.has(i));
  if (state.bin !== null) tests.push((i) => binOf(valueOf(i)) === state.bin && !(paired && valueOf(i) === 0));
  if (query) tests.push((i) => haystack(i).includes(query));

  const all = columns();
  const sorted = all[state.column ?? all.length - 1];
  const sign = Boolean(sorted.down) === state.reversed ? 1 : -1;
  state.rows = Array.from(data.ids.keys()).filter((i) => tests.every((test) => test(i)))
    .sort((x, y) => sign * (sorted.key(x) - sorted.key(y)));

  const heads = all.map((column, at) => {
    const onclick = () => {
      Object.assign(state, { column: at, reversed: column === sorted && !state.reversed });
      select();
      byId("samples").tHead.rows[0].cells[at].firstChild.focus();
    };
    const ariaSort = column === sorted ? (sign > 0 ? "ascending" : "descending") : null;
    return make("th", { className: column.className ?? "", ariaSort },
      column.key ? make("button", { onclick }, column.title) : column.title);
  });
  byId("samples").tHead.replaceChildren(make("tr", {}, heads));
  byId("samples").tBodies[0].replaceChildren();
  byId("count").textContent = `${count(state.rows.length)} of ${count(data.ids.length)}`;
  state.shown = 0;
  showMore();
}

function showMore() {
  byId("samples").tBodies[0].append(...state.rows.slice(state.shown, state.shown + PAGE).flatMap(sampleRows));
  state.shown += PAGE;
  byId("more").hidden = state.shown >= state.rows.length;
}

function addFilter(name, title, sets) {
  const options = [...sets.keys()].map((label) => make("option", { value: label }, label));
  const menu = make("select", { name, ariaLabel: title, onchange: select }, make("option", { value: "" }, title), options);
  filters.set(name, { menu, sets });
  byId("filters").append(menu);
}

function showAll() {
  showScores();
  showDistribution();
  showSlices();
  select();
}

const toSets = (groups) => new Map(groups.map(([label, members]) => [label, new Set(members)]));
const wonBy = (side) => ({ has: (i) => winner(valueOf(i)) === side });
if (paired) addFilter("winner", "Any winner", new Map([["A wins", wonBy("a")], ["B wins", wonBy("b")], ["Ties", wonBy("")]]));
if (data.flags.length) addFilter("flag", "Any flag", toSets(data.flags));
for (const [field, groups] of data.slices) addFilter(`by ${field}`, `Any ${field}`, toSets(groups));

const names = data.systems.map((system) => system.name);
document.title = `${names.join(" vs ")} · docscore`;
byId("title").append(...(paired
  ? [make("span", { className: "a" }, "A "), make("bdi", {}, names[0]), make("br", {}), make("span", { className: "b" }, "B "), make("bdi", {}, names[1])]
  : names));
byId("notes").append(...data.notes.map((note) => make("li", {}, note)));
byId("search").oninput = select;
byId("more").onclick = showMore;
showConfusions();
showAll();
