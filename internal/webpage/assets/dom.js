// Building elements, and spelling numbers. Text enters the page only as text nodes and attribute values.

/** @typedef {Node|string|false|null|undefined|any[]} Child an array holds more children */
/** @typedef {Record<string, string|number|boolean|undefined>} Attributes */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {<E extends Element>(element: E, attributes: Attributes, children: Child[]) => E} */
const fill = (element, attributes, children) => {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) element.setAttribute(name, String(value));
  }
  for (const child of children) {
    if (Array.isArray(child)) fill(element, {}, child);
    else if (child) element.append(child);
  }
  return element;
};

/** @type {(tag: string, attributes?: Attributes, ...children: Child[]) => HTMLElement} */
const el = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Attributes, ...children: Child[]) => SVGElement} */
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(label: Child, onClick: () => void, attributes?: Attributes) => HTMLElement} */
const button = (label, onClick, attributes = {}) => Object.assign(el("button", attributes, label), { onclick: onClick });

/** @type {(title: Child, ...children: Child[]) => HTMLElement} */
const section = (title, ...children) => el("section", {}, el("h2", {}, title), children);

/**
 * Sets --share, from which the style sheet draws a bar.
 * @type {(element: HTMLElement, share: number) => HTMLElement}
 */
const withShare = (element, share) => {
  element.style.setProperty("--share", String(share || 0));
  return element;
};

/** @type {(kind: string, share: number) => HTMLElement} */
const bar = (kind, share) => withShare(el("span", { class: "bar " + kind }), share);

const number = new Intl.NumberFormat("en-US").format;
const compactFormat = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 }).format;

/** @param {number} n */
const compact = (n) => (n < 100000 ? number(n) : compactFormat(n));

/** @type {(n: number, noun: string) => string} */
const counted = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;

/**
 * Only nothing is spelled 0%, and only everything 100%.
 * @type {(part: number, whole: number) => string}
 */
const percent = (part, whole) => {
  if (part === 0 || part === whole) return part ? "100%" : "0%";
  const share = (100 * part) / whole;
  return share < 0.1 ? "<0.1%" : Math.min(share, 99.9).toFixed(1) + "%";
};
