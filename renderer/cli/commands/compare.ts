import { provenance } from '../../export/provenance';
import type { CommandLine } from '../../../core/options';
import { compare, interleave, isRegression, type InterleavedRuns } from '../../../core/profile/analysis';
import { badInput } from '../../../core/profile/errors';
import type { Profile, Timing } from '../../../core/profile/profile';
import { retimingOf } from '../../../core/profile/replay';
import { measuring } from '../../../core/profile/request';
import { isProfile } from '../../../core/profile/study';
import type { CommandLineJob } from '../../../preload/contract';
import type { Subcommand } from '../command';
import { engineFor, optionsFor } from '../engine';
import { readDocument, readRequest } from '../inputs';

const FIRST_SAMPLES = 3;
const VERDICT_TONES = { faster: 'good', slower: 'bad', same: undefined, none: 'warning' } as const;

async function readProfile(path: string, line: CommandLine): Promise<Profile> {
  const document = await readDocument(path, line);
  if (isProfile(document)) return document;
  throw badInput(
    `${path} holds many runs. Compare two single runs, each saved by gridfold run -o FILE.gridfold.`,
  );
}

/** Runs each once for its result and its findings, and then their profiled launches interleaved. */
async function runBoth(job: CommandLineJob): Promise<InterleavedRuns> {
  const { line } = job;
  const [engine, options] = [engineFor(job), optionsFor(job)];
  const runFirst = async (launch: CommandLine['launch'], path: string): Promise<Profile> => {
    const request = await readRequest({ ...line, launch, paths: [path] }, { asProfiled: true });
    return engine.run(measuring(request, { samples: FIRST_SAMPLES }), options);
  };
  const retime = async (profile: Profile, samples: number): Promise<Timing> =>
    (await engine.run(retimingOf(profile, samples), { ...options, onProgress: undefined })).timing!;
  return interleave(
    [await runFirst(line.launch, line.paths[0]!), await runFirst(line.rival, line.paths[1]!)],
    retime,
    (fraction) => options.onProgress?.({ label: 'Timing both, interleaved', fraction, measuring: true }),
  );
}

export const compareFiles: Subcommand = async (job) => {
  const { line } = job;
  const [oldPath, newPath] = line.paths as [string, string];
  const runs = line.rival && (await runBoth(job));
  const [before, after] = runs?.profiles ?? [
    await readProfile(oldPath, line),
    await readProfile(newPath, line),
  ];
  const comparison = compare(before, after, runs?.interleaving);
  const { headline, summary, ...figures } = comparison;
  const regression = line.failAbove === undefined ? undefined : isRegression(comparison, line.failAbove);
  const wrong =
    after.check?.ok === false ? `Wrong: the result in ${newPath} differs from its reference.` : undefined;
  return {
    json: { ...figures, regression },
    write(page) {
      page.terms([
        ['Old', `${before.title} · ${provenance(before)}`],
        ['New', `${after.title} · ${provenance(after)}`],
      ]);
      page.gap();
      page.paragraph({
        text: summary,
        tone: comparison.emulated ? undefined : VERDICT_TONES[comparison.verdict],
      });
      for (const text of comparison.caveats) page.paragraph({ text, tone: 'warning' });
      if (!comparison.settled && !runs && before.survey?.program && after.survey?.program)
        page.paragraph('To run both on this device, interleaved, add --rerun.');
    },
    warnings: comparison.caveats,
    subject: { document: after, baseline: before },
    chart: 'comparison',
    failure: regression
      ? `Regression: ${newPath} is ${headline}, and --fail-above allows ${line.failAbove}%.`
      : wrong,
  };
};
