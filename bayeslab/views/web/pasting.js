// Read what is copied from a spreadsheet.

/* exported pastedLines, readAmount */

/**
 * Where each pasted cell goes. Names that were copied along decide that, and otherwise the cursor does.
 * @param {string} text
 * @param {{headings: string[], columns: string[], labels: string[][]}} layout
 * @param {number} top
 * @param {number} left
 */
function pastedLines(text, { headings, columns, labels }, top, left) {
  const block = text.split(/\r?\n/).map((line) => line.split("\t").map((cell) => cell.trim()));
  const names = block[0].slice(-columns.length);
  const mayBeNumbers = names.every((name) => !Number.isNaN(readAmount(name))) && block.length <= labels.length;
  const hasHeader = !mayBeNumbers && columns.every((column) => names.includes(column));
  const lines = [];
  for (const [offset, line] of block.slice(hasHeader ? 1 : 0).entries()) {
    const hasLabel = headings.length > 0 && line.length === headings.length + columns.length;
    const label = hasLabel ? line.splice(0, headings.length) : null;
    const index = label ? labels.findIndex((own) => own.every((part, i) => part === label[i])) : top + offset;
    /** @type {[number, string][]} */
    const cells = line.map((cell, i) => [hasHeader ? columns.indexOf(names[i]) : i + (hasLabel ? 0 : left), cell]);
    if (index < 0) return { fault: `There is no row for ${label?.join(", ")}. Copy the numbers alone, or correct the names.` };
    if (index >= labels.length || cells.some(([column]) => column < 0 || column >= columns.length)) {
      return { fault: `${block.length} by ${block[0].length} cells do not fit from there. Click the first cell, in a table of ${labels.length} by ${columns.length}.` };
    }
    lines.push({ index, cells });
  }
  return { lines };
}

/**
 * Takes -1200, -1,200.50, $1 200 and 0,5. Anything else is NaN.
 * @param {string} text
 */
function readAmount(text) {
  const bare = text.replace(/[\s$€£]/g, "").replace("−", "-");
  const hasThousands = /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(bare);
  const value = bare ? Number(hasThousands ? bare.replaceAll(",", "") : bare.replace(",", ".")) : NaN;
  return Number.isFinite(value) ? value : NaN;
}
