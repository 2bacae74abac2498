import js from '@eslint/js';
import svelte from 'eslint-plugin-svelte';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import { basename, dirname } from 'node:path';
import ts from 'typescript-eslint';

const CORE = [
  'profile',
  'program',
  'data',
  'options',
  'wgsl',
  'observe',
  'check',
  'cuda',
  'capture',
  'workloads',
  'formats',
  'native',
];

/** Each folder, with the folders that it may import. */
const layers = {
  'core/profile': ['program'],
  'core/program': ['profile'],
  'core/data': ['profile'],
  'core/options': ['profile', 'program'],
  'core/observe': ['profile', 'program', 'cuda'],
  'core/wgsl': ['profile', 'program', 'observe'],
  'core/check': ['profile', 'program', 'observe'],
  'core/cuda': ['profile', 'program'],
  'core/capture': ['profile', 'program', 'wgsl'],
  'core/workloads': ['profile', 'program', 'data', 'options', 'wgsl'],
  'core/formats': ['profile', 'program', 'data'],
  'core/native': ['profile', 'cuda', 'formats'],
  preload: CORE,
  main: [...CORE, 'preload'],
  'renderer/capture': ['profile', 'program', 'wgsl', 'capture'],
  'renderer/gpu': ['profile', 'program'],
  'renderer/engine': [...CORE, 'gpu'],
  'renderer/views': ['profile', 'program'],
  'renderer/export': ['profile', 'program', 'formats', 'views'],
  'renderer/host': [...CORE, 'preload', 'engine', 'export'],
  'renderer/cli': [...CORE, 'preload', 'engine', 'views', 'export', 'host'],
  'renderer/app': [...CORE, 'preload', 'engine', 'views', 'export', 'host'],
};

/** The libraries that only some folders may use. */
const libraries = {
  svelte: ['renderer/app'],
  three: ['renderer/views'],
  electron: ['main', 'preload'],
  'node:': ['main'],
};

function layerRule(layer, allowed) {
  const refused = Object.keys(layers).filter(
    (other) => other !== layer && !allowed.includes(basename(other)),
  );
  const paths = refused.map((other) => (dirname(other) === dirname(layer) ? basename(other) : other));
  const packages = Object.keys(libraries).filter((name) => !libraries[name].includes(layer));
  const message = `${layer} may import: ${allowed.join(', ')}`;
  // Only a path that climbs out of the layer can name another, so the pattern depends on the file's depth.
  return [1, 2, 3, 4].map((depth) => {
    const patterns = [
      { regex: `^(\\.\\./){${depth},}(${paths.join('|')})(/|$)`, message },
      { regex: `^(${packages.join('|')})`, message: `${layer} may not use this library` },
    ];
    return {
      files: [`${layer}/${'*/'.repeat(depth - 1)}*.{ts,svelte}`],
      rules: { 'no-restricted-imports': ['error', { patterns }] },
    };
  });
}

export default defineConfig(
  { ignores: ['out', 'dist', 'test-results'] },
  js.configs.recommended,
  ts.configs.strict,
  svelte.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, ...globals.node } },
    // Typed arrays are indexed in hot loops whose bounds the compiler cannot see.
    rules: { '@typescript-eslint/no-non-null-assertion': 'off', eqeqeq: 'error' },
  },
  {
    files: ['**/*.svelte', '**/*.svelte.ts'],
    languageOptions: { parserOptions: { parser: ts.parser } },
    rules: { 'no-undef': 'off' },
  },
  {
    files: ['{core,main,preload,renderer}/**/*.{ts,svelte}'],
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      'max-lines': ['error', { max: 400 }],
    },
  },
  Object.entries(layers).map(([layer, allowed]) => layerRule(layer, allowed)),
  {
    files: ['core/**'],
    rules: { 'no-restricted-globals': ['error', 'window', 'navigator', 'process', 'Worker', 'Buffer'] },
  },
);
