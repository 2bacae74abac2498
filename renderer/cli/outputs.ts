/** The files of `-o`. The exporter brings every view with it, so it is loaded only where one is asked for. */
import { EXIT } from '../../preload/exit-status';
import { formatOf } from '../export/endings';
import type { CommandLine } from '../../core/options';
import { badInput, messageOf } from '../../core/profile/errors';
import type { TexturePicture } from '../../core/profile/profile';
import { isProfile } from '../../core/profile/study';
import { saveFile } from '../host/files';
import type { Subject } from '../views/chart';
import { printError } from './streams';

/** A misspelt chart is an error before the run, not after it. */
export async function checkChart({ chart }: CommandLine): Promise<void> {
  if (chart === undefined) return;
  const { CHARTS } = await import('../export/charts');
  const known = ['sweep', ...CHARTS.map(({ id }) => id)];
  if (!known.includes(chart))
    throw badInput(`There is no chart "${chart}". Choose one of: ${known.join(', ')}.`);
}

/** The textures that `--print` names go to the `.png` files, in order. With `--chart`, those are charts. */
function texturesByPath(
  { outputs, print, chart }: CommandLine,
  { document }: Subject,
): Map<string, TexturePicture> {
  const textures = isProfile(document) && chart === undefined ? (document.textures ?? []) : [];
  const wanted = print.flatMap((name) => textures.find((texture) => texture.name === name) ?? []);
  const pictures = outputs.filter((path) => formatOf(path) === 'png').slice(0, wanted.length);
  return new Map(pictures.map((path, index) => [path, wanted[index]!]));
}

async function encodeTexture({ width, height, pixels }: TexturePicture): Promise<Uint8Array> {
  const { encode } = await import('fast-png');
  return encode({ width, height, data: pixels, channels: 4 });
}

async function exported(
  line: CommandLine,
  path: string,
  subject: Subject,
  usualChart?: string,
): Promise<Blob | Uint8Array> {
  const format = formatOf(path);
  if (format === 'gridfold')
    return (await import('../../core/formats/gridfold')).saveGridfold(subject.document);
  const { exportFile } = await import('../export/export-file');
  const { chart = usualChart, size, theme, stage, hideLater, bare, title, caption } = line;
  const options = { format, chart, theme, stage, bare, title, caption, ...size };
  return exportFile({ ...subject, ...(hideLater && { hideLater }) }, options, {
    pdf: window.gridfold.svgToPdf,
  });
}

/** Keeps what a host wrote, or says how to. */
async function keepWritten({ outputDir }: CommandLine, { document }: Subject): Promise<void> {
  const written = (isProfile(document) && document.survey?.output?.files) || [];
  const files = written.flatMap(({ name, bytes }) => (bytes ? { name, bytes } : []));
  if (files.length === 0) return;
  const kept = await window.gridfold.keepFiles(files);
  if (!kept)
    await printError('Warning: Nothing that the program wrote was kept. To keep it, add --output-dir DIR.');
  for (const [index, name] of kept?.entries() ?? []) {
    const wanted = files[index]!.name;
    await printError(
      `Wrote ${outputDir!.replace(/[\\/]$/, '')}/${name}${name === wanted ? '' : `, since another ${wanted} is there`}`,
    );
  }
}

/** Writes every file that can be written, and gives the exit status. */
export async function writeOutputs(
  line: CommandLine,
  subject: Subject,
  usualChart?: string,
): Promise<number> {
  const textures = texturesByPath(line, subject);
  let status: number = EXIT.done;
  await keepWritten(line, subject).catch((error) => {
    status = EXIT.badInput;
    return printError(`Error: ${messageOf(error)}`);
  });
  for (const path of line.outputs) {
    try {
      const texture = textures.get(path);
      await saveFile(
        path,
        await (texture ? encodeTexture(texture) : exported(line, path, subject, usualChart)),
      );
      await printError(`Wrote ${path}`);
    } catch (error) {
      const cause = messageOf(error);
      await printError(`Error: ${cause.includes(path) ? cause : `Cannot write ${path}: ${cause}`}`);
      status = EXIT.badInput;
    }
  }
  return status;
}
