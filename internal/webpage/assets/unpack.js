// The page's data: gzipped JSON in base64, in script elements that are unpacked when first needed.

/** @type {Map<string, Promise<any>>} */
const unpacked = new Map();

/** @param {string} id */
function unpack(id) {
  if (!unpacked.has(id)) unpacked.set(id, inflate("data-" + id));
  return /** @type {Promise<any>} */ (unpacked.get(id));
}

/** @param {string} id */
async function inflate(id) {
  // The browser may still be reading the file. An element is whole once something follows it.
  while (!document.getElementById(id)?.nextSibling) {
    if (document.readyState !== "loading") throw new Error("the file is cut short");
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
  const binary = atob(byId(id).textContent ?? "");
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}
