// Streamlit replaces a block of HTML whenever its text changes. A part that was opened stays open.
const PART = "details[data-part]"
const opened = new Set()

const reopen = new MutationObserver(() => {
  for (const part of document.querySelectorAll(`${PART}:not([open])`)) part.open = opened.has(part.dataset.part)
})

addEventListener("click", ({ target }) => {
  const part = target.closest?.(`${PART} > summary`)?.parentElement
  if (!part) return
  if (part.open) opened.delete(part.dataset.part)
  else opened.add(part.dataset.part)
  if (opened.size) reopen.observe(document.body, { childList: true, subtree: true })
  else reopen.disconnect()
})
