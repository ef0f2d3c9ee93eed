// Reads what pack.rs writes.

const DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';
const STEPS_A_UNIT = 2;
const LAYERS = ['backdrop', 'cut', 'blocker'];
const STUFFS = ['solid', 'clip', 'ladder', 'water', 'surface'];

// Calls `item` with a reader until the text is used up.
function unpack(text, item) {
  let at = 0;
  const last = [0, 0, 0];
  const number = () => {
    for (let value = 0, scale = 1; ; scale *= 32) {
      const digit = DIGITS.indexOf(text[at++]);
      value += (digit & 31) * scale;
      if (digit < 32) return value;
    }
  };
  const point = axes => Array.from({ length: axes }, (_, axis) => {
    const change = number();
    last[axis] += change % 2 ? -(change + 1) / 2 : change / 2;
    return last[axis] / STEPS_A_UNIT;
  });
  const items = [];
  while (at < text.length) items.push(item({ number, point }));
  return items;
}

function unpackPlan(text) {
  return unpack(text, read => {
    const [isCrouch, from, to] = [read.number() === 1, read.point(3), read.point(3)];
    return { isCrouch, from, to, low: Math.min(from[2], to[2]), high: Math.max(from[2], to[2]) };
  });
}

function unpackPicture(packed) {
  const shapes = text => unpack(text, read => {
    const kind = read.number();
    const outline = Array.from({ length: read.number() }, () => read.point(2));
    return { layer: LAYERS[kind >> 3], stuff: STUFFS[kind & 7], outline };
  });
  const path = ([number, outcome, text]) => {
    let tick = 0;
    const samples = unpack(text, read => {
      const state = read.number();
      tick += state >> 2;
      return { tick, isDucked: (state & 2) > 0, isStuck: (state & 1) > 0, feet: read.point(3) };
    });
    return { number, outcome, samples, ticks: tick };
  };
  const [min, max, goal, spot, ...marks] = unpack(packed.marks, read => read.point(3));
  return {
    ...packed, min, max, goal, spot,
    areas: [marks.slice(0, 4), marks.slice(4, 8)],
    ladder: marks.slice(8),
    side: shapes(packed.side),
    top: shapes(packed.top),
    paths: packed.paths.map(path),
  };
}
