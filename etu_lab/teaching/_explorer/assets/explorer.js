// An explorer's controls, sentence and picture. A state holds a stop for each control.
// Its frames come from a source, which has these methods:
//   reach(i, wish, from)   the state to go to when control i is moved, from the stop `from` if by a step
//   nearest(wish)          the state that it can show in place of any other
//   show(state)            paint the canvas, now or later, and then call `painted`
//   expect(i)              the hand is near control i
//   close()                it will not be used again
class Explorer {
  constructor(node, spec, makeSource) {
    Object.assign(this, { node, spec, makeSource, firstSpec: spec, state: spec.start, playing: null, active: 0 });
    node.classList.add("etu-explorer");
    this.caption = element("div", "caption", node);
    this.sentence = element("div", "sentence", this.caption, { role: "status" });
    this.picture = new Picture(node, spec, (moves) => this.move(moves));
    this.controls = element("div", "controls", node);
    this.inputs = spec.controls.map((control, i) => this.control(control, i));
    const row = element("div", "presets", node);
    const button = (name, { text, state }) => element("button", name, row, { textContent: text, onclick: () => this.go(state) });
    this.presets = spec.presets.map((preset) => button("preset", preset));
    if (spec.controls.length) button("reset", { text: "Reset", state: spec.start });
    this.printed = element("div", "printed", node);
    if (spec.predict) this.guess = new Guess(this);
    this.source = makeSource(this);
    this.keepInView();
    this.leaveKeysToDeck();
  }

  // The picture takes no more height than leaves its question, sentence and controls in view.
  keepInView() {
    const { node } = this;
    const parts = [this.caption, this.controls, this.guess?.node].filter(Boolean);
    const fit = () => node.style.setProperty("--rest", `${parts.reduce((sum, part) => sum + part.offsetHeight, 0)}px`);
    const sizes = new ResizeObserver(() => requestAnimationFrame(fit));
    for (const part of parts) sizes.observe(part);
    this.controls.addEventListener("focusin", ({ target }) => {
      if (!target.matches(":focus-visible") || this.pointing) return;
      this.picture.node.style.scrollMargin = `${this.caption.offsetHeight + 8}px 0 ${this.controls.offsetHeight + 8}px`;
      requestAnimationFrame(() => [this.picture.node, target].forEach((part) => part.scrollIntoView({ block: "nearest" })));
    });
    node.addEventListener("pointerdown", () => (this.pointing = true));
    for (const type of ["keydown", "pointerleave"]) node.addEventListener(type, () => (this.pointing = false));
  }

  // Many clickers send arrows or Space, so on a slide a control that the mouse has used must not keep them.
  // A menu needs the focus while it is open, and may close with no event. So it is marked, for keys.js.
  leaveKeysToDeck() {
    const { node } = this;
    node.addEventListener("pointerdown", ({ target }) => {
      if (this.onStage) target.closest("select")?.toggleAttribute("data-pointed", true);
    });
    node.addEventListener("focusout", ({ target }) => target.removeAttribute("data-pointed"));
    node.addEventListener("change", ({ target }) => {
      if (target.matches("[data-pointed]")) target.blur();
    });
    node.addEventListener("click", ({ target, detail }) => {
      const byMouse = detail > 0;
      if (this.onStage && byMouse && !target.closest("select")) document.activeElement.blur();
    });
  }

  get onStage() {
    return Boolean(this.node.closest(".slide, [data-jp-deck-mode=presenting]"));
  }

  // Change to the same figure, drawn in another shape.
  reshape(spec) {
    const old = this.picture;
    this.source.close();
    this.spec = spec;
    this.picture = new Picture(this.node, spec, old.drag);
    old.node.replaceWith(this.picture.node);
    delete this.node.dataset.state;
    this.source = this.makeSource(this);
    this.go(this.source.nearest(this.state));
  }

  control({ label, texts, slider, play }, i) {
    const node = element("div", "control", this.controls);
    element("span", "name", node, { textContent: label, ariaHidden: true });
    if (slider) {
      const longest = texts.reduce((most, text) => Math.max(most, text.length), 0);
      element("span", "value", node, { ariaHidden: true }).style.setProperty("--letters", longest);
    }
    if (play) element("button", "play", node, { ariaLabel: `Play: ${label}`, ariaPressed: false, onclick: ({ target }) => this.play(i, target) });
    const track = element("div", "track", node);
    const input = slider ? element("input", "", track, { type: "range", max: texts.length - 1 }) : element("select", "", track);
    if (!slider) input.append(...texts.map((text, stop) => new Option(text, stop)));
    input.setAttribute("aria-label", label);
    input.setAttribute("autocomplete", "off"); // or after Back, the browser would restore a value without its picture
    input.disabled = texts.length === 1; // there is nothing to choose, so it is drawn as text
    input.oninput = () => {
      const byKey = slider && !this.pointing;
      this.move([[i, Number(input.value)]], byKey ? this.state[i] : undefined);
    };
    node.onpointerenter = input.onfocus = () => this.source.expect(i);
    // On a touch screen the track takes the pointer, since a range input jumps to any finger.
    if (slider) onDrag(track, ({ x }) => {
      const { left, width, height } = track.getBoundingClientRect();
      const share = (x - left - height / 3) / (width - (2 * height) / 3);
      this.move([[i, Math.round(Math.max(0, Math.min(share, 1)) * (texts.length - 1))]]);
    });
    return input;
  }

  move(moves, from) {
    const state = moves.reduce((state, [i, stop]) => this.source.reach(i, state.with(i, stop), from), this.state);
    this.active = moves[0][0];
    if (String(state) === String(this.state)) this.setControls();
    else this.go(state);
  }

  go(state, playing = null) {
    if (this.playing !== playing) this.pause();
    this.state = state;
    this.node.ariaBusy = true;
    this.setControls();
    this.source.show(state);
  }

  setControls() {
    const { state, spec } = this;
    this.inputs.forEach((input, i) => {
      const { slider, texts } = spec.controls[i];
      input.value = state[i];
      if (!slider) return;
      input.setAttribute("aria-valuetext", texts[state[i]]);
      input.style.setProperty("--share", state[i] / (texts.length - 1));
      input.closest(".etu-control").querySelector(".etu-value").textContent = texts[state[i]];
    });
    this.presets.forEach((button, i) => (button.ariaPressed = String(spec.presets[i].state) === String(state)));
    for (const place of this.picture.grips) place(state);
    this.guess?.follow();
  }

  painted({ state, sentence, failed, printed }) {
    for (const copy of this.picture.copies) copy();
    this.sentence.innerHTML = marked(sentence);
    this.printed.textContent = printed ?? "";
    this.node.classList.toggle("etu-failed", Boolean(failed));
    this.node.ariaBusy = String(state) !== String(this.state);
    this.node.dataset.state = state;
  }

  // Unseen copies of the longest sentences keep the sliders from shifting under the hand.
  reserve(sentences) {
    const longest = [...new Set([...(this.longest ?? []), ...sentences])].sort((a, b) => b.length - a.length).slice(0, 6);
    if (String(longest) === String(this.longest)) return;
    this.longest = longest;
    for (const old of this.caption.querySelectorAll(".etu-room")) old.remove();
    for (const sentence of longest) element("div", "room", this.caption, { innerHTML: marked(sentence), ariaHidden: true });
  }

  // Run through slider i in about six seconds, from its start unless it was paused.
  play(i, button) {
    if (this.playing?.button === button) return this.pause();
    const last = this.spec.controls[i].texts.length - 1;
    const stride = Math.ceil(last / 100);
    const go = (stop, from) => this.go(this.source.reach(i, this.state.with(i, Math.min(stop, last)), from), this.playing);
    const step = () => {
      if (this.state[i] === last || !this.node.offsetParent) this.pause();
      else if (this.node.ariaBusy !== "true") go(this.state[i] + stride, this.state[i]);
    };
    this.pause();
    this.playing = { button, timer: setInterval(step, Math.min(600, (6000 * stride) / last)) };
    button.ariaPressed = true;
    this.active = i;
    if (this.pausedAt !== this.state || this.state[i] === last) go(0);
  }

  pause() {
    if (!this.playing) return;
    clearInterval(this.playing.timer);
    this.playing.button.ariaPressed = false;
    this.playing = null;
    this.pausedAt = this.state;
  }
}

// The name, in front.py's ASPECTS, of the shape that fills a slide best. A phone held upright stacks the panels of a wide one.
function slideShape({ pieces }) {
  const aspect = innerWidth / innerHeight;
  const stacks = aspect <= 4 / 5 && pieces.length > 0;
  return aspect < 1.55 && !stacks ? "tall" : "wide";
}

// Read by hand: a Response would wait its turn behind the page's other work, several times over.
async function inflate(bytes) {
  const { readable, writable } = new DecompressionStream("deflate");
  const writer = writable.getWriter();
  writer.write(bytes);
  writer.close();
  const reader = readable.getReader();
  const parts = [];
  for (let read = await reader.read(); !read.done; read = await reader.read()) parts.push(read.value);
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let filled = 0;
  for (const part of parts) {
    whole.set(part, filled);
    filled += part.length;
  }
  return whole.buffer;
}
