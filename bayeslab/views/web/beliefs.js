// A network with belief bars. The boxes are real buttons laid over the canvas, so they take the
// keyboard and screen readers; vis moves the view under them.

class Beliefs {
  constructor(root, data, send) {
    this.send = send;
    this.clicks = data.clicks;
    this.stage = new Stage(data.graph, this, { maxScale: 1.3 });
    this.boxes = data.graph.nodes.map((node) => this.box(node));
    this.layer = element("div", { class: "boxes" }, ...this.boxes.map((box) => box.element));
    this.layer.onwheel = (event) => {
      event.preventDefault();
      this.stage.canvas.querySelector("canvas").dispatchEvent(new WheelEvent("wheel", event));
    };
    this.stage.canvas.after(this.layer);
    const key = legend([
      ["pill target", "target"],
      ["pill evidence", "evidence"],
      ...(data.graph.edges.some((e) => e.chosen) ? [["line dashed", "direction not decided by the data"]] : []),
    ]);
    this.method = element("span", { class: "note" });
    key.append(this.method, this.stage.zoomButtons());
    root.append(element("div", { class: "main" }, this.stage.element, key));
    this.stage.start();
  }

  box(node) {
    const rows = node.states.map((state, index) => {
      const [bar, value] = [element("i"), element("output")];
      const attributes = { "aria-label": `${node.name}: ${state}`, title: `${node.name}: ${state}`, onclick: () => this.toggle(node.id, index) };
      return { bar, value, button: element("button", attributes, bar, element("span", {}, state), value) };
    });
    const made = element("div", { class: `box${node.target ? " target" : ""}`, role: "group", "aria-label": node.name }, element("header", {}, node.name), ...rows.map((row) => row.button));
    Object.assign(made.style, { width: `${node.w}px`, height: `${node.h}px` });
    made.addEventListener("focusin", () => this.bringIntoView(node.id));
    return { element: made, rows };
  }

  toggle(id, state) {
    this.evidence[id] = this.evidence[id] === state ? -1 : state;
    this.markEvidence();
    // The whole map goes each time, so that a quick click is never lost between two runs.
    this.send("evidence", { clicks: ++this.clicks, states: [...this.evidence] });
  }

  update(data) {
    if (data.clicks >= this.clicks) {
      this.clicks = data.clicks;
      this.evidence = [...data.evidence];
    }
    this.boxes.forEach(({ rows }, id) =>
      rows.forEach(({ bar, value }, state) => {
        const belief = data.beliefs?.[id][state];
        bar.style.width = `${100 * (belief ?? 0)}%`;
        value.textContent = belief === undefined ? "–" : percent(belief);
      }),
    );
    this.method.textContent = data.method;
    this.layer.dataset.clicks = data.clicks;
    this.markEvidence();
    this.stage.restyle();
  }

  markEvidence() {
    this.boxes.forEach(({ element: box, rows }, id) => {
      box.classList.toggle("observed", this.evidence[id] >= 0);
      rows.forEach(({ button }, state) => button.setAttribute("aria-pressed", this.evidence[id] === state));
    });
  }

  bringIntoView(id) {
    const [x, y] = this.stage.at[id];
    const seen = this.stage.network.canvasToDOM({ x, y });
    const { clientWidth, clientHeight } = this.stage.canvas;
    if (seen.x < 0 || seen.y < 0 || seen.x > clientWidth || seen.y > clientHeight) {
      this.stage.network.moveTo({ position: { x, y } });
    }
  }

  node() {}

  edges(ctx) {
    for (const { from, to, chosen } of this.stage.graph.edges) {
      this.stage.drawEdge(ctx, from, to, { colour: this.stage.colours.ink, alpha: 0.55, width: 1.3, dash: chosen ? [6, 4] : [], arrow: true });
    }
  }

  drawn() {
    const origin = this.stage.network.canvasToDOM({ x: 0, y: 0 });
    this.layer.style.transform = `translate(${origin.x}px, ${origin.y}px) scale(${this.stage.scale})`;
    this.stage.graph.nodes.forEach(({ id, w, h }) => {
      const [x, y] = this.stage.at[id];
      Object.assign(this.boxes[id].element.style, { left: `${x - w / 2}px`, top: `${y - h / 2}px` });
    });
  }

  destroy() {
    this.stage.destroy();
  }
}

// Only what is certain shows as 0 or 100.
function percent(belief) {
  if (belief > 0 && belief < 0.0005) return "<0.1";
  if (belief >= 0.9995 && belief < 1 - 1e-12) return ">99.9";
  return belief === 0 || belief >= 0.9995 ? String(Math.round(100 * belief)) : (100 * belief).toFixed(1);
}
