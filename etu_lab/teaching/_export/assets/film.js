// Frames from a film: the tiles that tiles.py packed, painted on an explorer's canvas.
class Film {
  constructor(explorer) {
    this.explorer = explorer;
    this.spec = explorer.spec;
    this.canvas = explorer.picture.canvas;
    const { chunks, controls, width, height, tile, predict } = this.spec;
    this.across = Math.ceil(width / tile);
    this.tiles = new Uint32Array(this.across * Math.ceil(height / tile)); // those on the canvas
    const frames = chunks.flatMap((chunk, number) => chunk.frames.map((frame, place) => ({ ...frame, chunk: number, place })));
    this.frames = new Map(frames.map((frame) => [String(frame.state), frame]));
    this.states = frames.map((frame) => frame.state);
    this.chunks = []; // those that are decoded: always the first so many
    this.fewest = 1 + (this.frames.get(String(predict?.state))?.chunk ?? 0); // printing cannot wait for the answer's
    this.queue = Promise.resolve();
    this.tracks = controls.map((_, i) => this.tracksOf(i));
    explorer.reserve(frames.map((frame) => frame.sentence));
  }

  // A track is the states that differ in control i alone, if they reach both of its ends.
  tracksOf(i) {
    const groups = {};
    for (const state of this.states) {
      const others = state.with(i, 0);
      groups[others] ??= [];
      groups[others].push(state);
    }
    const ends = [0, this.spec.controls[i].texts.length - 1];
    return Object.values(groups).filter((track) => ends.every((end) => track.some((state) => state[i] === end)));
  }

  // How far apart two states are, leaving out one control. Another option in a menu outweighs all the sliders.
  distance(state, wish, except) {
    const { controls } = this.spec;
    let sum = 0;
    controls.forEach(({ slider, texts }, i) => {
      const gap = Math.abs(state[i] - wish[i]);
      if (i === except || !gap) return;
      sum += slider ? gap / texts.length : controls.length;
    });
    return sum;
  }

  nearest(wish) {
    return least(this.states, (state) => this.distance(state, wish));
  }

  // In a grid, a track runs through every state. Only if the budget allowed none must another control move.
  reach(i, wish, from) {
    if (this.frames.has(String(wish))) return wish;
    const cost = (state) => this.distance(state, wish, i);
    if (!this.spec.controls[i].slider) return least(this.states.filter((state) => state[i] === wish[i]), cost);
    const track = least(this.tracks[i], ([state]) => cost(state));
    const way = from === undefined ? 0 : Math.sign(wish[i] - from);
    const onward = track.filter((state) => !way || (state[i] - from) * way > 0); // a step must not snap back
    return least(onward, (state) => Math.abs(state[i] - wish[i]));
  }

  async show(state) {
    const frame = this.frames.get(String(state));
    if (frame.chunk < this.chunks.length) return this.paint(frame);
    const needsAll = this.awake || frame.chunk >= this.fewest;
    await this.keep(needsAll ? Infinity : this.fewest);
    const stillWanted = this.explorer.source === this && this.explorer.state === state;
    if (stillWanted) this.show(state);
  }

  expect() {}

  // Decoded sheets are large, so only the explorers in sight keep more than their first few.
  wake(awake) {
    this.awake = awake;
    this.keep(awake ? Infinity : this.fewest);
  }

  close() {
    this.keep(0);
  }

  keep(count) {
    this.queue = this.queue.then(async () => {
      for (const chunk of this.chunks.splice(count)) chunk.sheet.close();
      const wanted = this.spec.chunks.slice(this.chunks.length, count);
      this.chunks.push(...(await Promise.all(wanted.map(decodeChunk))));
    });
    return this.queue;
  }

  paint(frame) {
    const { tile } = this.spec;
    const square = (n, across) => [(n % across) * tile, Math.floor(n / across) * tile, tile, tile];
    const context = this.canvas.getContext("2d");
    context.imageSmoothingEnabled = false;
    const opening = this.chunks[0].maps;
    const own = this.chunks[frame.chunk].maps;
    this.tiles.forEach((old, i) => {
      const number = own[frame.place * this.tiles.length + i] || opening[i];
      if (number === old) return;
      this.tiles[i] = number;
      const { sheet, place } = this.findTile(number);
      context.drawImage(sheet, ...square(place, sheet.width / tile), ...square(i, this.across));
    });
    this.explorer.painted(frame);
  }

  // Tiles are numbered from 1, through the chunks in turn.
  findTile(number) {
    let place = number - 1;
    for (const { sheet, tiles } of this.chunks) {
      if (place < tiles) return { sheet, place };
      place -= tiles;
    }
  }
}

async function decodeChunk({ tiles, sheet, maps }) {
  const picture = new Blob([bytesOf(sheet)], { type: "image/webp" });
  const [bitmap, buffer] = await Promise.all([createImageBitmap(picture), inflate(bytesOf(maps))]);
  return { tiles, sheet: bitmap, maps: new Uint32Array(buffer) };
}

function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

const explorers = [...document.querySelectorAll(".explorer")].map((node) => {
  const explorer = new Explorer(node, JSON.parse(node.querySelector("script").textContent), (one) => new Film(one));
  explorer.go(explorer.guess?.answered ? explorer.spec.predict.state : explorer.state);
  return explorer;
});
