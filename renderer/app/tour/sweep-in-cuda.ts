import { asVariant, variantInCuda } from '../../engine/cuda-variants';
import { requestOf, type DataFile, type RunParameters } from '../../../core/profile/request';
import type { Study } from '../../../core/profile/study';
import type { Engine, JobOptions } from '../../engine/engine';

/** Times a built-in kernel's CUDA at each size, against the workload's own loop on the CPU. */
export async function sweepInCuda(
  engine: Engine,
  form: RunParameters<DataFile>,
  sizes: number[],
  { onPart, onProgress, signal }: JobOptions<Study>,
): Promise<Study> {
  let study: Study = {
    kind: 'sweep',
    title: '',
    origin: 'run',
    axes: [{ name: 'n', values: sizes }],
    points: [],
  };
  for (const [index, n] of sizes.entries()) {
    const label = `Run ${index + 1} of ${sizes.length}`;
    const options: JobOptions<unknown> = {
      signal,
      onProgress: ({ measuring }) => onProgress?.({ label, fraction: index / sizes.length, measuring }),
    };
    const sized = { ...form, n, timingOnly: true };
    const cuda = asVariant(await engine.run(variantInCuda(sized)!, options), sized);
    const { cpuNs, bytes } = (await engine.run(requestOf({ ...sized, samples: 1 }), options)).timing!;
    const profile = { ...cuda, timing: cuda.timing && { ...cuda.timing, cpuNs, bytes } };
    study = { ...study, title: `${cuda.title}, in CUDA`, points: [...study.points, { at: [n], profile }] };
    onPart?.(study);
  }
  return study;
}
