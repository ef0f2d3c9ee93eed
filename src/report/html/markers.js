// The numbered markers on the plan. None ever covers another: those that would are one stack,
// whose click offers each of them.

// Markers nearer than this on both axes, in pixels, would overlap.
const MARKER_SPACING = 24;

class Markers {
  constructor(onPick) {
    this.onPick = onPick;
    this.layer = html('div');
    this.chooser = html('div');
    this.element = html('div', { onkeydown: ({ key }) => key === 'Escape' && this.closeChooser() }, this.layer, this.chooser);
  }

  // The current entry tops its stack, and otherwise the first in the list does.
  show(views, current, place) {
    const stacks = [];
    for (const view of [...views.filter(one => one === current), ...views.filter(one => one !== current)]) {
      const at = place(view);
      const stack = stacks.find(other => at.every((value, axis) => Math.abs(value - other.at[axis]) < MARKER_SPACING));
      if (stack) stack.views.push(view); else stacks.push({ at, views: [view] });
    }
    replace(this.layer, stacks.map(stack => this.marker(stack, current)));
    const choices = [...this.chooser.querySelectorAll('button')];
    for (const button of choices) button.ariaCurrent = button.value === `${current?.list} ${current?.number}` ? 'true' : null;
    if (!choices.some(button => button.ariaCurrent)) this.closeChooser();
  }

  marker({ at: [x, y], views }, current) {
    const [top, under] = [views[0], views.length - 1];
    const kinds = [top.example.doubts && 'in-doubt', top.entry.folded && 'lesser', top.isGone && 'gone'];
    const onclick = () => {
      if (under) this.openChooser(views, y); else this.closeChooser();
      this.onPick(top, !under);
    };
    return html('button', {
      type: 'button', tabindex: -1, class: ['marker', ...kinds.filter(Boolean)].join(' '), value: top.number,
      style: `left:${x}px;top:${y}px`, 'aria-current': top === current && 'true',
      title: `${top.number}. ${top.entry.title}${under ? `, and ${under} more here` : ''}`, onclick,
    }, top.number, under > 0 && html('sup', {}, `+${under}`));
  }

  // It opens at the edge of the plan that is further from the stack.
  openChooser(views, y) {
    const choice = view => html('button', { type: 'button', value: `${view.list} ${view.number}`, onclick: () => this.onPick(view, true) },
      html('b', {}, view.number), ` ${view.entry.title}`);
    const edge = y > this.element.parentElement.clientHeight / 2 ? 'top' : 'bottom';
    replace(this.chooser, html('div', { class: 'chooser card', role: 'group', 'aria-label': 'Stacked here', style: `${edge}:6px` },
      html('span', { class: 'soft' }, 'Stacked here:'), [...views].sort((a, b) => a.number - b.number).map(choice)));
  }

  closeChooser() {
    replace(this.chooser, []);
  }
}
