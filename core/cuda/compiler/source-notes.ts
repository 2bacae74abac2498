/** What a program's text shows to differ from its build by nvcc. */
import type { Note } from '../../profile/profile';
import { guessedEncodingMessage } from '../../profile/source';
import type { DeviceHalf } from './clang';
import { joinRemarks, macroName, type Remarks } from './macros';
import { compiledFiles, findInCode, sourcesOf, VOID_MAIN, type CudaUnit } from './unit';

const LISTED_LINES = 4;
const LISTED_WARNINGS = 3;

interface TextRule {
  id: string;
  pattern: RegExp;
  /** `where` is such as `line 3` or `lines 3 and 9`. */
  message(name: string, where: string): string;
}

const RULES: TextRule[] = [
  {
    id: 'old-main',
    pattern: VOID_MAIN,
    message: (_, where) =>
      `void main (${where}) runs here, but nvcc refuses it except on Windows. Write int main.`,
  },
  {
    id: 'old-thread-call',
    pattern: /\bcudaThread(?:Synchronize|Exit)\b/g,
    message: (name, where) =>
      `${name} (${where}) runs here, but CUDA 13 no longer has it. Write ${name.endsWith('Exit') ? 'cudaDeviceReset' : 'cudaDeviceSynchronize'}.`,
  },
  {
    id: 'old-warp-call',
    pattern: /\b__(?:shfl(?:_up|_down|_xor)?|any|all|ballot)(?=\s*\()/g,
    message: (name, where) =>
      `${name} (${where}) runs here, but nvcc refuses it for compute capability 7.0 and later. Write ${name}_sync, with a mask of lanes.`,
  },
  {
    id: 'narrow-pointer',
    pattern: /\bsizeof\s*\(\s*void\s*\*\s*\)/g,
    message: (name, where) => `${name} (${where}) is 4 here, and 8 in nvcc's build.`,
  },
  {
    id: 'other-distributions',
    pattern:
      /\b(?:(?:uniform_int|normal)_distribution|default_random_engine|random_shuffle|shuffle(?=\s*\())\b/g,
    message: (name, where) =>
      `${name} (${where}) is that of Clang's C++ library, whose numbers differ from GCC's and Microsoft's.`,
  },
  {
    id: 'own-recording',
    pattern: /\bGRIDFOLD_BLOCK\b/g,
    message: (name, where) =>
      `${name} (${where}) records nothing here, and no trace is written: Gridfold clocks the blocks itself.`,
  },
];

function listLines(numbers: number[]): string {
  const lines = [...new Set(numbers)].map(String);
  const listed = lines.length > LISTED_LINES ? [...lines.slice(0, LISTED_LINES - 1), 'others'] : lines;
  return `line${lines.length > 1 ? 's' : ''} ${new Intl.ListFormat('en-GB').format(listed)}`;
}

/** Only the types show this one, so it is sought in the IR: a call of the overload that takes `long long`. */
function signedAtomicNotes(ir: string): Note[] {
  const calls = [...ir.matchAll(/call .*@_Z9atomicAddIvExPxx[.\w]*\(.*!dbg (!\d+)/g)];
  const lines = calls.map(([, place]) =>
    Number(new RegExp(`^${place} = !DILocation\\(line: (\\d+)`, 'm').exec(ir)?.[1]),
  );
  if (lines.length === 0) return [];
  const message = `atomicAdd on a long long (${listLines(lines)}) runs here, but nvcc refuses it. Use unsigned long long.`;
  return [{ id: 'signed-atomic', level: 'info', message }];
}

function lineIn({ source }: CudaUnit, line: number, name = source.name): string {
  return `line ${line}${name === source.name ? '' : ` of ${name}`}`;
}

/** Neither a -D option nor the program's own definition gives way in silence. A sweep reads these notes' ids. */
function macroNotes(unit: CudaUnit, { warnings, unusedMacros }: Remarks): Note[] {
  return (unit.cuda?.defines ?? []).flatMap((define): Note[] => {
    const name = macroName(define);
    const own = warnings.find(({ macro }) => macro === name);
    if (own) {
      const message = `-D ${define} is overridden: ${lineIn(unit, own.line, own.source)} defines or undefines ${name} itself. Put that line between #ifndef ${name} and #endif.`;
      return [{ id: `macro-overridden:${name}`, level: 'warning', message }];
    }
    if (unusedMacros.includes(name))
      return [
        {
          id: `macro-unused:${name}`,
          level: 'info',
          message: `-D ${define} has no effect: the program never uses ${name}.`,
        },
      ];
    // Clang reported no second definition, so it passed over any that the text has.
    const [skipped] = sourcesOf(unit).flatMap((file) =>
      findInCode(file, new RegExp(`^\\s*#\\s*define\\s+${name}\\b`, 'g')).map(({ line }) =>
        lineIn(unit, line, file.name),
      ),
    );
    const message = `-D ${define} takes the place of the definition on ${skipped}.`;
    return skipped ? [{ id: `macro-default:${name}`, level: 'info', message }] : [];
  });
}

export function sourceNotes(unit: CudaUnit, device: DeviceHalf, host: Remarks): Note[] {
  const compiled = compiledFiles(unit);
  const remarks = joinRemarks(device.ir ? [device, host] : [host]);
  const notes = RULES.flatMap(({ id, pattern, message }): Note[] => {
    // Helper headers are full of what a program never calls, so only old spellings are sought in them.
    for (const source of id.startsWith('old-') ? sourcesOf(unit) : compiled) {
      const found = findInCode(source, pattern);
      if (found.length === 0) continue;
      const where =
        listLines(found.map(({ line }) => line)) + (source === unit.source ? '' : ` of ${source.name}`);
      return [{ id, level: 'info', message: message(found[0]!.text, where) }];
    }
    return [];
  });
  const warned = remarks.warnings
    .filter(({ source, macro }) => !macro && (!source || compiled.some(({ name }) => name === source)))
    .slice(0, LISTED_WARNINGS)
    .map(({ source, line, message }): Note => ({
      id: 'compiler-warning',
      level: 'warning',
      message: `Clang warns of ${lineIn(unit, line, source)}: ${message}`,
    }));
  // A wrong guess in a comment changes nothing, unless it ends the line with a backslash.
  const guessed = sourcesOf(unit)
    .filter(
      ({ code, guessedEncoding }) =>
        guessedEncoding && /\P{ASCII}\\$|^(?:(?!\/\/)[^"'\n])*["'].*\P{ASCII}/mu.test(code),
    )
    .map((source): Note => ({ id: 'encoding', level: 'warning', message: guessedEncodingMessage(source) }));
  return [...guessed, ...macroNotes(unit, remarks), ...warned, ...notes, ...signedAtomicNotes(device.ir)];
}
