// Brings a message into view as it appears: a notice, or what a button of an exercise has brought.

let pressed = false // Was the user's last action a button of the exercise?

for (const name of ["pointerdown", "keydown"])
  addEventListener(name, ({ target }) => (pressed = Boolean(target.closest?.(":is(.st-key-card, .st-key-steps, .st-key-overview) .stButton"))), true)

addEventListener("animationstart", ({ animationName, target }) => {
  if (animationName === "pg-appear" && (pressed || target.closest(".st-key-notice"))) target.scrollIntoView({ block: "nearest" })
})
