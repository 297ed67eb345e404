// Decides which of the stored frames a move of one control leads to.
class Moves {
  constructor(controls, frames) {
    this.controls = controls;
    this.frames = frames;
    // A track is the frames that differ in one slider alone, if they reach both of its ends.
    // Every slider has at least the one through the opening state, so it can always move.
    this.tracks = controls.map((control, i) => {
      const groups = new Map();
      for (const frame of frames) {
        const others = String(frame.state.with(i, 0));
        if (!groups.has(others)) groups.set(others, []);
        groups.get(others).push(frame);
      }
      return [...groups.values()]
        .map((track) => track.sort((a, b) => a.state[i] - b.state[i]))
        .filter((track) => !track[0].state[i] && track.at(-1).state[i] === control.texts.length - 1);
    });
  }

  // The track of slider i that disturbs the other controls least.
  track(i, wish) {
    return least(this.tracks[i], ([frame]) => this.distance(frame.state.with(i, wish[i]), wish));
  }

  // The frame for a wish in which control i was just moved. If `from` is given, a slider must
  // leave that stop in the direction of the wish, however far its next frame is.
  frame(i, wish, from) {
    if (!this.controls[i].slider) {
      const frames = this.frames.filter((frame) => frame.state[i] === wish[i]);
      return least(frames, (frame) => this.distance(frame.state, wish));
    }
    const way = from === undefined ? 0 : Math.sign(wish[i] - from);
    const frames = this.track(i, wish).filter(({ state }) => !way || (state[i] - from) * way > 0);
    return least(frames, (frame) => Math.abs(frame.state[i] - wish[i]));
  }

  // A changed dropdown counts for more than any shift of the sliders.
  distance(state, wish) {
    return this.controls.reduce((sum, { slider, texts }, i) => {
      const gap = Math.abs(state[i] - wish[i]);
      return sum + (slider ? gap / texts.length : gap && this.controls.length);
    }, 0);
  }
}

function least(items, cost) {
  const costs = items.map(cost);
  return items[costs.reduce((best, value, i) => (value < costs[best] ? i : best), 0)];
}
