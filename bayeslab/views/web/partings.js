// Jump to where two searches of a race first choose different tests, and say why each chose its own.

/* global element */
/* exported Partings */

/** @typedef {{title: string, position: number | null, choices: (Spotlight & {lane: number, why: string})[]}} Parting */

class Partings {
  /**
   * @param {Parting[]} partings
   * @param {(position: number) => void} go
   */
  constructor(partings, go) {
    this.partings = partings;
    const options = partings.map(({ title, position }, i) => element("option", { value: i, ...(position === null && { disabled: "" }) }, title));
    const jump = () => go(this.chosen?.position ?? 0);
    this.menu = element("select", { "aria-label": "Where they part", onchange: jump }, element("option", { value: -1 }, "Where do they part?"), ...options);
    this.reasons = element("div", { class: "reasons", role: "status" });
  }

  /** @returns {Parting | undefined} */
  get chosen() {
    return this.partings[Number(this.menu.value)];
  }

  /**
   * The choices to light up. They go once the clock moves on.
   * @param {number} position
   */
  showAt(position) {
    if (this.chosen?.position !== position) this.menu.selectedIndex = 0;
    const choices = this.chosen?.choices ?? [];
    this.reasons.replaceChildren(...choices.map(({ why }) => element("p", {}, why)));
    return choices;
  }
}
