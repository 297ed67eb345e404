// An explorer's picture: whole, and in the pieces that a phone stacks, with a grip on each handle.
function element(tag, name, parent, properties = {}) {
  const node = Object.assign(document.createElement(tag), properties);
  if (name) node.className = `etu-${name}`;
  parent?.append(node);
  return node;
}

// Keep text as text, except that **this** turns bold.
function marked(text) {
  return element("span", "", null, { textContent: text }).innerHTML.replace(/\*\*(.+?)\*\*/g, "<b>$1</b>");
}

function least(items, cost) {
  const costs = items.map(cost);
  return items[costs.reduce((best, value, i) => (value < costs[best] ? i : best), 0)];
}

// Call `move` as a pointer drags `node`. A finger must show first that it does not mean to scroll.
function onDrag(node, move) {
  node.addEventListener("pointerdown", (down) => {
    if (down.button || down.target !== node) return;
    down.preventDefault();
    node.setPointerCapture(down.pointerId);
    let sure = down.pointerType !== "touch" || getComputedStyle(node).touchAction === "none";
    if (down.pointerType !== "touch") move(down);
    node.onpointermove = (event) => {
      const [across, along] = [event.x - down.x, event.y - down.y].map(Math.abs);
      if (across > Math.max(along, 4)) sure = true;
      if (sure) move(event);
    };
    node.onpointerup = move;
    node.onlostpointercapture = () => (node.onpointermove = node.onpointerup = null);
  });
}

class Picture {
  // `drag` is called with [control, stop] for each slider that a grip moves.
  constructor(parent, spec, drag) {
    Object.assign(this, { spec, drag, grips: [] });
    const { pieces, width, height } = spec;
    this.node = element("div", "figure", parent);
    this.node.classList.toggle("etu-cut", pieces.length > 0);
    this.canvas = this.view("whole", { left: 0, right: width, top: 0, bottom: height });
    const canvases = pieces.map((piece) => this.view("piece", piece));
    const widest = Math.max(...canvases.map((canvas) => canvas.width));
    const stacked = canvases.reduce((sum, canvas) => sum + canvas.height, 0);
    const panels = pieces.filter((piece) => "ruler" in piece).length;
    const readable = (panels > 2 ? 0.8 : 0.62) * (widest / 2); // three never fit, so give them room
    this.node.style.cssText = `--natural: ${width / 2}px; --aspect: ${width / height}; --stacked: ${widest / stacked}; --readable: ${readable}px`;
    this.copies = canvases.map((canvas, i) => {
      const { left, top, ruler = 0 } = pieces[i];
      const copy = () => {
        if (!canvas.offsetParent) return;
        const context = canvas.getContext("2d");
        context.drawImage(this.canvas, ruler - left, -top);
        if (ruler) context.drawImage(this.canvas, 0, top, ruler, canvas.height, 0, 0, ruler, canvas.height);
      };
      canvas.parentNode.style.setProperty("--share", canvas.width / widest);
      new ResizeObserver(copy).observe(canvas);
      return copy;
    });
  }

  // A part of the picture, after its first `ruler` columns, which hold a y axis.
  view(name, { left, right, top, bottom, ruler = 0 }) {
    const { width, height, handles, alt, predict } = this.spec;
    const node = element("div", name, this.node);
    const canvas = element("canvas", "", node, { width: right - left + ruler, height: bottom - top });
    node.style.setProperty("--wide", canvas.width / 2); // so that a grip grows and shrinks with the picture
    if (left) canvas.setAttribute("aria-hidden", true);
    else canvas.setAttribute("role", "img");
    canvas.setAttribute("aria-label", alt);
    const here = { x: (share) => (share * width - left + ruler) / canvas.width, y: (share) => (share * height - top) / canvas.height };
    if (predict?.cover) {
      const axes = element("img", "", element("div", "cover", node), { src: predict.cover, alt: "The axes, empty until you guess" });
      const percent = (share) => `${100 * share}%`;
      Object.assign(axes.style, {
        left: percent(here.x(0)),
        top: percent(here.y(0)),
        width: percent(here.x(1) - here.x(0)),
        height: percent(here.y(1) - here.y(0)),
        clipPath: `inset(0 0 0 ${percent(left / width)})`,
      });
    }
    const inView = handles.filter(({ axis, stops, span }) => {
      const [x, y] = (axis === "x" ? [stops, span] : [span, stops]).map((all) => (all[0] + all.at(-1)) / 2);
      return left <= x * width && x * width < right && top <= y * height && y * height < bottom;
    });
    // Two handles that are free to cross in one panel make a point.
    const partner = (one) => inView.find((other) => one.free && other.free && one.panel === other.panel && one.axis !== other.axis);
    for (const handle of inView) {
      if (!partner(handle)) this.grip(node, [handle], here);
      else if (handle.axis === "x") this.grip(node, [handle, partner(handle)], here);
    }
    return canvas;
  }

  grip(view, handles, here) {
    const node = element("div", "grip", view);
    const [{ axis, span, free }] = handles;
    node.dataset.axis = handles.map((handle) => handle.axis).join("");
    node.title = `Drag: ${handles.map(({ control }) => this.spec.controls[control].label).join(", ")}`;
    if (handles.length === 1) {
      const other = axis === "x" ? "y" : "x";
      const [low, high] = span.map(here[other]);
      node.style.setProperty(`--${other}`, (low + high) / 2);
      node.style.setProperty(`--${other}-span`, high - low);
      node.classList.toggle("etu-free", free);
    }
    this.grips.push((state) => {
      for (const { axis, stops, control } of handles) node.style.setProperty(`--${axis}`, here[axis](stops[state[control]]));
    });
    onDrag(node, (event) => {
      const box = view.getBoundingClientRect();
      const at = { x: (event.x - box.x) / box.width, y: (event.y - box.y) / box.height };
      this.drag(handles.map(({ axis, stops, control }) =>
        [control, least([...stops.keys()], (stop) => Math.abs(here[axis](stops[stop]) - at[axis]))]));
    });
  }
}
