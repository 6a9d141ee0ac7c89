// Play, pause, step, scrub and speed, for anything with numbered positions.

const SPEEDS = [0.5, 1, 2, 5, 20, 100, 300, 1000, 3000, 10000]; // steps a second
const WANTS_KEYS = "input:not([type=checkbox]), select, textarea, [role=dialog], [role=radiogroup]";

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
      else if (this.playing) this.request = requestAnimationFrame(tick);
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
