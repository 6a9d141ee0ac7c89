// Exact beliefs in the browser, by Hugin's two passes over the junction tree that live.py wrote.
/* exported JunctionTree */

/**
 * @typedef {{name: string, size: number, family: number[], table: string, tableClique: number, smallestClique: number}} TreeVariable
 * @typedef {{members: number[], separator: number[], parent: number}} Clique
 * @typedef {{variables: TreeVariable[], cliques: Clique[]}} TreeModel  Children come before their parents.
 */

class JunctionTree {
  /** @param {TreeModel} model */
  constructor(model) {
    this.variables = model.variables;
    this.cliques = model.cliques;
    this.links = model.cliques
      .map(({ separator, parent }, child) => ({
        child,
        parent,
        size: this.cellCount(separator),
        inChild: this.projection(child, separator),
        inParent: this.projection(parent, separator),
      }))
      .filter(({ child, parent }) => child !== parent);
    this.readouts = model.variables.map(({ smallestClique }, number) => this.projection(smallestClique, [number]));
    this.priors = this.loaded([]);
  }

  /**
   * Every variable's posterior, by its name. Null if the evidence is impossible.
   * @param {Map<string, number[]>} weights  The likelihood of each state of the observed variables.
   * @param {string[]} forced  Those of them that were set from outside.
   */
  beliefsGiven(weights, forced = []) {
    const cells = forced.length ? this.loaded(forced) : this.priors.map((prior) => prior.slice());
    this.variables.forEach(({ name, smallestClique }, number) => {
      const seen = weights.get(name);
      if (seen) JunctionTree.multiply(cells[smallestClique], this.readouts[number], Float64Array.from(seen));
    });
    const sentUp = this.links.map(({ child, parent, size, inChild, inParent }) => {
      const message = JunctionTree.marginal(cells[child], inChild, size);
      JunctionTree.multiply(cells[parent], inParent, message);
      return message;
    });
    for (let i = this.links.length - 1; i >= 0; i--) {
      const { child, parent, size, inChild, inParent } = this.links[i];
      const news = JunctionTree.marginal(cells[parent], inParent, size);
      for (let j = 0; j < size; j++) if (news[j]) news[j] /= sentUp[i][j];
      JunctionTree.multiply(cells[child], inChild, news);
    }
    /** @type {Map<string, Float64Array>} */
    const beliefs = new Map();
    for (const [number, { name, size, smallestClique }] of this.variables.entries()) {
      const belief = JunctionTree.marginal(cells[smallestClique], this.readouts[number], size);
      if (Number.isNaN(belief[0])) return null;
      beliefs.set(name, belief);
    }
    return beliefs;
  }

  /**
   * The cliques with the tables multiplied in. A forced variable's own table has no say.
   * @param {string[]} forced
   */
  loaded(forced) {
    const cells = this.cliques.map(({ members }) => new Float64Array(this.cellCount(members)).fill(1));
    for (const { name, family, table, tableClique } of this.variables) {
      if (forced.includes(name)) continue;
      const text = atob(table);
      const bytes = new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
      JunctionTree.multiply(cells[tableClique], this.projection(tableClique, family), new Float64Array(bytes.buffer));
    }
    return cells;
  }

  /** @param {number[]} members */
  cellCount(members) {
    return members.reduce((count, member) => count * this.variables[member].size, 1);
  }

  /**
   * For each cell of a clique, the cell that agrees with it in a table over some of its members.
   * @param {number} clique
   * @param {number[]} some
   */
  projection(clique, some) {
    const { members } = this.cliques[clique];
    const places = new Uint32Array(this.cellCount(members));
    let length = 1;
    for (const member of members.toReversed()) {
      const { size } = this.variables[member];
      const stride = some.includes(member) ? this.cellCount(some.slice(some.indexOf(member) + 1)) : 0;
      for (let cell = length; cell < length * size; cell++) places[cell] = places[cell - length] + stride;
      length *= size;
    }
    return places;
  }

  /**
   * @param {Float64Array} cells
   * @param {Uint32Array} places
   * @param {Float64Array} table
   */
  static multiply(cells, places, table) {
    for (let i = 0; i < cells.length; i++) cells[i] *= table[places[i]];
  }

  /**
   * The cells summed onto a smaller table, and scaled to a total of 1. NaN if they are all zero.
   * @param {Float64Array} cells
   * @param {Uint32Array} places
   * @param {number} size
   */
  static marginal(cells, places, size) {
    const sums = new Float64Array(size);
    for (let i = 0; i < cells.length; i++) sums[places[i]] += cells[i];
    let total = 0;
    for (let j = 0; j < size; j++) total += sums[j];
    for (let j = 0; j < size; j++) sums[j] /= total;
    return sums;
  }
}
