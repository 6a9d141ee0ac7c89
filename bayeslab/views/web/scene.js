// Paints one moment of a replay on a stage.

const CROWD = 150; // past this many edges, the undecided ones become hairlines
const BLOCK = 128;

class Scene {
  // A quiet scene lights nothing up.
  constructor(graph, replay, { quiet = false, ...options } = {}) {
    this.quiet = quiet;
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
    const crowded = replay.edges.size > (this.ended ? 5 * CROWD : CROWD) && stage.canvas.clientWidth > 0;
    if (crowded) this.hairlines(ctx);
    const alpha = this.ended ? 0.75 : Math.max(0.2, Math.min(0.6, 3 / Math.sqrt(replay.edges.size)));
    for (const [key, state] of replay.edges) {
      if (crowded && state === Edge.OPEN) continue;
      const [a, b] = replay.ends(key);
      const confidence = this.ended ? this.confidence?.edges[`${a} ${b}`] : undefined;
      const look = { colour: ink, alpha: state === Edge.OPEN ? alpha : 0.75, width: this.quiet ? 1 : this.ended ? 1.8 : 1.3 };
      if (this.ended && this.details.get(key)?.unconfirmed) look.dash = [2, 4];
      if (confidence !== undefined) look.width = 0.5 + 4 * confidence ** 2;
      this.edge(ctx, a, b, state, look);
      if (confidence < 0.995) stage.drawTag(ctx, stage.middle(a, b), `${Math.round(100 * confidence)}%`, ink);
    }
    if (this.spotlight?.tested.length === 2) stage.drawEdge(ctx, ...this.spotlight.tested, { colour: tested, width: 4 });
    if (this.quiet || this.spotlight) return;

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

  // Thousands of lines take too long to draw for each frame. So those that the next few changes do
  // not touch are kept as a picture, and only the rest are drawn afresh.
  hairlines(ctx) {
    const { replay, stage } = this;
    const block = Math.floor(replay.applied / BLOCK);
    const moment = [block, ctx.getTransform(), ctx.canvas.width, ctx.canvas.height, stage.colours.ink, stage.drags].join();
    if (this.crowd?.moment !== moment) {
      const changing = new Set(Array.from({ length: BLOCK }, (_, i) => replay.keyOf(block * BLOCK + i)));
      const picture = Object.assign(this.crowd?.picture ?? element("canvas"), { width: ctx.canvas.width, height: ctx.canvas.height });
      this.crowd = { moment, changing, picture, alpha: Math.max(0.04, 4 / Math.sqrt(replay.edges.size)) };
      picture.getContext("2d").setTransform(ctx.getTransform());
      this.lines(picture.getContext("2d"), [...replay.edges.keys()].filter((key) => !changing.has(key)));
    }
    ctx.save();
    this.lines(ctx, this.crowd.changing);
    ctx.resetTransform();
    ctx.globalAlpha = 1;
    ctx.drawImage(this.crowd.picture, 0, 0);
    ctx.restore();
  }

  lines(ctx, keys) {
    const { replay, stage } = this;
    Object.assign(ctx, { strokeStyle: stage.colours.ink, globalAlpha: this.crowd.alpha, lineWidth: 0.95 / stage.scale / devicePixelRatio });
    ctx.beginPath();
    for (const key of keys) {
      if (replay.edges.get(key) !== Edge.OPEN) continue;
      const [a, b] = replay.ends(key);
      ctx.moveTo(...stage.at[a]);
      ctx.lineTo(...stage.at[b]);
    }
    ctx.stroke();
  }

  // The ends of the edge near a point, or no nodes.
  edgeAt({ x, y }) {
    const { replay, stage } = this;
    const distance = ([px, py], [qx, qy]) => {
      const along = ((x - px) * (qx - px) + (y - py) * (qy - py)) / ((qx - px) ** 2 + (qy - py) ** 2 || 1);
      const t = Math.max(0, Math.min(1, along));
      return Math.hypot(px + t * (qx - px) - x, py + t * (qy - py) - y);
    };
    let [nearest, ends] = [8 / stage.scale, []];
    for (const key of replay.edges.keys()) {
      const pair = replay.ends(key);
      const points = stage.path(...pair);
      const away = Math.min(...points.slice(1).map((point, i) => distance(points[i], point)));
      if (away < nearest) [nearest, ends] = [away, pair];
    }
    return ends;
  }

  node(ctx, node, x, y) {
    const out = this.ended ? !node.stays : this.replay.applied > 0 && !node.target && !this.replay.degrees[node.id];
    const confidence = this.ended ? this.confidence?.nodes[node.id] : undefined;
    const borderWidth = confidence ? 0.5 + 4 * confidence ** 2 : 1;
    this.stage.drawPill(ctx, node, x, y, { ...this.stage.plainLook(node), borderWidth, alpha: out ? 0.35 : 1 });
    if (confidence >= 0.1) this.stage.drawTag(ctx, [x + node.w / 2, y - node.h / 2], `${Math.round(100 * confidence)}%`, this.stage.colours.ink);
  }

  // The lit nodes go on top, and stay readable however far the view is zoomed out.
  drawn(ctx) {
    const { replay, stage } = this;
    const { tested, given, target, panel, ink } = stage.colours;
    const test = this.spotlight ?? (this.ended || this.quiet || this.picked.length ? null : { tested: [replay.now("x"), replay.now("y")], given: replay.given });
    const lit = test ? [...test.given.map((id) => [id, given]), ...test.tested.map((id) => [id, tested])] : [];
    const zoom = Math.max(1, 0.8 / stage.scale);
    for (const [id, colour] of [...lit, ...this.picked.map((id) => [id, tested]), [this.hovered, null]]) {
      const node = stage.graph.nodes[id];
      if (!node || (!colour && zoom === 1 && !node.dot && node.shortName === node.name)) continue;
      const look = { fill: colour ?? panel, text: colour ? "#111" : ink, border: node.target ? target : (colour ?? ink), borderWidth: node.target ? 3 : 1 };
      stage.drawPill(ctx, node, ...stage.at[id], { ...look, named: true, zoom: colour ? zoom : zoom * 1.01 });
    }
  }
}
