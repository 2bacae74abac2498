/** Finds the user's nvcc and NVIDIA card. */
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { promisify } from 'node:util';
import type { Toolkit } from '../../core/native/job';

const ANSWER_MS = 20_000;

function onPath(name: string, more: string[] = []): string | undefined {
  const folders = [...(process.env.PATH ?? '').split(delimiter), ...more].filter(isAbsolute);
  return folders.map((folder) => join(folder, name)).find(existsSync);
}

async function answerOf(
  program: string | undefined,
  args: string[],
  pattern: RegExp,
): Promise<string | undefined> {
  const answer =
    program && (await promisify(execFile)(program, args, { timeout: ANSWER_MS }).catch(() => undefined));
  return answer ? pattern.exec(answer.stdout)?.[1] : undefined;
}

/** A desktop's launcher often lacks the PATH of the user's terminal, so the toolkit's usual place is tried too. */
export function nvccPath(): string | undefined {
  return process.env.CUDACXX ?? onPath('nvcc', ['/usr/local/cuda/bin']);
}

export async function findToolkit(): Promise<Toolkit> {
  if (process.platform !== 'linux')
    return { missing: 'Running with nvcc needs Linux. On Windows, use WSL, or record with gridfold.cuh.' };
  const [version, card] = await Promise.all([
    answerOf(nvccPath(), ['--version'], /\bV(\d+\.\d+\.\d+)/),
    answerOf(onPath('nvidia-smi', ['/usr/lib/wsl/lib']), ['-L'], /^GPU \d+: (.*?)(?: \(UUID.*)?$/m),
  ]);
  if (version && card) return { compiler: `nvcc ${version}`, card };
  const missing = [
    !version &&
      'nvcc was not found: install the CUDA Toolkit and put nvcc on the PATH, or name it in CUDACXX.',
    !card && 'No NVIDIA card was found: nvidia-smi, which comes with its driver, lists none.',
  ];
  return { missing: missing.filter(Boolean).join(' ') };
}
