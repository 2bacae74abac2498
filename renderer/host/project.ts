import { compiledAmong } from '../../core/cuda/headers';
import type { CudaTarget } from '../../core/profile/request';
import type { Source } from '../../core/profile/source';

/** Where a program's other files are: with its `fileId`, which on the command line is a path, or else in hand. */
interface ProjectPlace {
  fileId?: string;
  /** Of a saved program: all its other files. */
  headers?: Source[];
}

/** A CUDA program with its headers, its other files and its host's reach. Without `ask`, the user is asked nothing. */
export async function withProject<Program extends Pick<CudaTarget, 'source' | 'cuda'>>(
  program: Program,
  { fileId: file, headers = [] }: ProjectPlace = {},
  ask = true,
): Promise<Program & Pick<CudaTarget, 'headers' | 'units' | 'files'>> {
  const { source, cuda } = program;
  if (!file)
    return {
      ...program,
      headers,
      units: compiledAmong([source, ...headers]).filter((each) => each !== source),
    };
  return {
    ...program,
    headers: await window.gridfold.readHeaders({ file, source, ask }),
    ...(await window.gridfold.readProject({ file, args: cuda?.args })),
  };
}
