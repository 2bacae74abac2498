import { FONT, MONO_FONT, type Theme } from '../views/theme';

/** Sets a theme's colours as CSS variables: `onAccent` is `--on-accent`, the first series `--series-0`. */
export function applyTheme({ name, series, ...colours }: Theme): void {
  const { style, dataset } = document.documentElement;
  for (const [key, colour] of Object.entries(colours)) {
    style.setProperty(`--${key.replace(/[A-Z]/g, '-$&').toLowerCase()}`, colour);
  }
  series.forEach((colour, index) => style.setProperty(`--series-${index}`, colour));
  style.setProperty('--font', FONT);
  style.setProperty('--mono-font', MONO_FONT);
  style.colorScheme = name;
  dataset.theme = name;
}
