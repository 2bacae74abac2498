/**
 * The arithmetic that CUDA has and WGSL lacks: 64-bit integers, doubles, 16-bit floats, the C library's maths, and atomic
 * sums. The files begin each declaration at the margin, and write a double's literal as `f64(0.5)`.
 */
import doubleMaths from '../../shaders/cuda/double-maths.wgsl?raw';
import double from '../../shaders/cuda/double.wgsl?raw';
import exactFloats from '../../shaders/cuda/exact-floats.wgsl?raw';
import floatMaths from '../../shaders/cuda/float-maths.wgsl?raw';
import integers from '../../shaders/cuda/integers.wgsl?raw';
import queuedSums from '../../shaders/cuda/queued-sums.wgsl?raw';
import { HALF_DECLARATIONS, HALF_MATHS } from './half-library';

function doubleLiteral(value: number): string {
  const [low, high] = new Uint32Array(Float64Array.of(value).buffer);
  return `vec2u(${low}u, ${high}u)`;
}

const DECLARATIONS = new Map<string, string | (() => string)>([
  ...HALF_MATHS,
  ...[integers, double, doubleMaths, floatMaths, exactFloats, queuedSums, ...HALF_DECLARATIONS]
    .join('\n')
    .replace(/^ *\/\/.*\r?\n/gm, '')
    .replace(/\bf64\(([^()]+)\)/g, (_, number: string) => doubleLiteral(Number(number)))
    .split(/^(?=fn |const |struct |var<|@group)/m)
    .filter((text) => text.trim())
    .map((text) => [/(?:fn|const|struct|>) (\w+)/.exec(text)![1]!, text.trim()] as const),
]);

function declarationOf(name: string): string {
  const known = DECLARATIONS.get(name)!;
  const text = typeof known === 'string' ? known : known();
  DECLARATIONS.set(name, text);
  return text;
}

export function inLibrary(name: string): boolean {
  return DECLARATIONS.has(name);
}

/** The WGSL of those names that are in the library, and of all that they use. */
export function libraryFor(names: Iterable<string>): string {
  const needed = new Set([...names].filter(inLibrary));
  // A set's iterator goes on to what is added meanwhile.
  for (const name of needed) {
    for (const [word] of declarationOf(name).matchAll(/\w+/g)) if (inLibrary(word)) needed.add(word);
  }
  return Array.from(needed, (name) => `${declarationOf(name)}\n`).join('');
}
