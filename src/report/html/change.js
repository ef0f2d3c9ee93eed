// The mesh round a site from above, before and after the edit that mends it.

function changeOf(change, [x, y]) {
  const [width, height] = [2.8 * change.reach, 2 * change.reach];
  const [left, top, em] = [x - width / 2, -y - height / 2, width / 36];
  const rectangle = ({ min, max, isCrouch, isChanged }) => svg('rect', {
    class: `area ${isCrouch ? 'crouch' : ''} ${isChanged ? 'changed' : ''}`, x: min[0], y: -max[1], width: max[0] - min[0], height: max[1] - min[1],
  });
  // An id goes in the middle of the part of its area that is in view, if it fits there.
  const label = ({ id, min, max }) => {
    const xs = [min[0], max[0]].map(value => clamp(value, left, left + width));
    const ys = [-max[1], -min[1]].map(value => clamp(value, top, top + height));
    const fits = xs[1] - xs[0] > 0.7 * em * String(id).length && ys[1] - ys[0] > em;
    return fits && svg('text', { class: 'area-name', x: (xs[0] + xs[1]) / 2, y: (ys[0] + ys[1] + 0.7 * em) / 2, 'font-size': em, 'text-anchor': 'middle' }, id);
  };
  // The arrows of a two-way link lie side by side.
  const arrow = ({ point, heading, isChanged }) => svg('path', {
    class: `link ${isChanged ? 'changed' : ''}`, d: `M${-em},${em / 2}h${2 * em}m${-em / 2},${-em / 3}l${em / 2},${em / 3}l${-em / 2},${em / 3}`,
    transform: `translate(${point[0]},${-point[1]}) rotate(${-Math.atan2(heading[1], heading[0]) * 180 / Math.PI})`,
  });
  const figure = (patch, title) => html('figure', {}, html('figcaption', {}, html('span', {}, title), html('span', {}, '+x →')),
    svg('svg', { class: 'view', role: 'img', 'aria-label': title, viewBox: [left, top, width, height].join(' ') },
      patch.areas.map(rectangle), patch.areas.map(label), patch.links.map(arrow), svg('circle', { class: 'hull', cx: x, cy: -y, r: em / 2 })));
  return [
    html('div', { class: 'pair change' }, figure(change.before, 'The mesh before the proved edit'), figure(change.after, 'After it')),
    html('p', { class: 'key' }, 'Heavy lines are the areas and links that change. CROUCH areas are tinted, and the dot is the site.'),
  ];
}
