// A prediction: a question whose options give way to the reasons.
const SKIPPED = -1;

class Guess {
  constructor(explorer) {
    const { question, options } = (this.predict = explorer.spec.predict);
    this.explorer = explorer;
    this.node = element("div", "guess");
    explorer.node.prepend(this.node);
    const asked = element("div", "question", this.node, { innerHTML: marked(question) });
    asked.prepend(element("span", "tag", null, { textContent: "Predict" }), " ");
    asked.append(" ", element("button", "again", null, { textContent: "Ask again", onclick: () => this.ask() }));
    this.options = element("div", "options", this.node, { role: "group", ariaLabel: "Your guess", tabIndex: -1 });
    options.forEach(([text], i) => {
      element("button", "option", this.options, { innerHTML: `<span>${marked(text)}</span>`, onclick: () => this.reveal(i) });
    });
    element("button", "skip", this.options, { textContent: "Skip", onclick: () => this.close(SKIPPED) });
    this.outcome = element("div", "outcome", this.node, { tabIndex: -1 });
    this.reasons = element("div", "reasons", this.outcome, { role: "status" });
    const away = element("div", "away", this.outcome);
    element("span", "why", away, { textContent: "The answer belongs to another setting of the controls." });
    element("button", "", away, { textContent: "Show the answer", onclick: () => this.reveal(this.choice) });

    // A reader is asked once. A room is asked whenever its deck is opened.
    this.name = JSON.stringify([question, options.map(([text]) => text)]);
    const earlier = explorer.onStage ? undefined : memory.get(this.name);
    if (earlier === undefined) this.cover();
    else this.close(earlier);
  }

  get open() {
    return "asking" in this.explorer.node.dataset;
  }

  get answered() {
    return !this.open && this.choice !== SKIPPED;
  }

  // The option that a key names. Options have letters, and on a slide numbers, where B is a clicker's key.
  optionFor({ key, ctrlKey, metaKey, altKey }) {
    const names = [...(this.explorer.onStage ? "1234" : "abcd")].slice(0, this.predict.options.length);
    if (!this.open || ctrlKey || metaKey || altKey) return -1;
    return names.indexOf(key?.toLowerCase());
  }

  // In a deck, a vote is a step of its own: going on shows the answer, and going back asks again.
  // Returns whether the vote took the step.
  step(way) {
    if (way > 0 && this.open) this.reveal();
    else if (way < 0 && !this.open) this.ask();
    else return false;
    return true;
  }

  cover() {
    this.explorer.node.dataset.asking = this.predict.cover ? "covered" : "shown";
    this.explorer.controls.inert = true;
    this.reasons.replaceChildren();
  }

  ask() {
    this.explorer.go(this.explorer.spec.start);
    this.change(undefined, this.options, () => this.cover());
    this.fold(false);
  }

  reveal(choice = this.predict.answer) {
    this.explorer.go(this.predict.state);
    this.close(choice);
  }

  close(choice) {
    const { options, answer } = this.predict;
    const explained = choice === SKIPPED ? [] : [...new Set([choice, answer])];
    const lines = explained.map((i) => {
      const [text, why] = options[i];
      const line = element("div", i === answer ? "right" : "wrong");
      const mark = i === answer ? { textContent: "✓", ariaLabel: "Right:" } : { textContent: "✗", ariaLabel: "Wrong:" };
      element("span", "mark", line, { ...mark, role: "img" });
      element("span", "", line, { innerHTML: `<b>${marked(asSentence(text))}</b> <span class="etu-why">${marked(why)}</span>` });
      return line;
    });
    this.change(choice, this.outcome, () => {
      this.reasons.replaceChildren(...lines);
      delete this.explorer.node.dataset.asking;
      this.explorer.controls.inert = false;
    });
    this.fold(true);
  }

  // The button that was pressed is about to be hidden, so the focus moves to what replaces it.
  change(choice, focus, redraw) {
    const focused = this.node.contains(document.activeElement);
    this.choice = choice;
    memory.set(this.name, choice);
    redraw();
    this.follow();
    if (focused) focus.focus({ preventScroll: true });
    this.node.dispatchEvent(new Event("etu-guess", { bubbles: true }));
  }

  // The reasons speak of one picture, and are in view only with it.
  follow() {
    this.outcome.toggleAttribute("data-away", this.answered && String(this.explorer.state) !== String(this.predict.state));
  }

  fold(open) {
    const all = [...document.querySelectorAll(".etu-explorer, details > summary")];
    const next = all.slice(all.indexOf(this.explorer.node) + 1)
      .find((other) => other.matches(".etu-explorer") || other.textContent.trim() === "What to notice");
    if (next?.matches("summary")) next.parentNode.open = open;
  }
}

function asSentence(text) {
  return text.replace(/[^.?!]$/, "$&.");
}

// Give a letter to the question whose options are in view, unless the reader is typing.
function guessByKey(event, explorers) {
  if (event.target.closest?.("input:not([type=range]), textarea, select, [contenteditable=true], dialog, [role=menu]")) return;
  const guess = explorers.map((explorer) => explorer.guess).find((guess) => {
    if (!(guess?.optionFor(event) >= 0)) return false;
    const { x, y, width, height } = guess.options.getBoundingClientRect();
    return guess.options.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });
  if (!guess) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  guess.options.focus({ preventScroll: true });
  guess.reveal(guess.optionFor(event));
}

// What a reader has answered in this document, kept until the browser's tab is closed.
const memory = {
  key: (name) => `etu-lab ${location.pathname} ${name}`,
  get(name) {
    try {
      return JSON.parse(sessionStorage.getItem(this.key(name))) ?? undefined;
    } catch {} // storage may be forbidden, and then nothing is kept
  },
  set(name, value) {
    try {
      sessionStorage.setItem(this.key(name), JSON.stringify(value ?? null));
    } catch {}
  },
};
