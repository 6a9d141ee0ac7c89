// Paints one moment of a replay on a stage.

const CROWD = 150; // past this many edges, the undecided ones become hairlines

class Scene {
  constructor(graph, replay, options) {
    this.replay = replay;
    this.stage = new Stage(graph, this, options);
    this.picked = [];
    this.hovered = -1;
    this.details = new Map(graph.edges.map((e) => [Math.min(e.from, e.to) * replay.size + Math.max(e.from, e.to), e]));
  }

  start() {
    this.stage.start();
    this.stage.network.on("hoverNode", ({ node }) => (this.hovered = node));
    this.stage.network.on("blurNode", () => (this.hovered = -1));
  }

  get ended() {
    return this.replay.frame === this.replay.last;
  }

  edges(ctx) {
    const { replay, stage } = this;
    const { ink, tested, removed } = stage.colours;
    const crowded = replay.edges.size > CROWD && !this.ended;
    if (crowded) this.hairlines(ctx);
    const alpha = this.ended ? 0.75 : Math.max(0.2, Math.min(0.6, 3 / Math.sqrt(replay.edges.size)));
    for (const [key, state] of replay.edges) {
      if (crowded && state === Edge.OPEN) continue;
      const { unconfirmed, confidence } = (this.ended && this.details.get(key)) || {};
      const look = { colour: ink, alpha: state === Edge.OPEN ? alpha : 0.75, width: this.ended ? 1.8 : 1.3 };
      if (unconfirmed) look.dash = [2, 4];
      if (confidence !== undefined) look.width = 0.5 + 4 * confidence ** 2;
      this.edge(ctx, Math.floor(key / replay.size), key % replay.size, state, look);
    }

    const [kind, x, y] = ["kind", "x", "y"].map((column) => replay.now(column));
    if (kind === Kind.TEST) stage.drawEdge(ctx, x, y, { colour: tested, width: 4 });
    if (kind === Kind.REMOVAL) stage.drawEdge(ctx, x, y, { colour: removed, width: 4, dash: [9, 6] });
    for (const [a, b, state] of kind === Kind.DIRECTION ? replay.latest : []) {
      this.edge(ctx, a, b, state, state === Edge.ABSENT ? { colour: removed, width: 2.5, dash: [9, 6] } : { colour: tested, width: 3 });
    }
    if (this.picked.length === 2) stage.drawEdge(ctx, ...this.picked, { colour: tested, width: 7, alpha: 0.4 });
  }

  edge(ctx, a, b, state, look) {
    if (state !== Edge.BACKWARD) this.stage.drawEdge(ctx, a, b, { ...look, arrow: state === Edge.FORWARD || state === Edge.CLASH });
    if (state === Edge.BACKWARD || state === Edge.CLASH) this.stage.drawEdge(ctx, b, a, { ...look, arrow: true });
  }

  hairlines(ctx) {
    const { replay, stage } = this;
    ctx.strokeStyle = stage.colours.ink;
    ctx.globalAlpha = Math.max(0.04, 4 / Math.sqrt(replay.edges.size));
    ctx.lineWidth = 0.95 / stage.scale / devicePixelRatio;
    ctx.beginPath();
    for (const [key, state] of replay.edges) {
      if (state !== Edge.OPEN) continue;
      ctx.moveTo(...stage.at[Math.floor(key / replay.size)]);
      ctx.lineTo(...stage.at[key % replay.size]);
    }
    ctx.stroke();
    ctx.globalAlpha = 1;
  }

  node(ctx, node, x, y) {
    const { ink, panel, target, belief } = this.stage.colours;
    const begun = this.replay.applied > 0;
    const out = this.ended ? !node.stays : begun && !node.target && !this.replay.degrees[node.id];
    const look = node.target ? { fill: target, text: "#fff", border: target } : { fill: node.dot ? belief : panel, text: ink, border: belief };
    this.stage.drawPill(ctx, node, x, y, { ...look, alpha: out ? 0.35 : 1 });
  }

  // The lit nodes go on top, and stay readable however far the view is zoomed out.
  drawn(ctx) {
    const { replay, stage } = this;
    const { tested, given, target, panel, ink } = stage.colours;
    const lit = this.ended ? [] : [...replay.given.map((id) => [id, given]), [replay.now("x"), tested], [replay.now("y"), tested]];
    const zoom = Math.max(1, 0.8 / stage.scale);
    for (const [id, colour] of [...lit, ...this.picked.map((id) => [id, tested]), [this.hovered, null]]) {
      const node = stage.graph.nodes[id];
      if (!node || (!colour && zoom === 1 && !node.dot && node.shortName === node.name)) continue;
      const look = { fill: colour ?? panel, text: colour ? "#111" : ink, border: node.target ? target : (colour ?? ink), borderWidth: node.target ? 3 : 1 };
      stage.drawPill(ctx, node, ...stage.at[id], { ...look, named: true, zoom: colour ? zoom : zoom * 1.01 });
    }
  }
}
