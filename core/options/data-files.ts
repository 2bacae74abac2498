import type { FileName, RunParameters } from '../profile/request';
import { given } from './values';

/** The same request with each of its data files replaced: to load their bytes, or to drop them. */
export function mapDataFiles<From, To>(
  request: RunParameters<From>,
  map: (file: From) => To,
): RunParameters<To> {
  const { data, kernel } = request;
  return given({
    ...request,
    data: data?.kind === 'file' ? { kind: 'file', file: map(data.file) } : data,
    kernel:
      kernel &&
      given({
        ...kernel,
        buffers: kernel.buffers?.map((item) => ('file' in item ? { ...item, file: map(item.file) } : item)),
        textures: kernel.textures?.map((item) => ('file' in item ? { ...item, file: map(item.file) } : item)),
        against: kernel.against && map(kernel.against),
        expect: kernel.expect?.map((item) => ({ ...item, file: map(item.file) })),
      }),
  });
}

export function dataFilesOf<File extends FileName>(request: RunParameters<File>): File[] {
  const files: File[] = [];
  mapDataFiles(request, (file) => files.push(file));
  return files;
}
