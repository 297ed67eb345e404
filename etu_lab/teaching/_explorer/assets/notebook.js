// Frames from a kernel, kept in the browser and drawn ahead of the hand. widget.py is the other end.
const CACHE_BYTES = 32e6; // for the whole page
const AHEAD_MS = 1500; // how long after the hand stops the kernel may go on drawing

const cache = new Map(); // the least recently used first
let cachedBytes = 0;

function forget(key) {
  cachedBytes -= cache.get(key)?.bytes.byteLength ?? 0;
  cache.delete(key);
}

function remember(key, frame) {
  forget(key);
  cache.set(key, frame);
  cachedBytes += frame.bytes.byteLength;
  while (cachedBytes > CACHE_BYTES) forget(cache.keys().next().value);
}

// Inflating takes longer than a screen refresh, so the last few results are kept.
const inflated = new Map();

function inflateOnce(bytes) {
  const result = inflated.get(bytes) ?? inflate(bytes);
  inflated.delete(bytes);
  inflated.set(bytes, result);
  if (inflated.size > 10) inflated.delete(inflated.keys().next().value);
  return result;
}

class Kernel {
  constructor(explorer, model) {
    const { spec, node, picture } = explorer;
    Object.assign(this, { explorer, model, spec, canvas: picture.canvas, asked: {}, until: 0, way: 1 });
    this.image = new ImageData(spec.width, spec.height);
    this.pixels = new Uint32Array(this.image.data.buffer).fill(0xffffffff);
    this.first = this.unpack(model.get("opening")).then(() => this.pixels.slice());
    this.paint(spec.first);
    const { sentence } = spec.first; // those to come may be somewhat longer
    explorer.reserve([sentence + sentence.replaceAll("*", "").slice(0, sentence.length / 5)]);
    this.onMessage = (message, buffers) => this.receive(message, buffers?.[0]);
    model.on("msg:custom", this.onMessage);
    this.sight = new IntersectionObserver((entries) => {
      this.inSight = entries.at(-1).isIntersecting;
      this.expect();
    }, { threshold: 0.5 });
    this.sight.observe(node);
    node.addEventListener("pointerenter", () => this.expect());
  }

  key(state) {
    return `${this.spec.key} ${state}`;
  }

  has(state) {
    return cache.has(this.key(state));
  }

  reach(i, wish) {
    this.way = Math.sign(wish[i] - this.explorer.state[i]) || this.way;
    return wish;
  }

  nearest(wish) {
    return wish;
  }

  show(state) {
    const frame = cache.get(this.key(state));
    this.waiting = !frame;
    if (frame) {
      remember(this.key(state), frame);
      this.paint(frame);
    }
    this.expect(this.explorer.active);
    clearTimeout(this.rest);
    this.rest = setTimeout(() => {
      this.model.set("state", state);
      this.model.save_changes();
    }, 120);
  }

  expect(i) {
    this.near = i ?? this.near;
    this.until = performance.now() + AHEAD_MS;
    this.ask();
  }

  // One request for the state in hand and one ahead of it are the most that are ever on their way.
  ask() {
    const { asked, explorer: { state } } = this;
    this.soon ??= setTimeout(() => this.prepare(), 30);
    const send = (kind, state) => {
      asked[kind] = { state: String(state), time: performance.now() };
      this.model.send({ state, ahead: kind === "ahead" });
    };
    const pending = (kind) => performance.now() - asked[kind]?.time < 5000; // or it may be lost
    if (this.closed || pending("now")) return;
    if (this.waiting) {
      const onItsWay = pending("ahead") && asked.ahead.state === String(state);
      if (!onItsWay) send("now", state);
      return;
    }
    const kernelIsFree = !pending("ahead") && !this.slow && !this.calm;
    const readerIsNear = performance.now() <= this.until && (this.inSight || this.explorer.node.matches(":hover"));
    if (!this.spec.ahead || !kernelIsFree || !readerIsNear) return;
    for (const next of this.likely()) if (!this.has(next)) return send("ahead", next);
  }

  // Have the very next frames ready to paint.
  prepare() {
    this.soon = null;
    if (!this.inSight || this.waiting) return;
    const [a, b, c, d] = this.likely();
    for (const state of [a, b, c, d]) if (this.has(state)) inflateOnce(cache.get(this.key(state)).bytes);
  }

  // The states that the hand may reach next, the likeliest first.
  *likely() {
    const { state, guess } = this.explorer;
    const { controls, presets, start, predict } = this.spec;
    const way = this.way;
    function* line(i, from, to) {
      for (let far = from; far <= to; far++) {
        for (const stop of [state[i] + way * far, state[i] - way * far]) {
          if (stop >= 0 && stop < controls[i].texts.length) yield state.with(i, stop);
        }
      }
    }
    if (guess?.open) return yield predict.state;
    if (this.near in controls) yield* line(this.near, 1, 3);
    for (const i of controls.keys()) yield* line(i, 1, 1);
    yield* [...presets.map((preset) => preset.state), start];
    if (this.near in controls) yield* line(this.near, 4, 25);
  }

  receive(message, bytes) {
    if (message.forget) return this.forgetAll();
    if (!message.declined && message.shape !== this.spec.shape) return; // it crossed with a change of shape
    const { asked, explorer } = this;
    const kind = ["ahead", "now"].find((kind) => asked[kind]?.state === String(message.state));
    delete asked[kind];
    if (!message.declined) {
      const frame = { ...message, bytes };
      const wanted = String(frame.state) === String(explorer.state);
      this.slow = frame.slow;
      if (this.spec.ahead && !frame.failed) remember(this.key(frame.state), frame);
      if (this.waiting && (wanted || kind === "now")) this.paint(frame);
      if (wanted) this.waiting = false;
      if (frame.failed && kind === "ahead") this.until = 0;
      if (!frame.failed) explorer.reserve([frame.sentence]);
    } else this.keepCalm();
    this.ask();
  }

  forgetAll() {
    for (const key of cache.keys()) if (key.startsWith(this.spec.key)) forget(key);
    this.keepCalm();
  }

  // After a cell has run, wait to see whether another follows.
  keepCalm() {
    clearTimeout(this.calm);
    this.calm = setTimeout(() => {
      this.calm = null;
      this.expect();
    }, 400);
  }

  close() {
    this.closed = true;
    this.model.off("msg:custom", this.onMessage);
    this.forgetAll();
    this.sight.disconnect();
    this.explorer.pause();
  }

  // Frames are painted in turn, and any that a later one overtakes is left out.
  async paint(frame) {
    this.next = frame;
    if (this.painting) return;
    this.painting = true;
    const first = await this.first;
    while ((frame = this.next)) {
      this.next = null;
      this.pixels.set(first);
      if (frame.bytes) await this.unpack(frame.bytes);
      this.canvas.getContext("2d").putImageData(this.image, 0, 0);
      if (this.explorer.source === this) this.explorer.painted(frame);
    }
    this.painting = false;
  }

  async unpack(bytes) {
    const { pixels } = this;
    const buffer = await inflateOnce(bytes);
    const count = (buffer.byteLength - Math.ceil(pixels.length / 8)) / 4;
    const changed = new Uint32Array(buffer, 0, count);
    const marks = new Uint8Array(buffer, 4 * count);
    for (let i = 0, used = 0; used < count; i++) {
      if (!marks[i]) continue;
      for (let bit = 0; bit < 8; bit++) {
        if (marks[i] & (128 >> bit)) pixels[8 * i + bit] = changed[used++];
      }
    }
  }
}

function liveExplorer(host, model) {
  const spec = model.get("spec");
  const explorer = new Explorer(element("div", "", host), spec, (one) => new Kernel(one, model));
  // After a reload, the kernel may still be at the answer to a question that is now open again.
  const state = explorer.guess?.open ? spec.start : model.get("state");
  explorer.state = spec.first.state;
  if (String(state) === String(explorer.state)) explorer.setControls();
  else explorer.go(state);

  // In a deck, the kernel draws the figure tall enough to fill its slide.
  let shape = spec.shape;
  new ResizeObserver(() => {
    const wanted = explorer.onStage ? slideShape(spec) : null;
    if (wanted === shape || !explorer.node.offsetWidth || explorer.source.closed) return;
    shape = wanted;
    model.send({ shape });
  }).observe(explorer.node);
  return explorer;
}

// The element that an output holds. It shows its still until its widget is there to move in.
// Each widget brings a copy of this module, and the first copy serves them all.
class Host extends HTMLElement {
  static widgets = new Map();

  static adopt(model) {
    const { key } = model.get("spec");
    const explorers = [];
    Host.widgets.set(key, (host) => {
      host.explorer = liveExplorer(host, model);
      explorers.push(host.explorer);
    });
    model.on("change:spec", () => explorers.forEach((explorer) => explorer.reshape(model.get("spec"))));
    for (const host of document.querySelectorAll(`etu-explorer[key="${key}"]`)) host.connectedCallback();
    // A widget is told of a restart that was asked for, but not of a kernel that crashed or was stopped as idle.
    const manager = model.widget_manager;
    const kernel = manager?.kernel ?? manager?.context?.sessionContext?.session?.kernel; // ipywidgets 8, or 7
    const watch = () => {
      if (kernel.isDisposed || ["autorestarting", "dead"].includes(kernel.status)) sleep();
    };
    const signals = [kernel?.statusChanged, kernel?.disposed];
    for (const signal of signals) signal?.connect(watch);
    const sleep = () => {
      for (const signal of signals) signal?.disconnect(watch);
      Host.widgets.delete(key);
      for (const { source, node } of explorers.splice(0)) {
        source.close();
        if (node.parentNode.querySelector(".etu-still")) node.remove();
        else node.inert = true;
      }
    };
    model.on("comm_live_update", async () => {
      const widget = await model.widget_manager.get_model(key);
      if (!widget?.comm_live) sleep();
    });
    return sleep;
  }

  connectedCallback() {
    if (!this.explorer) Host.widgets.get(this.getAttribute("key"))?.(this);
  }
}

// Keys pressed in an explorer stay there, except those that save or run a cell.
function guardKeys(event) {
  const theirs = event.ctrlKey || event.metaKey || event.key === "Escape" || (event.key === "Enter" && event.shiftKey);
  if (event.target.closest?.("etu-explorer")) event.target.toggleAttribute("data-lm-suppress-shortcuts", !theirs);
  guessByKey(event, [...document.querySelectorAll("etu-explorer")].flatMap((host) => host.explorer ?? []));
}

if (!customElements.get("etu-explorer")) {
  customElements.define("etu-explorer", Host);
  addEventListener("keydown", guardKeys, true);
}

export default {
  initialize: ({ model }) => customElements.get("etu-explorer").adopt(model),
  render({ model, el }) {
    el.innerHTML = `<etu-explorer key="${model.get("spec").key}"></etu-explorer>`;
  },
};
