import { expect, test } from 'vitest';
import { readDiagnostics, readLinkMessages } from '../../../core/cuda/compiler/diagnostics';
import { PreparedUnit } from '../../../core/cuda/compiler/unit';

test('an operator that is never defined is shown where it is declared', () => {
  const source = { name: 'a.cu', code: 'struct Count {\n  Count &operator++();\n};' };
  const log = 'wasm-ld: error: /src/0.o: undefined symbol: Count::operator++()';
  expect(readLinkMessages(log, { source })).toMatchObject([{ severity: 'error', line: 2, column: 10 }]);
});

test('a program that asks to hear of its unused macros is told, and they count as no -D option', () => {
  const code = '#pragma GCC diagnostic warning "-Wunused-macros"\n#define SPARE 1';
  const log = 'a.cu:2:9: warning: macro is not used [-Wunused-macros]';
  expect(readDiagnostics(log, new PreparedUnit({ source: { name: 'a.cu', code } }))).toMatchObject({
    warnings: [{ line: 2 }],
    unusedMacros: [],
  });
});
