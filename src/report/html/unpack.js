// Reads what pack.rs and mod.rs make short.

const DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';
const STEPS_A_UNIT = 2;
const LAYERS = ['backdrop', 'cut', 'blocker'];
const SOLID_KINDS = ['solid', 'clip', 'ladder', 'water', 'surface'];

// Puts back the values that a map's data holds once and refers to by index.
function unshare({ map, shared }, fields) {
  const visit = value => {
    for (const name in value) {
      if (fields.includes(name)) value[name] = shared[value[name]];
      else if (typeof value[name] === 'object') visit(value[name]);
    }
  };
  visit(map);
  return map;
}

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

// The links that routes take, each as a line from area to area with the number of routes.
const unpackFlows = text => unpack(text, read => ({ routes: read.number(), from: read.point(3), to: read.point(3) }));
const unpackSpots = text => unpack(text, read => ({ weight: read.number(), position: read.point(3) }));
const unpackPoints = text => unpack(text, read => read.point(3));

function unpackPicture(packed) {
  const shapes = text => unpack(text, read => {
    const code = read.number();
    const outline = Array.from({ length: read.number() }, () => read.point(2));
    return { layer: LAYERS[code >> 3], kind: SOLID_KINDS[code & 7], outline };
  });
  const path = ({ samples: text, ...rest }) => {
    let tick = 0;
    const samples = unpack(text, read => {
      const state = read.number();
      tick += state >> 2;
      return { tick, isDucked: (state & 2) > 0, isStuck: (state & 1) > 0, feet: read.point(3) };
    });
    return { ...rest, samples, ticks: tick };
  };
  const [min, max, goal] = unpackPoints(packed.marks);
  return {
    ...packed, min, max, goal,
    areas: packed.areas.map(({ name, corners }) => ({ name, corners: unpackPoints(corners) })),
    ladder: unpackPoints(packed.ladder),
    side: shapes(packed.side),
    top: shapes(packed.top),
    paths: packed.paths.map(path),
  };
}
