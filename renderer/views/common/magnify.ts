import type { Chart, Frame } from '../chart';
import { add } from './svg';

/** A large frame gets the same figure larger, as a slide or a projector needs. */
export function magnification({ width, height }: Pick<Frame, 'width' | 'height'>): number {
  return Math.max(1, Math.min(2.2, width / 900, height / 440));
}

/** The drawing, laid out in a smaller frame and scaled up to fill a large one. */
export function magnified(draw: Chart['draw']): Chart['draw'] {
  return (root, subject, frame) => {
    const scale = magnification(frame);
    const page = add(root, 'g', { transform: `scale(${scale.toFixed(4)})` });
    return draw(page, subject, { ...frame, width: frame.width / scale, height: frame.height / scale });
  };
}
