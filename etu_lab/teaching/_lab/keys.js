// The keys of a deck. The live deck imports this module, and an exported deck holds a copy.
const SLIDE_KEYS = {
  pagedown: "forward",
  arrowright: "forward",
  arrowdown: "forward",
  " ": "forward",
  pageup: "back",
  arrowleft: "back",
  arrowup: "back",
  home: "first",
  end: "last",
  f5: "fullScreen", // a clicker sends it. Left alone, it would reload the deck
  // Only an exported deck has the rest.
  p: "presenter",
  n: "notes",
  f: "toggleFullScreen",
  b: "blank",
  ".": "blank",
  escape: "leaveControl",
};

// The name of what a key does to a deck, if it has one.
export function slideAction({ key, shiftKey }) {
  if (key === " " && shiftKey) return "back";
  return SLIDE_KEYS[key.toLowerCase()];
}

// Whether a key belongs to the browser, or to the control that has the focus, and not to the deck.
export function isTaken({ key, target, ctrlKey, metaKey, altKey }) {
  if (ctrlKey || metaKey || altKey) return true;
  if (/^(Page|Escape|F5)/.test(key)) return false;
  if (target.matches("[data-pointed]")) return false; // a menu that the mouse opened, and left as it was
  if (target.closest("select, textarea, input:not([type=range]), [contenteditable=true], dialog, [role=menu]")) return true;
  if (target.matches("input")) return /^(Arrow|Home|End)/.test(key);
  return key === " " && target.matches("button, summary");
}
