/** One HTML file with the summary, every chart and a tree that can be stepped. It loads nothing from outside. */
import type { Profile } from '../../../core/profile/profile';
import { isProfile } from '../../../core/profile/study';
import { isWholeProgram } from '../../../core/profile/summary';
import type { Chart, Frame, Subject } from '../../views/chart';
import { faultChart } from '../../views/fault/chart';
import { programChart } from '../../views/program/chart';
import { FONT, MONO_FONT, type Theme } from '../../views/theme';
import { treeChart } from '../../views/tree/chart';
import { chartsFor } from '../charts';
import { stageWithCodeChart } from '../stage-with-code';
import { provenance } from '../provenance';
import { html, Markup } from './markup';
import {
  adviceList,
  errorList,
  figureOf,
  notesList,
  outputSection,
  sourceSections,
  summaryList,
  textureSection,
} from './profile-parts';
import styles from './report.css?raw';
import { studySummary } from './study-parts';
import { treeSection } from './tree-section';

const POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'";
const PROGRAM_HEIGHT = 340;

function styleSheet(theme: Theme): Markup {
  const variables = Object.entries({ ...theme, font: FONT, 'mono-font': MONO_FONT })
    .filter(([, value]) => typeof value === 'string')
    .map(([key, value]) => `--${key}: ${value};`);
  return new Markup(
    `<style>:root { color-scheme: ${theme.name}; ${variables.join(' ')} }\n${styles}</style>`,
  );
}

async function chartSections(charts: Chart[], subject: Subject, frame: Frame): Promise<Markup[]> {
  const sections: Markup[] = [];
  for (const chart of charts)
    sections.push(
      html`<h2>${chart.label}</h2>
        ${await figureOf(chart, subject, frame)}`,
    );
  return sections;
}

/** What the profile is about comes first: its errors, its program, its tree, the pictures that it made. */
async function profileBody(profile: Profile, subject: Subject, frame: Frame): Promise<Markup> {
  const charts = chartsFor(subject);
  const program = charts.filter(
    (chart) => chart === programChart && (isWholeProgram(profile) || profile.passes.length === 0),
  );
  const [first, ...rest] = charts.filter(
    (chart) => ![programChart, treeChart, stageWithCodeChart, faultChart].includes(chart),
  );
  const tree = await treeSection(profile, subject, frame);
  const shortFrame = { ...frame, height: Math.min(frame.height, PROGRAM_HEIGHT) };
  return html`${[
    summaryList(profile),
    errorList(profile, frame.theme),
    await chartSections(program, subject, shortFrame),
    outputSection(profile),
    tree,
    textureSection(profile),
    await chartSections(first ? [first] : [], subject, frame),
    adviceList(profile),
    await chartSections(rest, subject, frame),
    sourceSections(profile, tree !== undefined),
    notesList(profile),
  ]}`;
}

export async function writeReport(subject: Subject, frame: Frame, title?: string): Promise<string> {
  const { document } = subject;
  const heading = title?.trim() || document.title;
  const body = isProfile(document)
    ? await profileBody(document, subject, frame)
    : [await chartSections(chartsFor(subject), subject, frame), studySummary(document, subject.base)];
  const date = isProfile(document) && document.createdAt?.slice(0, 10);
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta http-equiv="Content-Security-Policy" content="${POLICY}" />
        <title>${heading} · Gridfold</title>
        ${styleSheet(frame.theme)}
      </head>
      <body>
        <header>
          <h1>${heading}</h1>
          <p>${provenance(document)}${date && ` · ${date}`}</p>
        </header>
        <main>${body}</main>
      </body>
    </html>`.text;
}
