/**
 * The `main` that makes a call, in plain CUDA C++ that nvcc builds too. It holds no size or value, so one build serves
 * all data: it takes each argument in turn from a stream, and gives each buffer, the result and a last word to another.
 * `workloads/call/streams.ts` is the other end of both.
 */
import { SLOT_BYTES, type SlotType } from '../../profile/sites';
import type { Argument, Callable } from '../../program/callable';
import type { CudaUnit } from '../compiler/unit';
import SUPPORT from './main.cuh?raw';

/** The variable of `withAddressOf`. */
export const ADDRESS = 'gridfold_called';

/** No line of what is added counts as the user's. A Ctrl-Z would end the file before it. */
function appended<Unit extends CudaUnit>(unit: Unit, text: string): Unit {
  const code = `${unit.source.code.split('\x1a')[0]}\n\n#line 1 "/src/call"\n${text}`;
  return { ...unit, source: { ...unit.source, code } };
}

/** Makes the compiler build a function that nothing uses, such as a template's instance. */
export function withAddressOf<Unit extends CudaUnit>(unit: Unit, name: string): Unit {
  return appended(unit, `auto *${ADDRESS} = &${name};\n`);
}

const bytesOf = (type: SlotType): number => (type === 'bool' ? 1 : SLOT_BYTES[type]);

/** The statements for an argument: before the call, and after it. */
function statementsOf(argument: Argument, index: number): [before: string[], after: string[]] {
  const [place, held] = [`gridfold_${argument.parameter}${argument.member}`, `gridfold_held_${index}`];
  switch (argument.kind) {
    case 'value':
      return [[`gridfold_take((void *)&${place}, ${bytesOf(argument.type)});`], []];
    case 'cublas':
      return [[`cublasCreate(&${place});`], []];
    case 'tensor':
      return [[`auto ${held} = gridfold_tensor();`, `${place} = ${held};`], [`gridfold_tensor(${held});`]];
    case 'buffer':
      return [
        [
          `auto ${held} = gridfold_buffer::gridfold_next(gridfold_${argument.memory});`,
          `memcpy((void *)&${place}, &${held}.gridfold_at, sizeof(void *));`,
        ],
        [`${held}.gridfold_report(${argument.writable});`],
      ];
  }
}

function resultStatements({ result }: Callable): string[] {
  if (!result) return [];
  if (result.kind === 'value') return [`gridfold_give(&gridfold_result, ${bytesOf(result.type)});`];
  const statements = {
    tensor: 'gridfold_tensor(gridfold_result);',
    'tensor vector': 'for (auto &gridfold_each : gridfold_result) gridfold_tensor(gridfold_each);',
    'tensor tuple':
      'std::apply([](auto &...gridfold_each) { (gridfold_tensor(gridfold_each), ...); }, gridfold_result);',
  };
  return [statements[result.kind]];
}

function mainFor(callable: Callable): string {
  const { name, role, result } = callable;
  const variables = Array.from({ length: callable.parameters }, (_, at) => `gridfold_${at}`);
  const statements = callable.arguments.map(statementsOf);
  const call =
    role === 'kernel'
      ? [
          'dim3 gridfold_blocks = gridfold_shape(), gridfold_threads = gridfold_shape();',
          'size_t gridfold_shared = gridfold_word();',
          'if (gridfold_shared > 48 << 10)',
          `  gridfold_must(cudaFuncSetAttribute(${name}, cudaFuncAttributeMaxDynamicSharedMemorySize, gridfold_shared));`,
          `${name} <<<gridfold_blocks, gridfold_threads, gridfold_shared>>>(${variables.join(', ')});`,
        ]
      : [`${result ? 'auto gridfold_result = ' : ''}${name}(${variables.join(', ')});`];
  const body = [
    ...variables.map((variable, at) => `auto ${variable} = gridfold_blank<${at}>(&${name});`),
    ...statements.flatMap(([before]) => before),
    ...call,
    'gridfold_must(GRIDFOLD_LAUNCH_ERROR);',
    'gridfold_must(cudaDeviceSynchronize());',
    ...statements.flatMap(([, after]) => after),
    ...resultStatements(callable),
    'gridfold_word(0);',
  ];
  const hasTensors = [...callable.arguments, result].some((each) => each?.kind.startsWith('tensor'));
  const head = `#undef main\n${hasTensors ? '#define GRIDFOLD_TENSORS\n' : ''}${SUPPORT}`;
  return `${head}\nGRIDFOLD_MAIN int main() {\n${body.map((line) => `  ${line}\n`).join('')}}\n`;
}

/** The unit with a `main` that makes the call. One of the user's own is renamed. */
export function withMain<Unit extends CudaUnit>(unit: Unit, callable: Callable, hasMain: boolean): Unit {
  const defines = [...(unit.cuda?.defines ?? []), 'main=gridfold_users_main'];
  return appended(hasMain ? { ...unit, cuda: { ...unit.cuda, defines } } : unit, mainFor(callable));
}
