// The service worker. It keeps one whole build of the site, so that the site works offline and never mixes two builds.
// A newer build takes over once every tab of the older one is closed.

/** scripts/build-web fills this in. @type {{ name: string, files: string[] }} */
const BUILD = { name: "", files: [] };

const worker = /** @type {any} */ (self);
/** Other copies of the site may share the origin. */
const PREFIX = `sumito ${worker.registration.scope} `;

async function install() {
  const cache = await caches.open(PREFIX + BUILD.name);
  await cache.addAll(BUILD.files.map((file) => new Request(file, { cache: "no-cache" })));
}

async function activate() {
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== PREFIX + BUILD.name);
  await Promise.all([...older.map((name) => caches.delete(name)), worker.clients.claim()]);
}

/** @param {Request} request */
async function answer(request) {
  // Some hosts redirect index.html to its folder, and a page may not come from a redirect that was kept.
  const address = request.url.replace(/\/index\.html(?=$|[?#])/, "/");
  return (await caches.match(address, { cacheName: PREFIX + BUILD.name, ignoreSearch: true })) ?? fetch(request);
}

worker.oninstall = (/** @type {any} */ event) => event.waitUntil(install());
worker.onactivate = (/** @type {any} */ event) => event.waitUntil(activate());
worker.onfetch = (/** @type {any} */ event) =>
  event.request.method === "GET" && event.respondWith(answer(event.request));
