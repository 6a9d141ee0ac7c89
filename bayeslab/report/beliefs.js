// Exact beliefs in the report, by Hugin's two passes over the junction tree that live.py wrote.

/**
 * @typedef {{name: string, size: number, family: number[], table: string, tableClique: number, smallestClique: number}} Variable
 * @typedef {{members: number[], separator: number[], parent: number}} Clique
 * @typedef {{variables: Variable[], cliques: Clique[]}} Model  Children come before their parents.
 */

/** @type {Model} */
const model = JSON.parse(document.getElementById("model")?.textContent ?? "");

/** @param {number[]} members */
function cellCount(members) {
  return members.reduce((count, member) => count * model.variables[member].size, 1);
}

/**
 * For each cell of a clique, the cell that agrees with it in a table over some of its members.
 * @param {number} clique
 * @param {number[]} some
 */
function projection(clique, some) {
  let places = new Uint32Array(1);
  for (const member of model.cliques[clique].members) {
    const { size } = model.variables[member];
    const stride = some.includes(member) ? cellCount(some.slice(some.indexOf(member) + 1)) : 0;
    const earlier = places;
    places = new Uint32Array(earlier.length * size).map((_, i) => earlier[Math.floor(i / size)] + (i % size) * stride);
  }
  return places;
}

/**
 * @param {Float64Array} cells
 * @param {Uint32Array} places
 * @param {Float64Array} table
 */
function multiply(cells, places, table) {
  for (let i = 0; i < cells.length; i++) cells[i] *= table[places[i]];
}

/**
 * The cells summed onto a smaller table, and scaled to a total of 1. NaN if they are all zero.
 * @param {Float64Array} cells
 * @param {Uint32Array} places
 * @param {number} size
 */
function marginal(cells, places, size) {
  const sums = new Float64Array(size);
  for (let i = 0; i < cells.length; i++) sums[places[i]] += cells[i];
  const total = sums.reduce((sum, value) => sum + value);
  return sums.map((value) => value / total);
}

const priors = model.cliques.map(({ members }) => new Float64Array(cellCount(members)).fill(1));
for (const { family, table, tableClique } of model.variables) {
  const bytes = Uint8Array.from(atob(table), (letter) => letter.charCodeAt(0));
  multiply(priors[tableClique], projection(tableClique, family), new Float64Array(bytes.buffer));
}
const links = model.cliques
  .map(({ separator, parent }, child) => ({
    child,
    parent,
    size: cellCount(separator),
    inChild: projection(child, separator),
    inParent: projection(parent, separator),
  }))
  .filter(({ child, parent }) => child !== parent);
const readouts = model.variables.map(({ smallestClique }, number) => projection(smallestClique, [number]));

/**
 * Every variable's posterior.
 * @param {Map<number, number>} findings  The state of each observed variable.
 */
function beliefsGiven(findings) {
  const cells = priors.map((prior) => prior.slice());
  for (const [number, state] of findings) {
    const { size, smallestClique } = model.variables[number];
    const agrees = new Float64Array(size);
    agrees[state] = 1;
    multiply(cells[smallestClique], readouts[number], agrees);
  }
  const sentUp = links.map(({ child, parent, size, inChild, inParent }) => {
    const message = marginal(cells[child], inChild, size);
    multiply(cells[parent], inParent, message);
    return message;
  });
  for (let i = links.length - 1; i >= 0; i--) {
    const { child, parent, size, inChild, inParent } = links[i];
    const news = marginal(cells[parent], inParent, size).map((value, j) => value && value / sentUp[i][j]);
    multiply(cells[child], inChild, news);
  }
  return model.variables.map(({ size, smallestClique }, number) => marginal(cells[smallestClique], readouts[number], size));
}

/** @param {number} belief */
function percent(belief) {
  if (belief > 0 && belief < 0.0005) return "<0.1";
  if (belief >= 0.9995 && belief < 1 - 1e-12) return ">99.9";
  return belief === 0 || belief >= 0.9995 ? String(Math.round(100 * belief)) : (100 * belief).toFixed(1);
}

const rows = [...document.querySelectorAll("[data-variable]")].flatMap((box) => {
  const name = box.getAttribute("data-variable");
  const number = model.variables.findIndex((variable) => variable.name === name);
  return [...box.querySelectorAll(".state")].map((element, state) => ({ element, name, number, state }));
});
/** @type {Map<number, number>} */
let evidence = new Map();

/** @param {Map<number, number>} findings */
function show(findings) {
  const beliefs = beliefsGiven(findings);
  const isPossible = beliefs.every((belief) => !Number.isNaN(belief[0]));
  document.getElementById("impossible")?.toggleAttribute("hidden", isPossible);
  if (!isPossible) return;
  evidence = findings;
  document.getElementById("clear")?.toggleAttribute("hidden", !findings.size);
  for (const { element, number, state } of rows) {
    const belief = beliefs[number][state];
    const width = Number(element.querySelector(".room")?.getAttribute("width"));
    element.querySelector(".bar")?.setAttribute("width", String(width * belief));
    element.querySelector(".figure")?.replaceChildren(percent(belief));
    element.setAttribute("data-belief", String(belief));
    element.setAttribute("aria-pressed", String(findings.get(number) === state));
  }
}

/**
 * @param {number} number
 * @param {number} state
 */
function toggle(number, state) {
  const findings = new Map(evidence);
  if (findings.get(number) === state) findings.delete(number);
  else findings.set(number, state);
  show(findings);
}

for (const { element, name, number, state } of rows) {
  element.setAttribute("role", "button");
  element.setAttribute("tabindex", "0");
  element.setAttribute("aria-label", `${name}: ${element.getAttribute("data-state")}`);
  element.addEventListener("click", () => toggle(number, state));
  element.addEventListener("keydown", (event) => {
    if (event instanceof KeyboardEvent && ["Enter", " "].includes(event.key)) {
      event.preventDefault();
      toggle(number, state);
    }
  });
}
document.getElementById("clear")?.addEventListener("click", () => show(new Map()));
show(evidence);
