import { animationOf } from '../../export/animation';
import { chartsFor } from '../../export/charts';
import { fileNameFor, isPicture, PICTURE_FORMATS, type ExportFormat } from '../../export/endings';
import {
  exportFile,
  exportStages,
  frameOf,
  type ExportHost,
  type ExportOptions,
} from '../../export/export-file';
import { drawFigure, FIGURE_SIZE } from '../../export/figure';
import { svgAddress } from '../../export/raster';
import { copyPng, copyText } from '../../host/clipboard';
import { saveFile } from '../../host/files';
import { messageOf } from '../../../core/profile/errors';
import { countOf } from '../../../core/profile/format';
import { isProfile } from '../../../core/profile/study';
import type { Chart, Subject } from '../../views/chart';
import type { Theme } from '../../views/theme';
import { hasBars } from '../../views/timeline/model';
import { studyChoices } from '../study/choices';

const host: ExportHost = { pdf: (page) => window.gridfold.svgToPdf(page) };

/** These are exported as the window shows them, which may be with a recording's times. */
const OF_BLOCK_TIMES = ['timeline', 'grid', 'durations'];

/** The last export's size and theme, since the figures of one paper or talk share theirs. */
let lastLook = { ...FIGURE_SIZE, theme: 'light' as Theme['name'] };

/** The choices of the export dialog, and what its buttons do. */
export class Exporter {
  chartId = $state<string>();
  format = $state<ExportFormat>('svg');
  width = $state(lastLook.width);
  height = $state(lastLook.height);
  theme = $state(lastLook.theme);
  range = $state<'whole' | 'visible'>('whole');
  /** The stage of the tree, or all of them: the pages of a PDF, or else a file for each. */
  stage = $state<number | 'every'>(0);
  hideLater = $state(false);
  /** What was typed in place of Gridfold's own title. */
  title = $state<string>();
  /** The same for each chart's caption, by the chart's id. */
  private captions = $state<Record<string, string | undefined>>({});
  showsTitle = $state(true);
  showsCaption = $state(true);
  busy = $state(false);
  /** How the last save or copy went. */
  outcome = $state.raw<{ message: string; failed: boolean }>();

  readonly charts: Chart[];
  readonly chart: Chart | undefined;
  readonly formats: ExportFormat[];

  /** `complete` gives the subject with whatever more a report should hold. */
  constructor(
    private readonly source: () => Subject,
    private readonly complete: () => Promise<Subject>,
  ) {
    this.charts = $derived(chartsFor(source()));
    this.chart = $derived(this.charts.find(({ id }) => id === this.chartId) ?? this.charts[0]);
    this.formats = $derived.by(() => {
      const { document } = source();
      const data: ExportFormat[] = !isProfile(document)
        ? ['csv']
        : hasBars(document)
          ? ['csv', 'trace.json']
          : [];
      return [...(this.chart ? PICTURE_FORMATS : []), 'html', ...data];
    });
    this.format = this.formats[0]!;
    this.hideLater = source().hideLater ?? false;
    this.chartId = studyChoices.get(source().document)?.pictureId;
    // The window may ask for the last stage by any number past it.
    const stages = Math.max(1, ...this.charts.map((chart) => chart.stageCount?.(source()) ?? 0));
    this.stage = Math.min(source().stage ?? 0, stages - 1);
  }

  /** Choosing a GIF moves to a chart that can move. */
  chooseFormat(format: ExportFormat): void {
    this.format = format;
    if (format !== 'gif' || this.chartId !== undefined) return;
    this.chartId = this.charts.find((chart) => (chart.stageCount?.(this.source()) ?? 0) > 1)?.id;
  }

  /** Whether saving writes a file for each stage. */
  get toFolder(): boolean {
    return ['svg', 'png'].includes(this.format) && this.stageCount > 0 && this.stage === 'every';
  }

  get stageCount(): number {
    return this.chart?.stageCount?.(this.source()) ?? 0;
  }

  /** What was typed, or else the chart's own caption. */
  get caption(): string {
    const { chart, subject } = this.previewed;
    return this.captions[this.chart!.id] ?? chart.caption(subject);
  }

  set caption(text: string | undefined) {
    this.captions[this.chart!.id] = text;
  }

  get edited(): boolean {
    return this.title !== undefined || this.captions[this.chart!.id] !== undefined;
  }

  private get options(): ExportOptions {
    const { format, chart, width, height, theme } = this;
    return {
      format,
      chart: chart?.id,
      stage: format === 'pdf' && this.stageCount > 0 && this.stage === 'every' ? 'all' : undefined,
      title: this.showsTitle ? this.title : '',
      caption: this.showsCaption ? this.captions[chart?.id ?? ''] : '',
      // An emptied number field gives null, which must be refused rather than take the default.
      width: Math.round(width),
      height: Math.round(height),
      theme,
    };
  }

  /** The subject with the range and the stage that were chosen here. A GIF goes through every stage. */
  private narrowed(subject = this.source()): Subject {
    const visible = this.range === 'visible' && isPicture(this.format);
    const stage = this.stage === 'every' || this.format === 'gif' ? undefined : this.stage;
    const { base } = studyChoices.get(subject.document) ?? {};
    const isOfTimes = isPicture(this.format) && OF_BLOCK_TIMES.includes(this.chart!.id);
    const document = (isOfTimes && subject.clocked) || subject.document;
    const chosen = { ...subject, document, stage, base, hideLater: this.hideLater };
    return visible ? chosen : { ...chosen, range: undefined, rows: undefined };
  }

  /** What the preview shows: of a GIF, its middle frame. */
  private get previewed(): { chart: Chart; subject: Subject } {
    if (this.format !== 'gif') return { chart: this.chart!, subject: this.narrowed() };
    const { chart, frames } = animationOf(this.chart!, this.narrowed());
    return { chart, subject: frames[frames.length >> 1]!.subject };
  }

  /** The address of the picture as it would be saved. */
  async preview(): Promise<string> {
    const { chart, subject } = this.previewed;
    return svgAddress(await drawFigure(chart, subject, frameOf(this.options), this.options));
  }

  save(): Promise<void> {
    return this.attempt(() => (this.toFolder ? this.saveStages() : this.saveOne()));
  }

  /** An SVG is copied as its text, and any other picture as a PNG. */
  copy(): Promise<void> {
    return this.attempt(async () => {
      const format = this.format === 'svg' ? 'svg' : 'png';
      const bytes = await exportFile(this.narrowed(), { ...this.options, format, stage: undefined }, host);
      await (format === 'svg' ? copyText(new TextDecoder().decode(bytes)) : copyPng(new Uint8Array(bytes)));
      return format === 'svg' ? 'Copied as SVG text.' : 'Copied as a PNG.';
    });
  }

  private async saveOne(): Promise<string | undefined> {
    const { format, options } = this;
    const subject = this.narrowed(format === 'html' ? await this.complete() : this.source());
    const bytes = await exportFile(subject, options, host);
    const name = fileNameFor(
      [subject.document.title, ...(isPicture(format) ? [this.chart!.id] : [])],
      format,
    );
    const filters = [{ name: format.toUpperCase(), extensions: [format.split('.').at(-1)!] }];
    const file = await window.gridfold.chooseSaveFile({ name, filters });
    if (file) await saveFile(file.id, bytes);
    return file && `Saved ${file.name}.`;
  }

  private async saveStages(): Promise<string | undefined> {
    const files = await exportStages(this.narrowed(), this.options, host);
    const folder = await window.gridfold.saveToFolder(files);
    return folder && `Saved ${countOf(files.length, 'picture')} in ${folder}.`;
  }

  private async attempt(action: () => Promise<string | undefined>): Promise<void> {
    this.busy = true;
    this.outcome = undefined;
    try {
      const message = await action();
      if (!message) return;
      this.outcome = { message, failed: false };
      lastLook = { width: this.width, height: this.height, theme: this.theme };
    } catch (error) {
      this.outcome = { message: messageOf(error), failed: true };
    } finally {
      this.busy = false;
    }
  }
}
