// Joins an explorer's controls to its film. Picture, sentence and controls change together.
class Explorer {
  constructor(node) {
    this.node = node;
    this.data = JSON.parse(node.querySelector("script").textContent);
    this.canvas = node.querySelector("canvas");
    this.film = new Film(this.data, this.canvas);
    this.moves = new Moves(this.data.controls, this.film.frames);
    this.inputs = [...node.querySelectorAll("input, select")];
    this.buttons = [...node.querySelectorAll("button")];
    this.pieces = this.cutIntoPanels();
    this.reserveRoom();

    this.inputs.forEach((input, i) => this.listen(input, i));
    this.buttons.forEach((button, i) => {
      const { state } = this.data.presets[i] ?? this.film.frames[0];
      button.addEventListener("click", () => this.jump(state));
    });
    this.shown = this.film.frames[0];
    this.jump(this.shown.state);
  }

  // Have every frame decoded before the hand arrives, or give the memory back.
  wake(awake) {
    this.awake = awake;
    return this.film.keep(awake ? Infinity : 1);
  }

  listen(input, i) {
    let drag = null;
    input.addEventListener("input", () => {
      const stop = Number(input.value);
      if (drag) {
        drag.stop = stop;
        this.move(i, stop);
        drag.moved ||= this.wanted.state[i] !== drag.from;
      } else {
        // A key or a screen reader takes a step, which must not snap back.
        const [shown, from] = [this.shown.state[i], this.wanted.state[i]];
        const step = input.type === "range" && Math.abs(stop - shown) === 1;
        const aim = step ? from + stop - shown : stop;
        this.move(i, Math.max(0, Math.min(aim, this.data.controls[i].texts.length - 1)), from);
      }
    });
    if (input.type !== "range") return;
    input.addEventListener("pointerdown", () => (drag = { from: this.wanted.state[i] }));
    addEventListener("pointerup", () => {
      // A drag too short to reach another frame still goes to the next one.
      if (drag?.stop !== undefined && !drag.moved) this.move(i, drag.stop, drag.from);
      drag = null;
    });
    for (const type of ["pointercancel", "keydown"]) addEventListener(type, () => (drag = null));
  }

  // The wish remembers where the other controls were put, so a nudged one goes back when it can.
  move(i, stop, from) {
    const frame = this.moves.frame(i, this.wish.with(i, stop), from);
    this.wish[i] = frame.state[i];
    this.data.controls.forEach(({ slider }, j) => slider || (this.wish[j] = frame.state[j]));
    this.show(frame);
  }

  jump(state) {
    this.wish = [...state];
    this.show(this.film.frames.find((frame) => String(frame.state) === String(state)));
  }

  show(frame) {
    this.wanted = frame;
    this.node.setAttribute("aria-busy", !this.film.canPaint(frame));
    if (this.film.canPaint(frame)) {
      this.film.paint(frame);
      this.shown = frame;
      this.node.dataset.state = frame.state;
      for (const copy of this.pieces) copy();
    } else {
      const count = this.awake || frame.reel ? Infinity : 1;
      this.film.keep(count).then(() => this.wanted === frame && this.show(frame));
    }
    this.describe(this.shown);
  }

  describe({ state, sentence, failed }) {
    this.node.querySelector(".sentence").innerHTML = sentence;
    this.node.querySelector(".big").innerHTML = bigNumber(sentence);
    this.node.classList.toggle("failed", Boolean(failed));
    this.inputs.forEach((input, i) => {
      const { slider, texts } = this.data.controls[i];
      input.value = state[i];
      if (!slider) return;
      input.setAttribute("aria-valuetext", texts[state[i]]);
      input.style.setProperty("--share", state[i] / (texts.length - 1));
      input.previousElementSibling.textContent = texts[state[i]];
    });
    this.data.presets.forEach((preset, i) => {
      this.buttons[i].setAttribute("aria-pressed", String(preset.state) === String(state));
    });
  }

  // Copies of the panels, which a narrow screen shows one above the other.
  // Returns a function for each, which brings it up to date.
  cutIntoPanels() {
    const { cuts, width, height } = this.data;
    if (!cuts.length) return [];
    const spans = [0, ...cuts].map((left, i) => [left, (cuts[i] ?? width) - left]);
    const widest = Math.max(...spans.map(([, span]) => span));
    return spans.map(([left, span]) => {
      const canvas = Object.assign(document.createElement("canvas"), { width: span, height });
      canvas.className = "piece";
      canvas.style.cssText = `--share: ${span / widest}; --aspect: ${span / height}`;
      this.canvas.parentNode.append(canvas);
      const copy = () => {
        if (canvas.offsetParent) canvas.getContext("2d").drawImage(this.canvas, -left, 0);
      };
      new ResizeObserver(copy).observe(canvas);
      return copy;
    });
  }

  // Unseen copies of the longest sentences keep the sliders from shifting under the hand.
  reserveRoom() {
    const caption = this.node.querySelector("figcaption");
    const sentences = [...new Set(this.film.frames.map((frame) => frame.sentence))];
    for (const sentence of sentences.sort((a, b) => b.length - a.length).slice(0, 8)) {
      caption.insertAdjacentHTML("beforeend", `<p class="room" aria-hidden="true">${sentence}</p>`);
    }
    const halve = (_, words) => words.slice(words.length / 2);
    const widths = sentences.map((s) => bigNumber(s).replace(/<small>(.*?)<\/small>/g, halve).length);
    caption.style.setProperty("--letters", Math.max(...widths));
  }
}

// A sentence's first bold part, for a slide. Words that stand beside a number are set smaller.
function bigNumber(sentence) {
  const bold = /<b>(.*?)<\/b>/.exec(sentence)?.[1] ?? "";
  if (!/(^|[ +−-])\d/.test(bold)) return bold;
  return bold.replace(/(^| )([A-Za-z]{2,}( |$))+/g, "<small>$&</small>");
}

const explorers = [...document.querySelectorAll(".explorer")].map((node) => new Explorer(node));
