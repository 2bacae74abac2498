/** The page of a hidden process: it takes one command from the main process, carries it out and reports. */
import type { CommandLineJob } from '../../preload/contract';
import { EXIT, exitStatusOf } from '../../preload/exit-status';
import { failureJson } from '../../preload/failure-json';
import { listAdapters } from '../engine/adapters';
import { serveNvcc } from '../engine/nvcc';
import { messageOf } from '../../core/profile/errors';
import type { Subcommand } from './command';
import { compareFiles } from './commands/compare';
import { devices } from './commands/devices';
import { list } from './commands/list';
import { capture, check, run } from './commands/run';
import { study } from './commands/study';
import { show } from './commands/show';
import { checkChart, writeOutputs } from './outputs';
import { TerminalReport } from './page';
import { print, printError, warn } from './streams';

const COMMANDS: Partial<Record<CommandLineJob['line']['command'], Subcommand>> = {
  devices,
  list,
  run,
  check,
  capture,
  sweep: study,
  ladder: study,
  tune: study,
  precision: study,
  show,
  compare: compareFiles,
};

/** The report comes before the files, so that a file that cannot be written does not cost the figures. */
async function perform(job: CommandLineJob): Promise<number> {
  const { line, terminal } = job;
  await checkChart(line);
  const { json, write, warnings = [], subject, chart, failure } = await COMMANDS[line.command]!(job);
  if (line.json) {
    for (const warning of warnings) await warn(warning);
    await print(`${JSON.stringify(json, null, 2)}\n`);
  } else {
    const page = new TerminalReport(terminal);
    write(page);
    await print(page.toString());
  }
  if (failure) await printError(failure);
  const status = subject ? await writeOutputs(line, subject, chart) : EXIT.done;
  return failure ? EXIT.wrong : status;
}

if (location.search === '?probe') {
  const adapters = await listAdapters().catch(() => []);
  await window.gridfold.reportHardware(adapters.some(({ report }) => !report.software));
}

serveNvcc(window.gridfold);
const job = await window.gridfold.takeJob();
const status = await perform(job).catch(async (error) => {
  if (job.line.json)
    await print(failureJson(error, job.line.launch?.sourcePath?.split(/[\\/]|^example:/).at(-1)));
  await printError(`Error: ${messageOf(error)}`);
  return exitStatusOf(error);
});
await window.gridfold.exit(status);
