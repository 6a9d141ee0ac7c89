// A node's table, to type in. A row counts once it sums to 1; until then it is marked, and kept as typed.

const ROUNDING = 0.0011;

class Grid {
  constructor(root, { parents, states, labels, taken, unfinished }, send) {
    this.ask = numbered(send, taken);
    const head = element("tr", {}, ...parents.map((name) => element("th", { class: "parent" }, name)), ...states.map((state) => element("th", {}, state)), element("th", {}, "Sum"));
    this.rows = labels.map((label, index) => {
      const row = { index, isPending: false, verdict: element("td", { class: "sum", role: "status" }) };
      const given = label.length ? ` given ${label.join(", ")}` : "";
      row.inputs = states.map((state, i) =>
        element("input", { inputmode: "decimal", "aria-label": `P(${state})${given}`, onfocus: (e) => e.target.select(), oninput: () => this.typed(row, i), onchange: () => this.commit(row) }),
      );
      row.element = element("tr", {}, ...label.map((state) => element("td", { class: "parent" }, state)), ...row.inputs.map((input) => element("td", {}, input)), row.verdict);
      if (unfinished[index]) {
        row.inputs.forEach((input, i) => (input.value = unfinished[index][i]));
        row.isPending = true;
      }
      return row;
    });
    this.rows.filter((row) => row.isPending).forEach((row) => this.check(row));
    root.append(element("table", {}, element("thead", {}, head), element("tbody", {}, ...this.rows.map((row) => row.element))));
  }

  update({ rows, taken }) {
    if (taken < this.ask.last) return; // an answer to an earlier edit
    for (const row of this.rows.filter((row) => !row.isPending)) this.fill(row, rows[row.index]);
  }

  fill(row, values) {
    row.inputs.forEach((input, i) => {
      const text = shortNumber(values[i]);
      if (input.value !== text) input.value = text;
    });
    this.check(row);
  }

  typed(row, i) {
    row.isPending = true;
    const value = readChance(row.inputs[i].value);
    if (row.inputs.length === 2 && value <= 1) row.inputs[1 - i].value = shortNumber(1 - value);
    this.check(row);
  }

  check(row) {
    const values = row.inputs.map((input) => readChance(input.value));
    const sum = values.reduce((a, b) => a + b);
    const isSound = Math.abs(sum - 1) <= ROUNDING;
    const scale = () => {
      this.fill(row, values.map((value) => value / sum));
      this.commit(row);
    };
    const mend = element("button", { title: "Scale the row to sum to 1", onclick: scale }, `${shortNumber(sum)}: scale`);
    row.verdict.replaceChildren(isSound ? "✓" : sum > 0 ? mend : "needs numbers, 0 to 1");
    row.element.classList.toggle("unsound", !isSound);
  }

  commit(row) {
    const values = row.inputs.map((input) => readChance(input.value));
    row.isPending = row.element.classList.contains("unsound");
    this.ask(row.index, row.isPending ? null : values, row.inputs.map((input) => input.value));
  }

  destroy() {}
}

const shortNumber = (value) => String(Number(value.toPrecision(6)));

// Takes 0.25, 0,25, 25% and 1/4. Anything else is NaN.
function readChance(text) {
  const [, top, bottom = 1, percent] = text.replace(",", ".").match(/^\s*([\d.]+(?:e-?\d+)?)(?:\/([\d.]+))?\s*(%?)\s*$/) ?? [];
  const value = top / bottom / (percent ? 100 : 1);
  return Number.isFinite(value) ? value : NaN;
}
