// Makes jupyterlab-deck behave as an exported deck does. It shows the cells of a slide up to the active one.
import { isTaken, slideAction } from "./keys.js";

// A heading states its slide's claim, which would answer the vote. That holds for a vote whose kernel is asleep too.
const WITHHELD = `
  .jp-Deck:has(.jp-deck-mod-onscreen :is(
    [data-asking], .etu-answer > details:not([open]), .etu-still:only-child > ol ~ details:last-of-type:not([open])
  )) .jp-MarkdownCell :is(h1, h2, h3) { display: none; }`;
const ARROWS = { forward: 1, down: 1, back: -1, up: -1 };

const isPresenting = () => document.body.dataset.jpDeckMode === "presenting";
const slideType = (cell) => cell.model.getMetadata("slideshow")?.slide_type;

function hasExplorer(cell) {
  const { outputs } = cell.model;
  return Array.from({ length: outputs?.length ?? 0 }, (_, i) => outputs.get(i)).some(({ metadata }) => metadata.etu_lab?.explorer);
}

// The places of the cells at which the deck rests. An explorer comes with the cell before it, since a withheld heading is nothing to look at.
function stops(notebook) {
  const shown = notebook.widgets.filter((cell) => !["skip", "notes"].includes(slideType(cell)));
  const followsAtOnce = (cell) => !slideType(cell) || (slideType(cell) === "fragment" && hasExplorer(cell));
  return shown.filter((_, i) => !shown[i + 1] || !followsAtOnce(shown[i + 1])).map((cell) => notebook.widgets.indexOf(cell));
}

function currentStop(notebook) {
  return stops(notebook).find((place) => place >= notebook.activeCellIndex) ?? notebook.activeCellIndex;
}

function votes(notebook, within = ".jp-deck-mod-visible") {
  return [...notebook.node.querySelectorAll(`${within} etu-explorer`)].flatMap((host) => host.explorer?.guess ?? []);
}

function askAgain(notebook) {
  for (const guess of votes(notebook, ".jp-Cell")) guess.ask();
}

function advance(notebook, way) {
  const inTurn = way > 0 ? votes(notebook) : votes(notebook).reverse();
  const voteTookTheStep = inTurn.some((guess) => guess.step(way));
  if (voteTookTheStep) return;
  const here = currentStop(notebook);
  const next = way > 0 ? stops(notebook).find((place) => place > here) : stops(notebook).findLast((place) => place < here);
  if (next !== undefined) notebook.activeCellIndex = next;
}

// What the names in keys.js do.
const ACTIONS = {
  forward: (notebook) => advance(notebook, 1),
  back: (notebook) => advance(notebook, -1),
  first(notebook) {
    askAgain(notebook);
    notebook.activeCellIndex = stops(notebook)[0];
  },
  last: (notebook) => (notebook.activeCellIndex = stops(notebook).at(-1)),
  fullScreen: () => document.documentElement.requestFullscreen?.(),
};

function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

// jupyterlab-deck's own keys do nothing in a recent JupyterLab, and the notebook's would edit the slides.
function onKey(notebook, event) {
  if (isTaken(event)) return;
  const action = ACTIONS[slideAction(event)];
  const opensProse = event.key === "Enter" && event.target.matches(".jp-MarkdownCell");
  if (action || event.key.length === 1 || opensProse) swallow(event);
  const vote = votes(notebook).find((guess) => guess.optionFor(event) >= 0);
  if (vote) vote.reveal(vote.optionFor(event));
  else action?.(notebook);
}

// A click on prose would make its cell the active one, and a double click would open its source.
function onPress(notebook, event) {
  const { target } = event;
  const onCorner = target.closest(".jp-Deck-Remote");
  const onProse = notebook.node.contains(target) && !target.closest(".jp-InputArea-editor, .jp-OutputArea");
  if (onCorner || onProse) swallow(event);
}

// The corner's arrows know nothing of votes.
function onClick(notebook, event) {
  for (const [arrow, way] of Object.entries(ARROWS)) {
    if (!event.target.closest(`.jp-deck-mod-direction-${arrow}`)) continue;
    swallow(event);
    advance(notebook, way);
  }
}

// `lesson` returns the notebook in front, if it is one of ours.
export function activate(lesson) {
  document.head.append(Object.assign(document.createElement("style"), { textContent: WITHHELD }));
  const onStage = () => (isPresenting() ? lesson() : null);
  for (const [type, listener] of Object.entries({ keydown: onKey, mousedown: onPress, dblclick: onPress, click: onClick })) {
    addEventListener(type, (event) => {
      const notebook = onStage();
      if (notebook) listener(notebook, event);
    }, true);
  }

  // However the rehearsal went, a deck starts with its votes to come, and with the whole of its slide.
  let wasPresenting = isPresenting();
  new MutationObserver(() => {
    const notebook = onStage();
    if (notebook && !wasPresenting) {
      askAgain(notebook);
      notebook.activeCellIndex = currentStop(notebook);
    }
    wasPresenting = isPresenting();
  }).observe(document.body, { attributeFilter: ["data-jp-deck-mode"] });
}
