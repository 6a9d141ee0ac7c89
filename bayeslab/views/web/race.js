// Several searches side by side, all at the same number of tests.

class RaceTrack {
  constructor(root, data) {
    this.lanes = data.runners.map((runner) => {
      const nodes = data.graph.nodes.map((node) => ({ ...node, stays: runner.stays[node.id] }));
      const replay = new Replay(runner, nodes.length);
      const edges = data.graph.edges.map((edge) => ({ ...edge, unconfirmed: false }));
      const scene = new Scene({ ...data.graph, nodes, edges }, replay, { quiet: true });
      const status = element("span");
      const title = element("header", { style: `border-color: ${runner.colour}` }, element("b", {}, runner.title), status);
      return { replay, scene, status, ending: runner.ending, tests: runner.frames.tests, element: element("section", { "aria-label": runner.title }, title, scene.stage.element) };
    });
    this.last = Math.max(1, ...this.lanes.map((lane) => lane.tests.at(-1)));
    this.clock = element("output", { class: "clock" });
    const speed = SPEEDS.find((s) => this.last / s <= 40) ?? SPEEDS.at(-1);
    this.partings = new Partings(data.partings, (tests) => this.transport.go(tests));
    this.transport = new Transport(this, speed, { extras: [this.partings.menu, this.clock] });
    root.append(element("div", { class: "main" }, element("div", { class: "lanes" }, ...this.lanes.map((lane) => lane.element)), this.partings.reasons, this.transport.element));
    for (const { scene } of this.lanes) scene.start();
    this.transport.listen();
    this.seek(0);
  }

  step(direction, from) {
    return Math.max(0, Math.min(this.last, from + direction));
  }

  seek(tests) {
    this.position = tests;
    this.clock.textContent = `${formatCount(tests)} tests`;
    const choices = this.partings.showAt(tests);
    for (const [number, lane] of this.lanes.entries()) {
      const spotlight = choices.find((choice) => choice.lane === number);
      lane.element.hidden = choices.length > 0 && !spotlight;
      if (spotlight !== lane.scene.spotlight) lane.shown = null;
      lane.scene.spotlight = spotlight;
      const frame = Math.max(0, lane.tests.findLastIndex((spent) => spent <= tests));
      if (frame === lane.shown) continue;
      lane.replay.seek((lane.shown = frame));
      lane.status.textContent = lane.scene.ended ? `${lane.ending} after ${formatCount(lane.tests.at(-1))} tests` : `${formatCount(lane.replay.now("edges"))} edges left`;
      lane.scene.stage.redraw();
    }
  }

  update() {
    for (const { scene } of this.lanes) scene.stage.restyle();
  }

  destroy() {
    this.transport.destroy();
    for (const { scene } of this.lanes) scene.stage.destroy();
  }
}
