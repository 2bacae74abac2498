/**
 * The one visual system. Views take a theme as plain colours, so that an exported picture stands alone; the
 * window sets the same colours as CSS variables. The series are Okabe and Ito's colour-blind-safe set.
 */
export interface Theme {
  name: 'light' | 'dark';
  /** Behind the panes. */
  page: string;
  /** A pane, and the paper of a figure. */
  surface: string;
  /** A field, a hovered row, a band behind marks. */
  raised: string;
  border: string;
  gridline: string;
  text: string;
  muted: string;
  /** The main mark, and the main control. */
  accent: string;
  onAccent: string;
  /** Whatever is selected, in every view. */
  selected: string;
  /** An idle thread, a waiting block. */
  idle: string;
  good: string;
  warning: string;
  bad: string;
  series: readonly string[];
}

export const FONT =
  "Inter, 'Segoe UI', 'Helvetica Neue', 'Liberation Sans', 'DejaVu Sans', Arial, sans-serif";
export const MONO_FONT = "'SF Mono', Menlo, Consolas, 'DejaVu Sans Mono', monospace";

export const THEMES: Record<Theme['name'], Theme> = {
  light: {
    name: 'light',
    page: '#eef0f4',
    surface: '#ffffff',
    raised: '#f4f6f9',
    border: '#d3d8e0',
    gridline: '#e7eaef',
    text: '#1a202b',
    muted: '#566072',
    accent: '#0069a8',
    onAccent: '#ffffff',
    selected: '#d55e00',
    idle: '#d5dae2',
    good: '#00704f',
    warning: '#8a5a00',
    bad: '#b3261e',
    series: ['#0072b2', '#e69f00', '#009e73', '#cc79a7', '#56b4e9', '#d55e00', '#7a7f8a'],
  },
  dark: {
    name: 'dark',
    page: '#0e1116',
    surface: '#171b22',
    raised: '#212731',
    border: '#333b48',
    gridline: '#262c37',
    text: '#e7ebf2',
    muted: '#a0aabb',
    accent: '#56b4e9',
    onAccent: '#07131c',
    selected: '#ff9142',
    idle: '#3a4250',
    good: '#4cd3a5',
    warning: '#f0c060',
    bad: '#ff8a80',
    series: ['#56b4e9', '#e69f00', '#2fbf95', '#cc79a7', '#3b8fd0', '#f0e442', '#a0aabb'],
  },
};
