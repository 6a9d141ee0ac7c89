// The state of a search at any frame. views/frames.py makes the frames.

const Edge = { ABSENT: 0, OPEN: 1, FORWARD: 2, BACKWARD: 3, CLASH: 4 };
const Kind = { TEST: 0, REMOVAL: 1, NOTE: 2, CHAPTER: 3, DIRECTION: 4, END: 5 };

class Replay {
  constructor(film, size) {
    Object.assign(this, film);
    this.size = size;
    this.last = this.frames.kind.length - 1;
    this.edges = new Map(); // from lower id * size + higher id to its state
    this.degrees = new Int32Array(size);
    this.before = []; // for each change, the state that it replaced
    this.applied = 0;
    this.seek(0);
  }

  seek(frame) {
    this.frame = Math.max(0, Math.min(this.last, frame));
    const wanted = this.frames.changes[this.frame];
    for (; this.applied < wanted; this.applied++) {
      this.before[this.applied] = this.change(this.applied, this.changes[3 * this.applied + 2]);
    }
    for (; this.applied > wanted; this.applied--) {
      this.change(this.applied - 1, this.before[this.applied - 1]);
    }
  }

  keyOf(change) {
    return this.changes[3 * change] * this.size + this.changes[3 * change + 1];
  }

  ends(key) {
    return [Math.floor(key / this.size), key % this.size];
  }

  change(index, state) {
    const key = this.keyOf(index);
    const old = this.edges.get(key) ?? Edge.ABSENT;
    if (state === Edge.ABSENT) this.edges.delete(key);
    else this.edges.set(key, state);
    const [a, b] = this.ends(key);
    const gain = (state !== Edge.ABSENT) - (old !== Edge.ABSENT);
    this.degrees[a] += gain;
    this.degrees[b] += gain;
    return old;
  }

  // A column's value in the current frame.
  now(column) {
    return this.frames[column][this.frame];
  }

  get given() {
    return this.sets[this.now("set")];
  }

  // The changes that the current frame made, as [lower id, higher id, new state].
  get latest() {
    const first = this.frames.changes[this.frame - 1] ?? 0;
    return Array.from({ length: this.applied - first }, (_, i) => this.changes.slice(3 * (first + i), 3 * (first + i + 1)));
  }

  // The nearest frame in a direction whose kind passes a test, or else the end that way.
  find(direction, wanted, from = this.frame) {
    let frame = from + direction;
    while (frame > 0 && frame < this.last && !wanted(this.frames.kind[frame])) frame += direction;
    return Math.max(0, Math.min(this.last, frame));
  }

  // The separator weights so far, as [node, weight], the heaviest first.
  get weights() {
    const weights = new Map();
    for (let i = 0; i < this.rewards.length && this.rewards[i] <= this.frame; i += 3) {
      weights.set(this.rewards[i + 1], (weights.get(this.rewards[i + 1]) ?? 0) + this.rewards[i + 2]);
    }
    return [...weights].sort((a, b) => b[1] - a[1]);
  }

  // The frame's sentence as nodes of the page, each name marked with its part in the step.
  get sentence() {
    const name = (id, part) => element("b", { class: part }, this.names[id]);
    const ended = this.now("kind") === Kind.END;
    const parts = {
      "{x}": () => [name(this.now("x"), ended ? "" : "tested")],
      "{y}": () => [name(this.now("y"), "tested")],
      "{figure}": () => [this.figures[this.now("figure")]],
      "{given}": () => this.given.flatMap((id, i, all) => [i === 0 ? "" : i < all.length - 1 ? ", " : " and ", name(id, ended ? "" : "given")]),
    };
    return this.templates[this.now("template")].split(/(\{\w+\})/).flatMap((piece) => parts[piece]?.() ?? [piece]);
  }
}
