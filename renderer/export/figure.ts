/** A chart on its paper, under its title, device and caption, as a standalone SVG. */
import { badInput } from '../profile/errors';
import { formatCount } from '../profile/format';
import type { Chart, Frame, Subject } from '../views/chart';
import { add, addGroup, addText, freshRoot, SVG_NAMESPACE } from '../views/common/svg';
import { fitText, wrapText } from '../views/common/text';
import { provenance } from './provenance';

export const FIGURE_SIZE = { width: 1200, height: 675 };
export const LEAST_SIZE = { width: 480, height: 320 };
export const MOST_SIZE = 4000;

const MARGIN = 24;
const TITLE_SIZE = 18;
const BOLD_WIDENING = 1.12;
const CAPTION_SIZE = 12;
const LINE_HEIGHT = 17;

/** What XML cannot hold even when escaped: control characters, and halves of surrogate pairs. */
const NOT_XML = /[^\t\n\r\u0020-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu;

export function checkSize({ width, height }: Pick<Frame, 'width' | 'height'>): void {
  if (width >= LEAST_SIZE.width && height >= LEAST_SIZE.height && Math.max(width, height) <= MOST_SIZE)
    return;
  const most = formatCount(MOST_SIZE);
  throw badInput(
    `A picture can be ${LEAST_SIZE.width} to ${most} pixels wide and ${LEAST_SIZE.height} to ${most} high.`,
  );
}

/** Returns the height it took. */
function drawHeading(root: SVGGElement, { recording }: Subject, caption: string, frame: Frame): number {
  const { theme } = frame;
  const width = frame.width - 2 * MARGIN;
  const title = fitText(recording.title, width / BOLD_WIDENING, TITLE_SIZE);
  addText(root, MARGIN, MARGIN + 4, title, { fill: theme.text, size: TITLE_SIZE, bold: true });
  const mostLines = Math.floor(frame.height / 4 / LINE_HEIGHT);
  const lines = [
    ...wrapText(provenance(recording), width, CAPTION_SIZE, 2).map((text) => ({ text, fill: theme.text })),
    ...wrapText(caption, width, CAPTION_SIZE, mostLines).map((text) => ({ text, fill: theme.muted })),
  ];
  const top = MARGIN + 28;
  lines.forEach(({ text, fill }, index) =>
    addText(root, MARGIN, top + index * LINE_HEIGHT, text, { fill, size: CAPTION_SIZE }),
  );
  return top + lines.length * LINE_HEIGHT + 4;
}

/** The SVG's text, with no XML declaration, so that it can also stand inside a page. */
export async function drawFigure(chart: Chart, subject: Subject, frame: Frame): Promise<string> {
  checkSize(frame);
  const { width, height, theme } = frame;
  const svg = document.createElementNS(SVG_NAMESPACE, 'svg');
  const attributes = { width, height, viewBox: `0 0 ${width} ${height}`, role: 'img' };
  for (const [name, value] of Object.entries(attributes)) svg.setAttribute(name, `${value}`);

  const root = freshRoot(svg);
  const caption = chart.caption(subject);
  svg.prepend(add(svg, 'title'), add(svg, 'desc'));
  svg.children[0]!.textContent = `${subject.recording.title}: ${chart.label}`;
  svg.children[1]!.textContent = caption;
  add(root, 'rect', { width, height, fill: theme.surface });
  const top = drawHeading(root, subject, caption, frame);
  const inner = { width: width - 2 * MARGIN, height: height - top - MARGIN + 8, theme };
  await chart.draw(addGroup(root, MARGIN, top), subject, inner);
  return new XMLSerializer().serializeToString(svg).replace(NOT_XML, '\uFFFD');
}
