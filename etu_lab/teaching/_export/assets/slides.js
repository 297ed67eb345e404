// Turns the slides. The address holds the slide's number, so that a reload keeps the place.
const slides = [...document.querySelectorAll(".slide")];
const root = document.documentElement;
let current = -1;
let presenter = null; // the window with the notes and the clock

function turnTo(wanted) {
  const index = Math.max(0, Math.min(wanted, slides.length - 1));
  if (location.hash !== `#${index + 1}`) history.replaceState(null, "", `#${index + 1}`);
  if (index === current) return;
  current = index;
  document.activeElement?.blur();
  slides.forEach((slide, i) => (slide.hidden = i !== index));
  wakeNeighbours();
  fit(slides[index]);
  showNotes();
}

function wakeNeighbours() {
  for (const { node, source } of explorers) {
    const distance = Math.abs(slides.indexOf(node.closest(".slide")) - current);
    source.wake(distance <= 1);
  }
}

function votes() {
  return explorers.filter(({ node, guess }) => guess && slides[current].contains(node)).map(({ guess }) => guess);
}

const isBlank = () => root.classList.contains("blank");

function advance(way) {
  if (isBlank()) return toggleBlank();
  const inTurn = way > 0 ? votes() : votes().reverse();
  const voteTookTheStep = inTurn.some((guess) => guess.step(way));
  if (!voteTookTheStep) turnTo(current + way);
}

function toggleBlank() {
  root.classList.toggle("blank");
  showNotes();
}

function startAgain() {
  for (const { guess } of explorers) guess?.ask();
  turnTo(0);
}

// Give each explorer the film that suits the window's shape, and the text the size that suits it.
function layOut() {
  for (const explorer of explorers) {
    const wide = explorer.firstSpec;
    const spec = slideShape(wide) === "tall" ? (wide.tall ?? wide) : wide;
    if (spec !== explorer.spec) explorer.reshape(spec);
  }
  wakeNeighbours();
  fit(slides[current]);
}

// Shrink the text of a slide that has too much of it, in height or in width.
function fit(slide) {
  const content = slide.querySelector(".content");
  const wasHidden = slide.hidden;
  slide.hidden = false;
  for (let size = 1; size > 0.4; size -= 0.02) {
    content.style.fontSize = `${size}rem`;
    const tooWide = [...content.querySelectorAll(".formula, .scrolls")].some((node) => node.scrollWidth > node.clientWidth + 1);
    const spare = content.getBoundingClientRect().bottom - content.lastElementChild?.getBoundingClientRect().bottom;
    const tooTall = spare < parseFloat(getComputedStyle(content).paddingBottom) - 1;
    if (!tooWide && !tooTall) break;
  }
  slide.hidden = wasHidden;
}

// What the speaker can say of each option. The slide has room only for the verdict.
function reasons({ predict: { options, answer } }) {
  const items = options.map(([text, why], i) => `<li>${i === answer ? "✓" : "✗"} <b>${marked(asSentence(text))}</b> ${marked(why)}</li>`);
  return `<ol>${items.join("")}</ol>`;
}

function showNotes() {
  const place = `${current + 1} / ${slides.length}`;
  const notes = slides[current].querySelector(".notes").innerHTML + votes().map(reasons).join("");
  const voting = votes().some((guess) => guess.open);
  document.getElementById("count").textContent = place;
  // The room can see these, and notes give the answer away.
  document.getElementById("notes").innerHTML = voting ? "<p>The notes are hidden until the vote is over.</p>" : notes;
  if (!presenter || presenter.closed) return;

  const part = (selector) => presenter.document.querySelector(selector);
  const title = (slide) => slide.querySelector(".content > :is(h1, h2, h3)")?.innerHTML ?? "";
  const next = slides[current + 1];
  const answers = votes().map(({ open, predict: { question, options, answer } }) => {
    const progress = open ? "Take a vote, then go on." : "The vote is over.";
    return `<p>${marked(question)}</p><p><b>${progress} The answer is ${answer + 1}:</b> ${marked(options[answer][0])}</p>`;
  });
  part("#place").textContent = place;
  part("#blank").hidden = !isBlank();
  part("h1").innerHTML = title(slides[current]);
  part("article").innerHTML = answers.join("") + notes;
  part("article").scrollTop = 0;
  part("footer").innerHTML = next ? `Next: ${title(next)}` : "This is the last slide.";
}

function openPresenter() {
  if (presenter && !presenter.closed) return presenter.focus();
  presenter = open("", "", "popup,width=820,height=640");
  if (!presenter) return toggleNotes(true); // pop-ups are blocked
  const page = presenter.document;
  page.head.append(document.querySelector("style").cloneNode(true));
  page.body.append(document.getElementById("presenter").content.cloneNode(true));
  page.title = `Notes: ${document.title}`;
  page.documentElement.className = "presenter";
  startClock(page);
  listen(page);
  showNotes();
}

function startClock(page) {
  let start = Date.now();
  const tick = () => {
    const seconds = Math.floor((Date.now() - start) / 1000);
    page.getElementById("clock").textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    page.getElementById("time").textContent = new Date().toLocaleTimeString([], { timeStyle: "short" });
  };
  page.getElementById("clock").onclick = () => (start = Date.now());
  presenter.setInterval(tick, 250);
  tick();
}

function toggleNotes(shown) {
  root.classList.toggle("with-notes", shown);
  layOut();
}

// What the names in keys.js do. Those that arrange the windows leave a blank screen blank.
const WINDOW_ACTIONS = {
  presenter: openPresenter,
  fullScreen: () => root.requestFullscreen?.(),
  toggleFullScreen: () => (document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen?.()),
};
const ACTIONS = {
  ...WINDOW_ACTIONS,
  forward: () => advance(1),
  back: () => advance(-1),
  first: startAgain,
  last: () => turnTo(Infinity),
  notes: () => toggleNotes(),
  blank: toggleBlank,
  leaveControl: ({ target }) => target.blur(),
};

function actionFor(event) {
  const name = slideAction(event);
  if (isBlank()) {
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    if (isShortcut) return null;
    const wakes = !/^(Shift|F\d+)$/.test(event.key);
    return WINDOW_ACTIONS[name] ?? (wakes ? toggleBlank : null);
  }
  if (isTaken(event)) return null;
  const vote = votes().find((guess) => guess.optionFor(event) >= 0);
  return vote ? () => vote.reveal(vote.optionFor(event)) : ACTIONS[name];
}

// On paper, every question has its answer and the picture that shows it.
function answerForPrint() {
  const asking = explorers.filter(({ guess }) => guess);
  const before = asking.map((explorer) => ({ explorer, state: explorer.state, choice: explorer.guess.choice }));
  for (const { guess } of asking) guess.reveal();
  slides.forEach(fit);
  const restore = () => {
    for (const { explorer, state, choice } of before) {
      if (choice === undefined) explorer.guess.ask();
      else explorer.guess.close(choice);
      explorer.go(state);
    }
    slides.forEach(fit);
  };
  addEventListener("afterprint", restore, { once: true });
}

function listen(page) {
  page.getElementById("back").onclick = () => advance(-1);
  page.getElementById("forward").onclick = () => advance(1);
  page.addEventListener("click", ({ target, detail }) => {
    if (detail) target.closest("button, summary")?.blur(); // or Space would press it again
  });
  page.addEventListener("keydown", (event) => {
    const action = actionFor(event);
    if (!action) return;
    event.preventDefault();
    action(event);
  });
}

// One finger, drawn sideways, turns the slide, unless it began on something that it can drag.
function listenForSwipes(stage) {
  let start = null;
  const onStart = ({ touches, target }) => {
    const scroller = target.closest(".formula, .scrolls, pre");
    const drags = target.closest(".etu-grip, .etu-control, input") || scroller?.scrollWidth > scroller?.clientWidth + 1;
    const zoomedIn = visualViewport.scale > 1.05;
    start = touches.length > 1 || drags || zoomedIn ? null : touches[0];
  };
  const onEnd = ({ changedTouches: [end] }) => {
    if (!start) return;
    const across = end.clientX - start.clientX;
    const along = end.clientY - start.clientY;
    if (Math.abs(across) > Math.max(50, 2 * Math.abs(along))) advance(across < 0 ? 1 : -1);
  };
  stage.addEventListener("touchstart", onStart, { passive: true });
  stage.addEventListener("touchend", onEnd);
}

// A site's decks are exported before its first page is, so a deck that is served looks for that page itself.
async function findCourse(link) {
  if (!link.hidden || !location.protocol.startsWith("http")) return;
  const response = await fetch(link.href, { method: "HEAD" }).catch(() => null);
  link.hidden = !response?.ok;
}

function followAddress() {
  turnTo((parseInt(location.hash.slice(1)) || 1) - 1);
}

// A link opens beside the deck, and replaces neither the deck nor the presenter's window.
for (const link of document.querySelectorAll('.notes a[href], .content a[href]:not([href^="#"])')) link.target = "_blank";
addEventListener("hashchange", followAddress);
addEventListener("resize", layOut);
addEventListener("beforeprint", answerForPrint);
addEventListener("etu-guess", () => {
  fit(slides[current]);
  showNotes();
});
addEventListener("click", () => isBlank() && toggleBlank());
addEventListener("pagehide", () => presenter?.close());
listen(document);
listenForSwipes(document.querySelector("main"));
findCourse(document.getElementById("course"));
followAddress();
layOut();
document.fonts.ready.then(() => slides.forEach(fit));
