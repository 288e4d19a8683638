// The body of a function that lists what on the page is cut off, runs over, or breaks inside a word.
// A box may scroll up and down. Sideways, only code may, a table with a column for each feature,
// and any table on a screen under 1280 pixels.
const SLACK = 1.5
const faults = new Set()
const report = (kind, text) => faults.add(`${kind}: ${text.trim().slice(0, 60)}`)
const main = document.querySelector("[data-testid=stMain]")
if ([main, document.documentElement].some(node => node.scrollWidth > node.clientWidth)) report("scrolls sideways", "the page")

const beyond = (inner, outer, [start, end], slack) => inner[start] < outer[start] - slack || inner[end] > outer[end] + slack
const [ACROSS, DOWN] = [["left", "right"], ["top", "bottom"]]

function faultOf(node, box) {
  let [across, down] = [true, true] // False once a box that may scroll that way has been passed.
  let fault = null
  for (let parent = node; parent !== document.body; parent = parent.parentElement) {
    const style = getComputedStyle(parent)
    if (["contents", "inline"].includes(style.display) && parent.tagName !== "svg") continue
    const frame = parent.getBoundingClientRect()
    if (style.overflowX !== "visible" && Math.min(frame.width, frame.height) <= 1) return null // It is for screen readers.
    const [wide, tall] = [across && beyond(box, frame, ACROSS, SLACK), down && beyond(box, frame, DOWN, box.height / 4)]
    const scrolls = way => ["auto", "scroll"].includes(style[way])
    const mayScroll = parent.matches("pre, .pg-table *, .scroll.rows, [aria-label='The Hessian']") || (innerWidth < 1280 && parent.matches(".scroll"))
    if (wide && style.textOverflow === "ellipsis" && node.closest("[title]")) across = false // Its tooltip has the rest.
    else if (scrolls("overflowX") && mayScroll) across = false
    else if (wide && style.overflowX !== "visible") fault ??= "cut off at the side"
    else if (wide && parent.matches("button, .stElementContainer") && !node.closest("[data-testid=stSliderThumbValue]")) fault ??= "runs over"
    if (scrolls("overflowY") && !parent.matches(".headline")) down = false
    else if (tall && style.overflowY !== "visible") fault ??= "cut off above or below"
  }
  return fault
}

const range = document.createRange()
for (const area of document.querySelectorAll("[data-testid=stHeader], [data-testid=stMain], [role=dialog]")) {
  const texts = document.createTreeWalker(area, NodeFilter.SHOW_TEXT)
  while (texts.nextNode()) {
    const { currentNode: text, currentNode: { data, parentElement: node } } = texts
    if (!data.trim() || node.closest("[inert], [data-testid=stIconMaterial]") || !node.checkVisibility({ opacityProperty: true, visibilityProperty: true })) continue
    range.selectNodeContents(text)
    const box = range.getBoundingClientRect()
    const fault = box.width && faultOf(node, box)
    if (fault) report(fault, data)
    if (!node.closest("h1, h2, h3, th, button, label, [role=tab]")) continue
    for (const word of data.matchAll(/\p{L}{2,}/gu)) {
      range.setStart(text, word.index)
      range.setEnd(text, word.index + word[0].length)
      if (new Set([...range.getClientRects()].filter(line => line.width).map(line => line.top)).size > 1) report("breaks inside a word", word[0])
    }
  }
  // A long choice may be cut in its box, as its list shows it whole.
  for (const field of area.querySelectorAll("input[type=text], input[type=number]"))
    if (!field.readOnly && !(field.ariaExpanded && field.value.length > 25) && field.checkVisibility() && field.scrollWidth > field.clientWidth + SLACK) report("cut off in its box", field.value)
}
for (const node of main.querySelectorAll("button, img, input, .surface, .pg-chart"))
  if (node.checkVisibility() && !node.closest("[inert]") && faultOf(node.parentElement, node.getBoundingClientRect()) === "cut off at the side")
    report("cut off at the side", node.ariaLabel ?? node.outerHTML)
return [...faults]
