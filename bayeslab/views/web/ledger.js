// The player's side panel: counters, chapters, the two stores of edges, and the separator weights.

const MOST_LISTED = 60;
const MOST_WEIGHTS = 6;

class Ledger {
  // go(frame) moves the replay; ask(a, b) opens "Why this edge?", if there is a server to ask.
  constructor(replay, go, ask) {
    Object.assign(this, { replay, go, ask });
    this.counters = [];
    const count = (column, name = column) => {
      this.counters.push([column, element("b", { "data-counter": name })]);
      return this.counters.at(-1)[1];
    };
    this.chapters = [...replay.chapters, { at: replay.last, title: "Result" }].map(({ at, title, kind }) =>
      this.row(title, ["target", "neighbour", "spouse"].includes(kind) ? kind : "", () => go(at)),
    );
    this.tabs = ["Chapters", "Removed", "Kept"].map((name) => element("button", { onclick: () => this.open(name) }, name));
    this.list = element("nav");
    this.weights = element("div", { class: "weights", title: "Sets of the heaviest members are tried first" });
    this.element = element(
      "aside",
      {},
      element("div", { class: "counters" }, element("div", {}, count("tests"), "tests"), element("div", {}, count("edges"), "edges left")),
      element(
        "div",
        { class: "stores", title: "What one search has found, the next need not test again. A removed edge spares at least one test." },
        ...["Store", "Edges", "Tests spared"].map((heading) => element("small", {}, heading)),
        ...[element("span", {}, "Removed"), count("removed"), count("spared_by_removed")],
        ...[element("span", {}, "Kept"), count("edges", "kept"), count("spared_by_kept")],
      ),
      element("div", { class: "tabs" }, ...this.tabs),
      this.list,
      ...(replay.rewards.length ? [this.weights] : []),
      ...(ask ? [element("button", { class: "why", title: "Or click an edge, or two nodes (W)", onclick: () => this.askAboutNow() }, "Why this edge?")] : []),
    );
    this.open("Chapters");
  }

  row(title, note, onclick) {
    return element("button", { onclick, title: `${title} ${note}` }, element("span", {}, title), element("small", {}, note));
  }

  askAboutNow() {
    this.ask?.(this.replay.now("x"), this.replay.now("y"));
  }

  open(tab) {
    this.tab = tab;
    for (const button of this.tabs) button.setAttribute("aria-pressed", button.textContent === tab);
    this.list.setAttribute("aria-label", tab);
    this.list.replaceChildren(...(tab === "Chapters" ? this.chapters : []));
    this.listedAt = this.weighedAt = this.chapter = null;
    this.show();
  }

  show() {
    const { replay } = this;
    for (const [column, output] of this.counters) output.textContent = formatCount(replay.now(column));
    if (this.tab === "Chapters") this.markChapter();
    else if (this.listedAt !== replay.applied) this.list.replaceChildren(...(this.tab === "Kept" ? this.kept() : this.removed()));
    this.listedAt = replay.applied;
    if (replay.rewards.length) this.weigh();
  }

  markChapter() {
    const { frame, last, chapters } = this.replay;
    const current = this.chapters[frame === last ? chapters.length : chapters.findLastIndex((c) => c.at <= frame)];
    if (!current || current === this.chapter) return;
    for (const button of this.chapters) button.removeAttribute("aria-current");
    (this.chapter = current).setAttribute("aria-current", "step");
    this.list.scrollTop = current.offsetTop - this.list.clientHeight / 2;
  }

  // The latest first, each with its separating set.
  removed() {
    const { frames, names, sets } = this.replay;
    const rows = [];
    for (let frame = this.replay.frame; frame >= 0 && rows.length < MOST_LISTED; frame--) {
      if (frames.kind[frame] !== Kind.REMOVAL) continue;
      const given = sets[frames.set[frame]].map((id) => names[id]).join(", ");
      rows.push(this.row(`${names[frames.x[frame]]} – ${names[frames.y[frame]]}`, given && `given ${given}`, () => this.go(frame)));
    }
    return rows;
  }

  kept() {
    const { edges, names } = this.replay;
    const rows = [...edges.keys()].slice(0, MOST_LISTED).map((key) => {
      const [a, b] = this.replay.ends(key);
      return this.row(`${names[a]} – ${names[b]}`, "", () => this.ask?.(a, b));
    });
    return edges.size > MOST_LISTED ? [...rows, element("small", {}, `and ${formatCount(edges.size - MOST_LISTED)} more`)] : rows;
  }

  weigh() {
    const { names, given } = this.replay;
    const moment = `${this.replay.applied} ${given}`;
    if (moment === this.weighedAt) return;
    this.weighedAt = moment;
    const weights = this.replay.weights.slice(0, MOST_WEIGHTS);
    const bars = weights.map(([id, weight]) =>
      element(
        "div",
        { class: given.includes(id) && this.replay.frame < this.replay.last ? "given" : "" },
        element("i", { style: `width: ${(100 * weight) / weights[0][1]}%` }),
        element("span", {}, names[id]),
        element("output", {}, String(Number(weight.toFixed(1)))),
      ),
    );
    this.weights.replaceChildren(element("header", {}, "Separator weights"), ...(bars.length ? bars : [element("small", {}, "A column gains weight each time it helps to remove an edge.")]));
  }
}
