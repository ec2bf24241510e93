// Caches one complete version and serves requests from it. The build prepends the definition of `self.BUILD`.
// Each version's files have their own directory, so a page can never load files of another version.

/** @type {{version: string, files: string[]}} */
// @ts-expect-error
const { version, files } = self.BUILD;
const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const scopeUrl = worker.registration.scope;
const cacheName = `${scopeUrl} ${version}`; // another copy of the game may share the origin

async function populateCache() {
  const indexResponse = await fetch("index.html", { cache: "reload" });
  if (!(await indexResponse.clone().text()).includes(version)) {
    throw new Error(`index.html doesn't refer to version ${version}; the host may be mid-deployment`);
  }
  const cache = await caches.open(cacheName);
  await cache.addAll(files);
  await cache.put(scopeUrl, new Response(indexResponse.body, indexResponse)); // a redirected response can't serve a navigation
}

async function activateVersion() {
  const staleCacheNames = (await caches.keys()).filter((name) => name.startsWith(`${scopeUrl} `) && name !== cacheName);
  await Promise.all(staleCacheNames.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request */
async function handleFetch(request) {
  const url = request.url.replace(/[?#].*/, "").replace(/index\.html$/, "");
  return (await caches.match(url, { cacheName, ignoreVary: true })) ?? fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(populateCache()));
worker.addEventListener("activate", (event) => event.waitUntil(activateVersion()));
worker.addEventListener("fetch", (event) => event.respondWith(handleFetch(event.request)));
worker.addEventListener("message", () => worker.skipWaiting());
