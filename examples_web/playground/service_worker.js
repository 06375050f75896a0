// Keeps a copy of the site for use offline. The build puts RELEASE and FILES before this text.
/* global RELEASE, FILES */

const PREFIX = `clause-playground ${self.registration.scope} `;
const CACHE = PREFIX + RELEASE;

async function dropOtherReleases() {
  const stale = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(stale.map((name) => caches.delete(name)));
}

/** The names of assets change with their contents. The rest is asked for first, so a new release shows at once. */
async function respond(request) {
  const kept = await caches.match(request, { cacheName: CACHE, ignoreSearch: true, ignoreVary: true });
  if (!kept) return fetch(request);
  return request.url.startsWith(`${self.registration.scope}assets/`)
    ? kept
    : fetch(request).catch(() => kept);
}

self.addEventListener("install", (event) => {
  const requests = FILES.map(
    (file) => new Request(file, file.startsWith("assets/") ? {} : { cache: "reload" }),
  );
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(requests)));
});
self.addEventListener("activate", (event) =>
  event.waitUntil(dropOtherReleases().then(() => self.clients.claim())),
);
self.addEventListener("fetch", (event) => {
  if (event.request.method === "GET") event.respondWith(respond(event.request));
});
