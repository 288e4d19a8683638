// Small helpers for building the page. Text always goes in as text, never as HTML.

export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag)
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value
    else node.setAttribute(name, value)
  }
  node.append(...children)
  return node
}

export const button = (label, title, onclick, more = {}) =>
  element("button", { type: "button", title, onclick, ...more }, label)

export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text
}

// Refills `node` only when `content` differs from last time, so focus and typing survive reruns.
export function refill(node, content, build) {
  const signature = JSON.stringify(content)
  if (node.signature === signature) return
  node.signature = signature
  node.replaceChildren(...build())
}

// A style rule that can be rewritten. It marks elements even after Streamlit has replaced them.
export function rule() {
  const sheet = document.head.appendChild(element("style"))
  return css => setText(sheet, css)
}

// Do the keys belong to this element, or to something that it is inside?
export const isTyping = target =>
  Boolean(target.closest?.("input:not([type=range], [type=checkbox]), textarea, [contenteditable], [role=dialog], [role=listbox], [role=grid]"))
