/** A chart on its paper, under its title, device and caption, as a standalone SVG. */
import { max, range } from 'd3';
import { badInput } from '../../core/profile/errors';
import { pictureSizeFault } from '../../core/profile/picture-size';
import type { Chart, Frame, Subject } from '../views/chart';
import { magnification } from '../views/common/magnify';
import { add, addGroup, addText, freshRoot, SVG_NAMESPACE } from '../views/common/svg';
import { fitText, wrapText } from '../views/common/text';
import { provenance } from './provenance';

export const FIGURE_SIZE = { width: 1200, height: 675 };

const MARGIN = 24;
/** Below the chart, and above it where there is no heading. */
const BARE_MARGIN = 16;
const TITLE_SIZE = 18;
const BOLD_WIDENING = 1.12;
const CAPTION_SIZE = 12;
const LINE_HEIGHT = 17;
/** A caption that a room is to read, against one that is read up close. */
const SPOKEN = 1.45;
/** The heading grows with a large figure, but a little less than the chart's own labels. */
const HEADING_SHARE = 0.85;

/** What XML cannot hold even when escaped: control characters, and halves of surrogate pairs. */
const NOT_XML = /[^\t\n\r\u0020-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu;

/** The words above a chart. Whatever is absent is Gridfold's own, and whatever is empty is left out. */
export interface Heading {
  title?: string;
  caption?: string;
}

/** The captions that must find room: a tree's are those of all its stages, so that it stands still from slide to slide. */
function captionsOf(chart: Chart, subject: Subject): string[] {
  const stages = range(chart.stageCount?.(subject) ?? 0);
  return [subject, ...stages.map((stage) => ({ ...subject, stage }))].map((each) => chart.caption(each));
}

/** Writes the title, the origin and the first of the captions. Returns the height that any of them would take. */
function drawHeading(
  root: SVGGElement,
  {
    title,
    origin,
    captions,
    speaks,
  }: { title: string; origin: string; captions: string[]; speaks?: boolean },
  frame: Frame,
): number {
  const { theme } = frame;
  const scale = Math.max(1, HEADING_SHARE * magnification(frame));
  const [titleSize, size, lineHeight] = [TITLE_SIZE * scale, CAPTION_SIZE * scale, LINE_HEIGHT * scale];
  const width = frame.width - 2 * MARGIN;
  if (title) {
    const fitted = fitText(title, width / BOLD_WIDENING, titleSize);
    addText(root, MARGIN, MARGIN + 4 * scale, fitted, { fill: theme.text, size: titleSize, bold: true });
  }
  const origins = wrapText(origin, width, size, 2);
  const larger = speaks && scale > 1 ? SPOKEN : 1;
  const captionHeight = larger * lineHeight;
  const wrapped = captions.map((text) =>
    wrapText(text, width, larger * size, Math.floor(frame.height / 4 / captionHeight)),
  );
  const top = MARGIN + (title ? 28 * scale : 0);
  const [originFill, fill] = speaks ? [theme.muted, theme.text] : [theme.text, theme.muted];
  origins.forEach((text, line) =>
    addText(root, MARGIN, top + line * lineHeight, text, { fill: originFill, size }),
  );
  const captionTop = top + origins.length * lineHeight + captionHeight - lineHeight;
  wrapped[0]!.forEach((text, line) =>
    addText(root, MARGIN, captionTop + line * captionHeight, text, { fill, size: larger * size }),
  );
  return captionTop + max(wrapped, (lines) => lines.length)! * captionHeight + 4;
}

export function blankSvg({ width, height }: Pick<Frame, 'width' | 'height'>): SVGSVGElement {
  const svg = document.createElementNS(SVG_NAMESPACE, 'svg');
  const attributes = { width, height, viewBox: `0 0 ${width} ${height}`, role: 'img' };
  for (const [name, value] of Object.entries(attributes)) svg.setAttribute(name, `${value}`);
  return svg;
}

/** An SVG's text, with no XML declaration, so that it can also stand inside a page. */
export function serialised(svg: SVGSVGElement): string {
  return new XMLSerializer().serializeToString(svg).replace(NOT_XML, '\uFFFD');
}

export async function drawFigure(
  chart: Chart,
  subject: Subject,
  frame: Frame,
  heading: Heading = {},
): Promise<string> {
  const badSize = pictureSizeFault(frame);
  if (badSize) throw badInput(badSize);
  const { width, height, theme } = frame;
  const svg = blankSvg(frame);
  const root = freshRoot(svg);
  const title = (heading.title ?? subject.document.title).trim();
  const captions = heading.caption === undefined ? captionsOf(chart, subject) : [heading.caption.trim()];
  svg.prepend(add(svg, 'title'), add(svg, 'desc'));
  svg.children[0]!.textContent = title ? `${title}: ${chart.label}` : chart.label;
  svg.children[1]!.textContent = captions[0]!;
  add(root, 'rect', { width, height, fill: theme.surface });
  const bare = !title && !captions[0];
  const top = bare
    ? BARE_MARGIN
    : drawHeading(
        root,
        { title, origin: provenance(subject.document), captions, speaks: chart.speaks },
        frame,
      );
  const inner = { width: width - 2 * MARGIN, height: height - top - BARE_MARGIN, theme };
  await chart.draw(addGroup(root, MARGIN, top), subject, inner);
  return serialised(svg);
}
