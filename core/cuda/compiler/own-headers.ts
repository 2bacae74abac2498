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

/** All that programs want of these is in cuda_runtime.h, which every file has already. solve.h is an online judge's. */
const EMPTY = `builtin_types channel_descriptor common_functions cuda cuda_device_runtime_api cuda_occupancy
  cuda_profiler_api cuda_surface_types cuda_texture_types device_atomic_functions device_double_functions
  device_functions device_launch_parameters device_types driver_functions host_config host_defines library_types
  math_functions surface_functions surface_types vector_functions process tchar solve
  sm_20_atomic_functions sm_20_intrinsics sm_30_intrinsics sm_32_atomic_functions sm_32_intrinsics
  sm_35_atomic_functions sm_35_intrinsics sm_60_atomic_functions sm_61_intrinsics
  crt/device_functions crt/host_config crt/host_defines crt/math_functions`;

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
  ...Object.fromEntries(EMPTY.split(/\s+/).map((name) => [`${name}.h`, ''])),
  'gridfold_tables.h': errorDeclarations() + propertyDeclarations(),
  'gridfold_library_begin.h': LIBRARY_BEGIN,
  'gridfold_library_end.h': LIBRARY_END,
  'nvtx3/nvToolsExt.h': including(['nvToolsExt.h']),
  'bits/stdc++.h': including(STANDARD_HEADERS),
};

export const OWN_HEADERS: Record<string, string> = Object.fromEntries(
  Object.entries({ ...MADE, ...WRITTEN }).map(([path, code]) => [
    `${OWN_FOLDER}/${path.replace('../include/', '')}`,
    code,
  ]),
);

export function isUsersFile(name: string): boolean {
  return !/^(?:\/usr\/|\/gridfold\/|\/src\/|<|-D$)/.test(name);
}
