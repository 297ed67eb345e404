// Paints an explorer's frames on a canvas, from the tiles that tiles.py packed.
class Film {
  constructor(data, canvas) {
    this.data = data;
    this.context = canvas.getContext("2d");
    this.context.imageSmoothingEnabled = false;
    this.across = Math.ceil(data.width / data.tile);
    this.painted = new Uint32Array(this.across * Math.ceil(data.height / data.tile));
    this.frames = data.reels.flatMap((reel, number) =>
      reel.frames.map((frame, place) => ({ ...frame, reel: number, place })),
    );
    this.reels = []; // those that are decoded: always the first so many
    this.queue = Promise.resolve();
  }

  // Decoded sheets are large, so only the explorers in sight keep more than their first.
  keep(count) {
    return (this.queue = this.queue.then(async () => {
      for (const reel of this.reels.splice(count)) reel.sheet.close();
      const wanted = this.data.reels.slice(this.reels.length, count);
      this.reels.push(...(await Promise.all(wanted.map(decodeReel))));
    }));
  }

  canPaint(frame) {
    return frame.reel < this.reels.length;
  }

  paint(frame) {
    const { tile } = this.data;
    const [opening, own] = [this.reels[0].maps, this.reels[frame.reel].maps];
    this.painted.forEach((old, i) => {
      const number = own[frame.place * this.painted.length + i] || opening[i];
      if (number === old) return;
      this.painted[i] = number;
      let [reel, place] = [0, number - 1];
      while (place >= this.reels[reel].tiles) place -= this.reels[reel++].tiles;
      const { sheet } = this.reels[reel];
      const square = (n, across) => [(n % across) * tile, Math.floor(n / across) * tile, tile, tile];
      this.context.drawImage(sheet, ...square(place, sheet.width / tile), ...square(i, this.across));
    });
  }
}

async function decodeReel({ tiles, sheet, maps }) {
  const inflated = blobOf(maps).stream().pipeThrough(new DecompressionStream("deflate"));
  const [bitmap, buffer] = await Promise.all([
    createImageBitmap(blobOf(sheet, "image/webp")),
    new Response(inflated).arrayBuffer(),
  ]);
  return { tiles, sheet: bitmap, maps: new Uint32Array(buffer) };
}

function blobOf(base64, type = "") {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Blob([bytes], { type });
}
