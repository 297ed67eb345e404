// Frames from a film: the tiles that tiles.py packed, painted on an explorer's canvas.
class Film {
  constructor(explorer) {
    const { reels, controls, width, height, tile } = (this.spec = explorer.spec);
    this.explorer = explorer;
    this.across = Math.ceil(width / tile);
    this.tiles = new Uint32Array(this.across * Math.ceil(height / tile)); // those on the canvas
    const frames = reels.flatMap((reel, number) => reel.frames.map((frame, place) => ({ ...frame, reel: number, place })));
    this.frames = new Map(frames.map((frame) => [String(frame.state), frame]));
    this.reels = []; // those that are decoded: always the first so many
    this.fewest = 1 + (this.frames.get(String(this.spec.predict?.state))?.reel ?? 0); // printing cannot wait for the answer's
    this.queue = Promise.resolve();
    // A track is the states that differ in one control alone, if they reach both of its ends.
    this.tracks = controls.map(({ texts }, i) => {
      const groups = {};
      for (const { state } of frames) (groups[state.with(i, 0)] ??= []).push(state);
      return Object.values(groups).filter((track) => [0, texts.length - 1].every((end) => track.some((state) => state[i] === end)));
    });
    explorer.reserve(frames.map((frame) => frame.sentence));
  }

  // In a grid, a track runs through every state. Only if the budget allowed none must another control move.
  reach(i, wish, from) {
    if (this.frames.has(String(wish))) return wish;
    const { controls } = this.spec;
    const gap = (state, j) => Math.abs(state[j] - wish[j]);
    const cost = (state) => controls.reduce((sum, { slider, texts }, j) =>
      sum + (j === i ? 0 : slider ? gap(state, j) / texts.length : gap(state, j) && controls.length), 0);
    if (!controls[i].slider) return least([...this.frames.values()].filter(({ state }) => !gap(state, i)), ({ state }) => cost(state)).state;
    const way = from === undefined ? 0 : Math.sign(wish[i] - from); // a step must not snap back
    const track = least(this.tracks[i], ([state]) => cost(state));
    return least(track.filter((state) => !way || (state[i] - from) * way > 0), (state) => gap(state, i));
  }

  show(state) {
    const frame = this.frames.get(String(state));
    if (frame.reel < this.reels.length) return this.paint(frame);
    this.keep(this.awake || frame.reel >= this.fewest ? Infinity : this.fewest).then(() => state === this.explorer.state && this.show(state));
  }

  expect() {}

  // Decoded sheets are large, so only the explorers in sight keep more than their first few.
  wake(awake) {
    this.awake = awake;
    this.keep(awake ? Infinity : this.fewest);
  }

  keep(count) {
    return (this.queue = this.queue.then(async () => {
      for (const reel of this.reels.splice(count)) reel.sheet.close();
      const wanted = this.spec.reels.slice(this.reels.length, count);
      this.reels.push(...(await Promise.all(wanted.map(decodeReel))));
    }));
  }

  paint(frame) {
    const { tile } = this.spec;
    const context = this.explorer.picture.canvas.getContext("2d");
    context.imageSmoothingEnabled = false;
    const [opening, own] = [this.reels[0].maps, this.reels[frame.reel].maps];
    this.tiles.forEach((old, i) => {
      const number = own[frame.place * this.tiles.length + i] || opening[i];
      if (number === old) return;
      this.tiles[i] = number;
      let [reel, place] = [0, number - 1];
      while (place >= this.reels[reel].tiles) place -= this.reels[reel++].tiles;
      const { sheet } = this.reels[reel];
      const square = (n, across) => [(n % across) * tile, Math.floor(n / across) * tile, tile, tile];
      context.drawImage(sheet, ...square(place, sheet.width / tile), ...square(i, this.across));
    });
    this.explorer.painted(frame);
  }
}

async function decodeReel({ tiles, sheet, maps }) {
  const [bitmap, buffer] = await Promise.all([createImageBitmap(new Blob([bytesOf(sheet)], { type: "image/webp" })), inflate(bytesOf(maps))]);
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
