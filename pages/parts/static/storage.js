// What stays in the browser. Where storage is refused, as in some iframes, the app works without.

export const PREFIX = "classifier-playground:"
const KEEP_MS = 7 * 24 * 3600 * 1000
const load = String(Math.random())

export function attempt(action, otherwise) {
  try {
    return action()
  } catch {
    return otherwise
  }
}

// For this tab only.
export const tabItem = name => attempt(() => JSON.parse(sessionStorage.getItem(PREFIX + name)), null)
export const setTabItem = (name, value) =>
  attempt(() => sessionStorage.setItem(PREFIX + name, JSON.stringify(value)))

export const savedLinks = tabItem("links") ?? {}

// Samples too large or too private for a link: one entry for each page of each page load.
function withSamples(action) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("classifier-playground", 1)
    opening.onupgradeneeded = () => {
      const store = opening.result.createObjectStore("samples")
      for (const name of ["digest", "at"]) store.createIndex(name, name)
    }
    opening.onerror = reject
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("samples", "readwrite")
      const store = transaction.objectStore("samples")
      const request = action(store)
      const stale = store.index("at").getAllKeys(IDBKeyRange.upperBound(Date.now() - KEEP_MS))
      stale.onsuccess = () => stale.result.forEach(key => store.delete(key))
      transaction.oncomplete = () => resolve(request.result)
      transaction.onabort = reject
      opening.result.close()
    }
  }).catch(() => null)
}

export const keepSamples = (page, { digest, packed }) =>
  withSamples(store => store.put({ digest, packed, at: Date.now() }, `${load} ${page}`))

export const findSamples = async digest =>
  (await withSamples(store => store.index("digest").get(digest)))?.packed ?? null

// Erases the scenes and samples that this tab and this browser hold.
export function eraseScenes() {
  Object.keys(savedLinks).forEach(page => delete savedLinks[page])
  setTabItem("links", {})
  withSamples(store => store.clear())
}
