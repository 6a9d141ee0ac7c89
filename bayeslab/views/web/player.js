// Plays a search in the browser, with no round trip to the server.

const SPEEDS = [0.5, 1, 2, 5, 20, 100, 1000]; // steps a second
const WANTS_KEYS = "input:not([type=checkbox]), select, textarea, [role=dialog], [role=radiogroup]";

// Play, pause, step, scrub and speed, for anything with numbered positions.
class Transport {
  // film: { last, position, seek(position), step(direction, from) }
  constructor(film, speed, { before = [], after = [], extras = [] } = {}) {
    this.film = film;
    this.playing = false;
    this.toggle = iconButton("play", "Play", () => this.play(!this.playing), "Space");
    this.toggle.classList.add("primary");
    this.slider = element("input", { type: "range", min: 0, max: film.last, value: 0, "aria-label": "Position", oninput: () => this.go(this.slider.valueAsNumber) });
    this.speed = element("select", { "aria-label": "Speed" }, ...SPEEDS.map((s) => element("option", { value: s }, `${formatCount(s)} a second`)));
    this.speed.value = speed;
    this.element = element(
      "div",
      { class: "transport" },
      ...before,
      iconButton("back", "Step back", () => this.step(-1), "←"),
      this.toggle,
      iconButton("forward", "Step forward", () => this.step(1), "→"),
      ...after,
      this.slider,
      this.speed,
      ...extras,
    );
  }

  go(position) {
    this.play(false);
    this.show(position);
  }

  show(position) {
    this.film.seek(position);
    this.slider.value = this.film.position;
  }

  step(direction) {
    this.go(this.film.step(direction, this.film.position));
  }

  play(playing) {
    if (playing === this.playing) return;
    this.playing = playing;
    this.toggle.replaceChildren(icon(playing ? "pause" : "play"));
    this.toggle.setAttribute("aria-label", playing ? "Pause" : "Play");
    cancelAnimationFrame(this.request);
    if (!playing) return;
    if (this.film.position === this.film.last) this.show(0);
    let [due, then] = [1, performance.now()];
    const tick = (now) => {
      due += (Math.min(Math.max(now - then, 0), 250) / 1000) * this.speed.value;
      then = now;
      let position = this.film.position;
      for (; due >= 1; due--) position = this.film.step(1, position);
      if (position !== this.film.position) this.show(position);
      if (position === this.film.last) this.play(false);
      else this.request = requestAnimationFrame(tick);
    };
    this.request = requestAnimationFrame(tick);
  }

  // Listen to the whole page, except while the user is at a control that wants the key itself.
  listen(more = {}) {
    const keys = {
      " ": () => this.play(!this.playing),
      ArrowLeft: () => this.step(-1),
      ArrowRight: () => this.step(1),
      Home: () => this.go(0),
      End: () => this.go(this.film.last),
      ...more,
    };
    this.onkey = (event) => {
      const at = event.composedPath()[0];
      const isFree = at === this.slider || !at.closest?.(WANTS_KEYS);
      const pressesButton = event.key === " " && at.matches?.("button, summary, [type=checkbox]");
      if (!keys[event.key] || !isFree || pressesButton || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      keys[event.key]();
    };
    document.addEventListener("keydown", this.onkey);
  }

  destroy() {
    this.play(false);
    document.removeEventListener("keydown", this.onkey);
  }
}

class Player {
  constructor(root, data) {
    this.replay = new Replay(data, data.graph.nodes.length);
    this.scene = new Scene(data.graph, this.replay);
    this.sentence = element("p", { class: "sentence", role: "status" });
    this.everyTest = element("input", { type: "checkbox" });
    this.everyTest.disabled = !data.every_test;
    const steps = data.frames.kind.filter((kind) => kind !== Kind.TEST).length;
    const jump = (direction, kind) => () => this.transport.go(this.replay.find(direction, (k) => k === kind));
    this.transport = new Transport(this, steps < 60 ? 1 : steps < 200 ? 2 : steps < 1500 ? 5 : 100, {
      before: [iconButton("previous", "Previous chapter", jump(-1, Kind.CHAPTER), "[")],
      after: [iconButton("next", "Next chapter", jump(1, Kind.CHAPTER), "]")],
      extras: [element("label", { title: "Also stop at the tests that remove nothing" }, this.everyTest, "Every test")],
    });
    const key = legend([
      ["pill target", "target"],
      ["pill tested", "under test"],
      ["pill given", "conditioning set"],
      ["line removed", "removed"],
      ["line", "direction open"],
      ...(data.graph.edges.some((e) => e.unconfirmed) ? [["line dotted", "tested from one end"]] : []),
    ]);
    root.append(element("div", { class: "main" }, this.sentence, this.scene.stage.element, key, this.transport.element), this.sidePanel());
    this.scene.start();
    this.transport.listen({ "[": jump(-1, Kind.CHAPTER), "]": jump(1, Kind.CHAPTER), r: jump(1, Kind.REMOVAL) });
    this.seek(0);
  }

  get last() {
    return this.replay.last;
  }

  get position() {
    return this.replay.frame;
  }

  step(direction, from) {
    return this.replay.find(direction, (kind) => this.everyTest.checked || kind !== Kind.TEST, from);
  }

  seek(frame) {
    const { replay } = this;
    replay.seek(frame);
    this.sentence.replaceChildren(element("span", {}, ...replay.sentence));
    for (const [column, output] of Object.entries(this.counters)) output.textContent = formatCount(replay.now(column));
    this.markChapter(replay.frame === replay.last ? this.chapters.length - 1 : replay.chapters.findLastIndex((c) => c.at <= replay.frame));
    this.scene.stage.redraw();
  }

  sidePanel() {
    this.counters = {};
    const counter = (column, label) => element("div", {}, (this.counters[column] = element("b", { "data-counter": column })), label);
    this.chapters = [...this.replay.chapters, { at: this.last, title: "Result" }].map(({ at, title, kind }) =>
      element("button", { onclick: () => this.transport.go(at) }, element("span", {}, title), element("small", {}, ["target", "neighbour", "spouse"].includes(kind) ? kind : "")),
    );
    return element(
      "aside",
      {},
      element("div", { class: "counters" }, counter("tests", "tests"), counter("edges", "edges left")),
      element("nav", { "aria-label": "Chapters" }, ...this.chapters),
    );
  }

  markChapter(index) {
    const [old, current] = [this.chapter, this.chapters[index]];
    if (current === old) return;
    old?.removeAttribute("aria-current");
    this.chapter = current;
    if (!current) return;
    current.setAttribute("aria-current", "step");
    current.parentElement.scrollTop = current.offsetTop - current.parentElement.clientHeight / 2;
  }

  update() {
    this.scene.stage.readTheme();
    this.scene.stage.redraw();
  }

  destroy() {
    this.transport.destroy();
    this.scene.stage.destroy();
  }
}
