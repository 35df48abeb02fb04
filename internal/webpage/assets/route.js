// The address's fragment holds all that is shown, as in #class=com/x/A&method=f(I)V&path=3.

/** @typedef {Record<string, string|number|undefined>} Route */

/** @returns {Record<string, string>} */
const currentRoute = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

/** @param {Route} route */
function href(route) {
  const encode = (/** @type {string} */ text) =>
    encodeURIComponent(text.toWellFormed()).replace(/%(2F|24|3B)/g, decodeURIComponent);
  const given = Object.entries(route).filter(([, value]) => value !== undefined);
  return "#" + given.map(([name, value]) => `${name}=${encode(String(value))}`).join("&");
}

/**
 * Notes a change within a page in the address, without adding a step to the history.
 * @param {Route} changes
 */
const amendRoute = (changes) => history.replaceState(null, "", href({ ...currentRoute(), ...changes }));

/** @type {(route: Route, ...children: Child[]) => HTMLElement} */
const link = (route, ...children) => el("a", { href: href(route) }, children);
