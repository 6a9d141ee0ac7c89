// A learned graph against the true one, with a list of its mistakes.

// Each has a sign as well as a colour.
const MISTAKES = { extra: "+", missing: "−", reversed: "⇄", undecided: "?" };

class Truth {
  constructor(root, data) {
    this.stage = new Stage(data.graph, this);
    const { nodes, edges } = data.graph;
    const counter = (value, label) => element("div", {}, element("b", { "data-counter": label }, String(value)), label);
    const counters = ["right", ...Object.keys(MISTAKES)].map((status) => counter(data.counts[status] ?? 0, status === "undecided" ? "found, left open" : status));
    if (data.blanket_f1 !== null) counters.push(counter(data.blanket_f1.toFixed(2), "blanket F1"));
    const mistakes = Object.keys(MISTAKES).flatMap((status) => edges.filter((edge) => edge.status === status)).map((edge) => {
      const light = (lit) => () => {
        this.lit = lit;
        this.stage.redraw();
      };
      const handlers = { onmouseenter: light(edge), onfocus: light(edge), onmouseleave: light(null), onblur: light(null) };
      const [a, b] = [nodes[edge.from].name, nodes[edge.to].name];
      const title = {
        extra: `${a} – ${b} is extra`,
        missing: `${a} → ${b} is missing`,
        reversed: `${a} → ${b} was learned as ${b} → ${a}`,
        undecided: `${a} → ${b} was found, but left open`,
      }[edge.status];
      return element("li", { tabindex: 0, class: edge.status, ...handlers }, element("b", {}, title), edge.reason);
    });
    const key = legend([
      ["pill target", "target"],
      ["line", "right"],
      ["line extra", "+ extra"],
      ["line removed", "− missing"],
      ["line reversed", "⇄ reversed"],
      ["line dotted", "? left open, though decidable"],
    ]);
    key.append(element("span", { class: "note" }, "Shown before refinement"), this.stage.zoomButtons());
    const list = mistakes.length ? element("ul", { class: "mistakes", "aria-label": "Mistakes" }, ...mistakes) : element("p", {}, "No mistakes.");
    root.append(element("div", { class: "main" }, this.stage.element, key), element("aside", {}, element("div", { class: "counters" }, ...counters), list));
    this.stage.start();
  }

  edges(ctx) {
    const { colours } = this.stage;
    for (const edge of this.stage.graph.edges) {
      const ends = edge.status === "reversed" ? [edge.to, edge.from] : [edge.from, edge.to];
      if (edge === this.lit) this.stage.drawEdge(ctx, ...ends, { colour: colours.tested, width: 11, alpha: 0.45 });
      const colour = colours[edge.status] ?? colours.ink;
      const dash = { missing: [8, 5], undecided: [2, 4] }[edge.status] ?? [];
      this.stage.drawEdge(ctx, ...ends, { colour, dash, arrow: !edge.open, ...(edge.reason ? { width: 2.6 } : { alpha: 0.5 }) });
      if (edge.reason) this.stage.drawTag(ctx, this.stage.middle(...ends), MISTAKES[edge.status], colour);
    }
  }

  node(ctx, node, x, y) {
    this.stage.drawPill(ctx, node, x, y, { ...this.stage.plainLook(node), alpha: node.lost ? 0.45 : 1 });
  }

  update() {
    this.stage.restyle();
  }

  destroy() {
    this.stage.destroy();
  }
}
