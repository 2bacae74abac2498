/** The tree and the grid, as a user finds them. */
import type { Locator, Page } from '@playwright/test';
import { region } from './window';

export const treeOf = (page: Page) => region(page, 'Tree').getByRole('application');
export const gridOf = (page: Page) => region(page, 'Grid').getByRole('application');

/** A label drawn in a figure. */
export const labelIn = (figure: Locator, text: string) => figure.getByText(text, { exact: true });

export async function middleOf(locator: Locator): Promise<[number, number]> {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}
