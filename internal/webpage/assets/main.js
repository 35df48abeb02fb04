// Showing the page of the current route, the keys, and the theme.
// The scripts before this one define loadIndex, report.title, pageFor, rowTargets and ownKeys.

/**
 * @typedef {object} Page
 * @property {string} title
 * @property {HTMLElement[]} [trail] links to the pages between the overview and this one
 * @property {Child[]} [facts] shown under the title
 * @property {Child} content
 * @property {() => void} [shown] called once the content is in the document
 */

const main = byId("main");
const searchBox = /** @type {HTMLInputElement} */ (byId("search"));
let latestShow = 0;

async function show() {
  const mine = ++latestShow, route = currentRoute();
  main.ariaBusy = "true";
  let page;
  try {
    page = await indexLoaded.then(() => pageFor(route));
  } catch (error) {
    console.error(error);
    page = { title: "This page cannot be shown", content: el("p", {}, `The report is damaged, or the browser is too old: ${error}`) };
  }
  if (mine !== latestShow) return;
  const facts = page.facts?.filter(Boolean) ?? [];
  document.title = page.trail ? `${page.title} · ${report.title}` : page.title;
  main.replaceChildren();
  fill(main, {}, [
    page.trail && el("nav", { "aria-label": "Breadcrumb" }, link({}, report.title), page.trail),
    el("div", { class: "heading" }, el("h1", {}, page.title), facts.map((fact) => el("span", { class: "fact" }, fact))),
    page.content,
  ]);
  if (!route.search || document.activeElement !== searchBox) searchBox.value = route.search ?? "";
  if (document.activeElement !== searchBox) main.focus({ preventScroll: true });
  scrollTo(0, history.state?.scroll ?? 0);
  page.shown?.();
  main.ariaBusy = "false";
}

/**
 * Focuses the next or previous of some elements, from wherever the focus is.
 * @param {string} selector
 * @param {number} direction
 */
function moveFocus(selector, direction) {
  const all = /** @type {HTMLElement[]} */ ([...main.querySelectorAll(selector)]);
  const side = direction > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const next = (direction > 0 ? all : all.reverse()).find((e) => (document.activeElement?.compareDocumentPosition(e) ?? 0) & side);
  next?.focus();
}

function switchTheme() {
  const root = document.documentElement;
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
  withStorage((storage) => storage.setItem("dexwright.theme", dark ? "light" : "dark"));
}

/** @param {(storage: Storage) => void} use */
function withStorage(use) {
  try {
    use(localStorage);
  } catch {
    // A sandboxed page has no storage, and so forgets its theme.
  }
}

/** @type {Record<string, () => void>} */
const keys = {
  "/": () => (searchBox.focus(), searchBox.select()),
  j: () => moveFocus(rowTargets, 1),
  k: () => moveFocus(rowTargets, -1),
  u: () => /** @type {HTMLElement|null} */ (main.querySelector("nav a:last-child"))?.click(),
  t: switchTheme,
  ...ownKeys,
};

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target !== searchBox) {
    if (!Object.hasOwn(keys, event.key)) return;
    keys[event.key]();
  } else if (["Enter", "ArrowDown", "Escape"].includes(event.key)) {
    main.focus({ preventScroll: true });
    if (event.key !== "Escape") moveFocus(rowTargets, 1);
  } else {
    return;
  }
  event.preventDefault();
});

searchBox.oninput = () => {
  // A whole search is one step in the history.
  history["search" in currentRoute() ? "replaceState" : "pushState"](null, "", href({ search: searchBox.value }));
  show();
};

// Going back returns to where the page was left.
history.scrollRestoration = "manual";
addEventListener("click", () => history.replaceState({ scroll: scrollY }, ""), { capture: true });
addEventListener("hashchange", show);
byId("theme").onclick = switchTheme;
withStorage((storage) => fill(document.documentElement, { "data-theme": storage.getItem("dexwright.theme") ?? undefined }, []));

const indexLoaded = loadIndex();
show();
