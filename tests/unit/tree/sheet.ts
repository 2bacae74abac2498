import { freshRoot, SVG_NAMESPACE } from '../../../renderer/views/common/svg';
import { THEMES } from '../../../renderer/views/theme';

/** The room for a figure in the smallest window, in the default one, and on a projector. */
export const PANES = [
  [340, 150],
  [450, 200],
  [490, 320],
  [1440, 760],
];

export function sheet({ width, height }) {
  const svg = document.createElementNS(SVG_NAMESPACE, 'svg');
  svg.setAttribute('width', width);
  svg.setAttribute('height', height);
  return { svg, root: freshRoot(svg) };
}

export function drawn(chart, subject, [width, height]) {
  const { svg, root } = sheet({ width, height });
  chart.draw(root, subject, { width, height, theme: THEMES.light });
  return svg;
}
