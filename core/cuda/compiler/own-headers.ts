/** The headers that stand in for CUDA's, by their paths for Clang. */
import { errorDeclarations } from '../runtime/error-codes';
import { propertyDeclarations } from '../runtime/properties';
import { LIBRARY_BEGIN, LIBRARY_END } from './wide-integers';

export const OWN_FOLDER = '/gridfold';

const WRITTEN = import.meta.glob<string>('../include/**/*', {
  query: '?raw',
  import: 'default',
  eager: true,
});

/** The toolkit's headers of which programs want only what is in cuda_runtime.h, and those of online judges. */
const EMPTY = `builtin_types channel_descriptor common_functions cuda cudaProfiler cuda_device_runtime_api cuda_occupancy
  cuda_profiler_api cuda_stdint cuda_surface_types cuda_texture_types cudart_platform device_atomic_functions
  device_double_functions device_functions device_launch_parameters device_types driver_functions host_config
  host_defines library_types math_functions surface_functions surface_indirect_functions surface_types vector_functions cudaTypedefs
  solve solution`;

/** The toolkit's inner headers, which are read as cuda_runtime.h. */
export const INNER_HEADER = /^(?:crt\/|sm_\d+_\w+\.h)|^(?:device_atomic|vector)_functions\.hpp$/;

/** Linux's and Windows's, which the C library here lacks. Only what a program uses of them is an error. */
const ABSENT = 'direct execinfo io netdb process pwd sys/wait tchar termios';

/** The C++ headers that are slow to parse. Those that a program names are precompiled. */
export const STANDARD_HEADERS =
  `algorithm array bitset cassert cfloat chrono climits cmath cstdint cstdio cstdlib cstring
  ctime deque exception fstream functional iomanip iostream iterator limits list map memory numeric queue random set
  sstream stack stdexcept string tuple type_traits unordered_map unordered_set utility vector`.split(/\s+/);

export function including(headers: string[]): string {
  return headers.map((name) => `#include <${name}>\n`).join('');
}

/** Directives that include headers which are not the user's. */
export function asLibrary(directives: string): string {
  return including(['gridfold_library_begin.h']) + directives + including(['gridfold_library_end.h']);
}

const MADE: Record<string, string> = {
  ...Object.fromEntries(`${EMPTY} ${ABSENT}`.split(/\s+/).map((name) => [`${name}.h`, ''])),
  'gridfold_tables.h': errorDeclarations() + propertyDeclarations(),
  'gridfold_library_begin.h': LIBRARY_BEGIN,
  'gridfold_library_end.h': LIBRARY_END,
  ...Object.fromEntries(
    ['nvtx3/nvToolsExt.h', 'nvToolsExtCudaRt.h', 'nvtx3/nvToolsExtCudaRt.h'].map((name) => [
      name,
      including(['nvToolsExt.h']),
    ]),
  ),
  ...Object.fromEntries(
    ['functions', 'string', 'timer'].map((name) => [`helper_${name}.h`, including(['helper_cuda.h'])]),
  ),
  'bits/stdc++.h': including(STANDARD_HEADERS),
};

export const OWN_HEADERS: Record<string, string> = Object.fromEntries(
  Object.entries({ ...MADE, ...WRITTEN }).map(([path, code]) => [
    `${OWN_FOLDER}/${path.replace('../include/', '')}`,
    code,
  ]),
);

export function hasOwnHeader(name: string): boolean {
  return [OWN_FOLDER, `${OWN_FOLDER}/device`].some((folder) => `${folder}/${name}` in OWN_HEADERS);
}

/** Whether one of ours is CUDA's, and so leans on cuda_runtime.h. */
export function isCudaHeader(name: string): boolean {
  const system = `${ABSENT} assert bits/stdc++ conio omp random sys/time windows`.split(' ');
  return hasOwnHeader(name) && !system.includes(name.replace(/\.h$/, ''));
}

export function isUsersFile(name: string): boolean {
  return !/^(?:\/usr\/|\/gridfold\/|\/src\/|<|-D$)/.test(name);
}
