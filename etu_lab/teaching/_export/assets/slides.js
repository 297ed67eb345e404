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
  for (const { node, source } of explorers) source.wake(Math.abs(slides.indexOf(node.closest(".slide")) - index) <= 1);
  fit(slides[index]);
  showNotes();
}

const votes = () => explorers.filter(({ node, guess }) => guess && slides[current].contains(node)).map(({ guess }) => guess);

function advance(way) {
  if (root.classList.contains("blank")) blank();
  else if (!(way > 0 ? votes() : votes().reverse()).some((guess) => guess.step(way))) turnTo(current + way);
}

function blank() {
  root.classList.toggle("blank");
  showNotes();
}

function startAgain() {
  for (const { guess } of explorers) guess?.ask();
  turnTo(0);
}

// Shrink the text of a slide that has too much of it, in height or in width.
function fit(slide) {
  const [content, { hidden }] = [slide.querySelector(".content"), slide];
  slide.hidden = false;
  for (let size = 1; size > 0.4; size -= 0.04) {
    content.style.fontSize = `${size}rem`;
    const wide = [...content.querySelectorAll(".formula, .scrolls")].some((node) => node.scrollWidth > node.clientWidth + 1);
    const spare = content.getBoundingClientRect().bottom - content.lastElementChild?.getBoundingClientRect().bottom;
    if (!wide && !(spare < parseFloat(getComputedStyle(content).paddingBottom) - 1)) break;
  }
  slide.hidden = hidden;
}

function showNotes() {
  const place = `${current + 1} / ${slides.length}`;
  const answers = votes().map(({ open, predict: { options, answer } }) =>
    `<p><b>${open ? "Take a vote, then go on." : "The vote is over."} The answer is ${answer + 1}:</b> ${marked(options[answer][0])}</p>`);
  const notes = slides[current].querySelector(".notes").innerHTML;
  const voting = votes().some((guess) => guess.open);
  document.getElementById("count").textContent = place;
  // The room can see these, and notes give the answer away.
  document.getElementById("notes").innerHTML = voting ? "<p>The notes are hidden until the vote is over.</p>" : notes;
  if (!presenter || presenter.closed) return;
  const title = (slide) => slide?.querySelector(".content > :is(h1, h2, h3)")?.innerHTML ?? "";
  const next = slides[current + 1] ? `Next: ${title(slides[current + 1])}` : "This is the last slide.";
  const parts = { "#place": place, h1: title(slides[current]), article: answers.join("") + notes, footer: next };
  for (const [part, html] of Object.entries(parts)) presenter.document.querySelector(part).innerHTML = html;
  presenter.document.querySelector("article").scrollTop = 0;
  presenter.document.getElementById("blank").hidden = !root.classList.contains("blank");
}

function openPresenter() {
  if (presenter && !presenter.closed) return presenter.focus();
  presenter = open("", "", "popup,width=820,height=640");
  if (!presenter) return root.classList.add("with-notes"); // pop-ups are blocked
  const page = presenter.document;
  page.head.append(document.querySelector("style").cloneNode(true));
  page.body.append(document.getElementById("presenter").content.cloneNode(true));
  [page.title, page.documentElement.className] = [`Notes: ${document.title}`, "presenter"];
  let start = Date.now();
  const tick = () => {
    const seconds = Math.floor((Date.now() - start) / 1000);
    page.getElementById("clock").textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, 0)}`;
    page.getElementById("time").textContent = new Date().toLocaleTimeString([], { timeStyle: "short" });
  };
  page.getElementById("clock").onclick = () => (start = Date.now());
  presenter.setInterval(tick, 250);
  tick();
  listen(page);
  showNotes();
}

function actionFor(event) {
  const { key, target, shiftKey } = event;
  const way = { PageDown: 1, PageUp: -1, ArrowRight: 1, ArrowLeft: -1, ArrowDown: 1, ArrowUp: -1, " ": shiftKey ? -1 : 1 }[key];
  const fullScreen = () => root.requestFullscreen?.();
  const windows = {
    p: openPresenter,
    f: () => (document.fullscreenElement ? document.exitFullscreen() : fullScreen()),
    f5: fullScreen, // a clicker sends it. Left alone, it would reload the deck and close the presenter's window
  }[key.toLowerCase()];
  if (root.classList.contains("blank")) return windows ?? (/^(Shift|Control|Alt|Meta|F\d+)$/.test(key) ? null : blank);
  if (target.matches("select, .check input") && !/^(Page|Escape|F5)/.test(key)) return null;
  if (target.matches("input") && /^(Arrow|Home|End)/.test(key)) return null;
  if (key === " " && target.matches("button, summary")) return null;
  if (way) return () => advance(way);
  const vote = votes().find((guess) => guess.optionFor(event) >= 0);
  if (vote) return () => vote.reveal(vote.optionFor(event));
  return windows ?? {
    home: startAgain,
    end: () => turnTo(Infinity),
    escape: () => target.blur(),
    n: () => root.classList.toggle("with-notes"),
    b: blank,
    ".": blank,
  }[key.toLowerCase()];
}

// On paper, every question has its answer and the picture that shows it.
function answerForPrint() {
  const before = explorers.filter(({ guess }) => guess).map((explorer) => [explorer, explorer.state, explorer.guess.choice]);
  for (const [{ guess }] of before) guess.reveal();
  slides.forEach(fit);
  addEventListener("afterprint", () => {
    for (const [explorer, state, choice] of before) {
      if (choice === undefined) explorer.guess.ask();
      else explorer.guess.close(choice);
      explorer.go(state);
    }
    slides.forEach(fit);
  }, { once: true });
}

function listen(page) {
  page.getElementById("back").onclick = () => advance(-1);
  page.getElementById("forward").onclick = () => advance(1);
  // Or Space would press the button again.
  page.addEventListener("click", ({ target, detail }) => detail && target.closest("button, summary")?.blur());
  page.addEventListener("keydown", (event) => {
    const action = !(event.ctrlKey || event.metaKey || event.altKey) && actionFor(event);
    if (!action) return;
    event.preventDefault();
    action();
  });
}

const followAddress = () => turnTo((parseInt(location.hash.slice(1)) || 1) - 1);
addEventListener("hashchange", followAddress);
addEventListener("beforeprint", answerForPrint);
addEventListener("etu-guess", showNotes);
addEventListener("click", () => root.classList.contains("blank") && blank());
addEventListener("pagehide", () => presenter?.close());
listen(document);
followAddress();
document.fonts.ready.then(() => slides.forEach(fit));
