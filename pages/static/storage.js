// What stays in the browser. Where storage is refused, as in some iframes, page memory stands in.

export const PREFIX = "classifier-playground:"
const TEXTS = `${PREFIX}text:`
const REMEMBERED = "classifier-playground-table"
const DAY_MS = 24 * 3600 * 1000
const MAX_CHARACTERS = 200e6 // Characters for each kind of content. The oldest goes first.
const LIFE_MS = { drawing: Infinity, table: Infinity, private: 30 * DAY_MS, old: 7 * DAY_MS }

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

// The tab's texts, which `tab_storage.py` writes.
export const texts = Object.fromEntries(
  attempt(() => Object.entries(sessionStorage), [])
    .filter(([key]) => key.startsWith(TEXTS))
    .map(([key, text]) => [key.slice(TEXTS.length), text]),
)

// False if the text will not outlast a reload. With `null` it is deleted.
export function storeText(name, text) {
  if (texts[name] === (text ?? undefined)) return true
  if (name in texts) unstored.delete(texts[name].split(" ")[0]) // A content's text opens with its id.
  if (text === null) delete texts[name]
  else texts[name] = text
  return attempt(() => (text === null ? sessionStorage.removeItem(TEXTS + name) : sessionStorage.setItem(TEXTS + name, text)) ?? true, false)
}

export const remembered = () => attempt(() => localStorage.getItem(REMEMBERED), null) ?? ""
export const remember = link => attempt(() => localStorage.setItem(REMEMBERED, link))

// Contents: samples too many for a link, and encrypted tables and files. A key is [kind, id, size].
export const unstored = new Map()

const kindOf = key => (Array.isArray(key) ? key[0] : "old") // Version 1.1 had other keys.

function withContents(action) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("classifier-playground", 1)
    opening.onupgradeneeded = () => {
      const store = opening.result.createObjectStore("samples")
      for (const name of ["digest", "at"]) store.createIndex(name, name)
    }
    opening.onerror = reject
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("samples", "readwrite")
      const request = attempt(() => action(transaction.objectStore("samples")))
      transaction.oncomplete = () => resolve(request?.result)
      transaction.onabort = reject
      opening.result.close()
    }
  }).catch(() => null)
}

// Deletes, newest first, each content for which `unwanted(key, when it was stored)` holds.
function deleteWhere(store, unwanted) {
  const walk = store.index("at").openKeyCursor(null, "prev")
  walk.onsuccess = () => {
    const { primaryKey, key } = walk.result ?? {}
    if (primaryKey && unwanted(primaryKey, key)) store.delete(primaryKey)
    walk.result?.continue()
  }
}

function deleteOldest(store) {
  const used = {}
  deleteWhere(store, (key, at) => {
    const kind = kindOf(key)
    used[kind] = (used[kind] ?? 0) + (kind === "old" ? 0 : key[2])
    return used[kind] > MAX_CHARACTERS || Date.now() - at > LIFE_MS[kind]
  })
}

// False if the browser refuses, and they then stay in `unstored`.
export async function storeContents() {
  const contents = [...unstored.values()]
  if (!contents.length) return true
  const stored = await withContents(store => {
    const puts = contents.map(({ id, kind, data }) => store.put({ digest: id, packed: data, at: Date.now() }, [kind, id, data.length]))
    deleteOldest(store)
    return puts.at(-1)
  })
  if (stored) for (const { id } of contents) unstored.delete(id)
  return Boolean(stored)
}

export const findContent = async id =>
  unstored.get(id)?.data ?? (await withContents(store => store.index("digest").get(id)))?.packed ?? null

export const dropExpired = () => withContents(deleteOldest)

// Without its key, a private content cannot be read. The link to a private scene holds values too.
export function forgetPrivate() {
  for (const [name, text] of Object.entries(texts))
    if (name.startsWith("private/") || (text.includes("&data=upload&") && !text.includes("&remember=1&"))) storeText(name, null)
}

const erasures = attempt(() => new BroadcastChannel(`${PREFIX}erased`), null)
export const whenErasedElsewhere = listener => erasures?.addEventListener("message", listener)

export function eraseTables() {
  erasures?.postMessage(null)
  attempt(() => localStorage.removeItem(REMEMBERED))
  return withContents(store => deleteWhere(store, key => kindOf(key) !== "drawing"))
}

// Erases the scenes and samples that this tab and this browser hold.
export function eraseScenes() {
  for (const name of Object.keys(texts)) storeText(name, null)
  for (const key of attempt(() => Object.keys(sessionStorage), [])) if (key.startsWith(`${PREFIX}drafts `)) sessionStorage.removeItem(key)
  setTabItem("links", null)
  attempt(() => localStorage.removeItem(REMEMBERED))
  return withContents(store => store.clear())
}
