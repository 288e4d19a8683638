// The toolbar's icons, each one stroked path on a grid of 16.

const PATHS = {
  query: "M8 1.8l1.8 4.1 4.4.4-3.3 2.9 1 4.4L8 11.3l-3.9 2.3 1-4.4-3.3-2.9 4.4-.4z",
  add: "M8 2a6 6 0 100 12A6 6 0 008 2zM8 5.3v5.4M5.3 8h5.4",
  brush: "M14 2c-2 .5-5.5 4-7 6l1.5 1.5C10.5 8 13.5 4 14 2zM6 9.5C3 9.5 4 12.5 2 13.5c3 1 5.5 0 5.5-2.5",
  move: "M8 1.5v13M1.5 8h13M6 3.5l2-2 2 2M6 12.5l2 2 2-2M3.5 6l-2 2 2 2M12.5 6l2 2-2 2",
  relabel: "M2 2h5.5L14 8.5 8.5 14 2 7.5zM5.2 5.2h.1",
  erase: "M14 13.5H5L2 10l7.5-7.5L14 7l-6.5 6.5M5.5 6.5L10 11",
  pan: "M5 9V3.5a1 1 0 012 0V7.5 2.5a1 1 0 012 0v5-4a1 1 0 012 0V8 5.5a1 1 0 012 0V10c0 6-6.5 5.5-8 2.5L2.5 9c0-1.5 1.5-1.2 2.5.5",
  undo: "M5.5 3L2.5 6l3 3M2.5 6H10a3.5 3.5 0 010 7H7",
  redo: "M10.5 3l3 3-3 3M13.5 6H6a3.5 3.5 0 000 7h3",
  clear: "M2.5 4h11M6 4V2h4v2M4 4l.7 10h6.6L12 4",
  class: "M8 3.5v9M3.5 8h9",
  rename: "M2.5 13.5l.7-3.2L11 2.5 13.5 5l-7.8 7.8zM9.5 4L12 6.5",
}

export function icon(name) {
  const [svg, path] = ["svg", "path"].map(tag => document.createElementNS("http://www.w3.org/2000/svg", tag))
  svg.setAttribute("viewBox", "0 0 16 16")
  svg.setAttribute("aria-hidden", "true")
  path.setAttribute("d", PATHS[name])
  svg.append(path)
  return svg
}
