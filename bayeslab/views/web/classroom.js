// The replay in front of a class: the method's pseudo-code, and a question before each test.

/* global element */
/* exported Pseudocode, Quiz */

class Pseudocode {
  /** @param {[number, string, string][]} lines  Each has its depth, its text and its step. */
  constructor(lines) {
    this.lines = lines.map(([depth, text, step]) => element("li", { style: `margin-left: ${0.7 * depth}em`, "data-step": step }, text));
    this.element = element("details", { class: "pseudocode" }, element("summary", {}, "Pseudo-code"), element("ol", {}, ...this.lines));
  }

  /** @param {ReplayOfASearch} replay */
  light({ frames, steps, frame, last }, isAsking = false) {
    const step = isAsking ? "pick" : frame < last && steps[frames.step[frame]];
    for (const line of this.lines) line.setAttribute("aria-current", String(line.dataset.step === step));
  }
}

class Quiz {
  /**
   * @param {ReplayOfASearch} replay
   * @param {(frame: number) => void} reveal
   */
  constructor(replay, reveal) {
    this.replay = replay;
    this.reveal = reveal;
    this.box = element("input", { type: "checkbox" });
    this.element = element("label", { title: "Pause before each test, and ask whether the edge will go" }, this.box, "Ask first");
    /** @type {number | null} The frame that is held back. */
    this.waiting = null;
    this.verdict = "";
  }

  /**
   * Whether to stop short of this frame. Asked for a second time, it is let through.
   * @param {number} frame
   */
  holdsBack(frame) {
    const isNew = frame > this.replay.frame && frame !== this.waiting;
    this.waiting = this.box.checked && isNew && ["test", "remove"].includes(this.stepAt(frame)) ? frame : null;
    return this.waiting !== null;
  }

  /**
   * @param {number} frame
   * @returns {Spotlight}
   */
  testAt(frame) {
    const { frames, sets } = this.replay;
    return { tested: [frames.x[frame], frames.y[frame]], given: sets[frames.set[frame]] };
  }

  /** @param {number} frame */
  question(frame) {
    const { tested, given } = this.testAt(frame);
    const named = (/** @type {number[]} */ ids, /** @type {string} */ part) =>
      ids.flatMap((id, i) => [i ? " and " : "", element("b", { class: part }, this.replay.names[id])]);
    const guess = (/** @type {string} */ label, /** @type {string} */ step) => {
      const answer = () => {
        this.verdict = this.stepAt(frame) === step ? "Right. " : "Not so. ";
        this.reveal(frame);
        this.verdict = "";
      };
      return element("button", { class: "guess", onclick: answer }, label);
    };
    const condition = given.length ? ["Given ", ...named(given, "given"), ", will"] : ["Given nothing, will"];
    return [element("span", {}, ...condition, " the edge between ", ...named(tested, "tested"), " go?"), guess("It goes", "remove"), guess("It stays", "test")];
  }

  /** @param {number} frame */
  stepAt(frame) {
    return this.replay.steps[this.replay.frames.step[frame]];
  }
}
