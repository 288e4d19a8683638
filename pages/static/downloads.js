// Saves a file that Python made, once however often its message comes.
import { element } from "./dom.js"

const saved = new Set()

export function file({ id, name, data }) {
  if (saved.has(id)) return
  saved.add(id)
  const text = atob(data)
  const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at))
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }))
  element("a", { href, download: name }).click()
  setTimeout(() => URL.revokeObjectURL(href), 60_000)
}
