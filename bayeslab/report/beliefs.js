// The report's picture takes clicks. It follows views/web/junction.js in one scope.
/* global JunctionTree */

const tree = new JunctionTree(JSON.parse(document.getElementById("model")?.textContent ?? ""));

/** @param {number} belief */
function percent(belief) {
  if (belief > 0 && belief < 0.0005) return "<0.1";
  if (belief >= 0.9995 && belief < 1 - 1e-12) return ">99.9";
  return belief === 0 || belief >= 0.9995 ? String(Math.round(100 * belief)) : (100 * belief).toFixed(1);
}

const rows = [...document.querySelectorAll("[data-variable]")].flatMap((box) => {
  const name = box.getAttribute("data-variable") ?? "";
  const states = [...box.querySelectorAll(".state")];
  return states.map((element, state) => ({ element, name, state, weights: states.map((other) => Number(other === element)) }));
});
/** @type {Map<string, number[]>} */
let evidence = new Map();

/** @param {Map<string, number[]>} findings */
function show(findings) {
  const beliefs = tree.beliefsGiven(findings);
  document.getElementById("impossible")?.toggleAttribute("hidden", beliefs !== null);
  if (!beliefs) return;
  evidence = findings;
  document.getElementById("clear")?.toggleAttribute("hidden", !findings.size);
  for (const { element, name, state, weights } of rows) {
    const belief = beliefs.get(name)?.[state] ?? NaN;
    const width = Number(element.querySelector(".room")?.getAttribute("width"));
    element.querySelector(".bar")?.setAttribute("width", String(width * belief));
    element.querySelector(".figure")?.replaceChildren(percent(belief));
    element.setAttribute("data-belief", String(belief));
    element.setAttribute("aria-pressed", String(findings.get(name) === weights));
  }
}

/**
 * @param {string} name
 * @param {number[]} weights
 */
function toggle(name, weights) {
  const findings = new Map(evidence);
  if (findings.get(name) === weights) findings.delete(name);
  else findings.set(name, weights);
  show(findings);
}

for (const { element, name, weights } of rows) {
  element.setAttribute("role", "button");
  element.setAttribute("tabindex", "0");
  element.setAttribute("aria-label", `${name}: ${element.getAttribute("data-state")}`);
  element.addEventListener("click", () => toggle(name, weights));
  element.addEventListener("keydown", (event) => {
    if (event instanceof KeyboardEvent && ["Enter", " "].includes(event.key)) {
      event.preventDefault();
      toggle(name, weights);
    }
  });
}
document.getElementById("clear")?.addEventListener("click", () => show(new Map()));
show(evidence);
