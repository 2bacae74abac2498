import js from '@eslint/js';
import svelte from 'eslint-plugin-svelte';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

/** The folders of renderer/, each with the folders it may import. */
const layers = {
  profile: [],
  data: ['profile'],
  options: ['profile'],
  wgsl: ['profile'],
  gpu: ['profile'],
  workloads: ['profile', 'data', 'options', 'wgsl'],
  engine: ['profile', 'workloads', 'wgsl', 'gpu'],
  formats: ['profile', 'data'],
  views: ['profile'],
  export: ['profile', 'views', 'formats'],
  host: ['profile', 'engine', 'formats', 'export', 'preload'],
  cli: ['profile', 'options', 'workloads', 'engine', 'formats', 'views', 'export', 'host', 'preload'],
  app: [
    'profile',
    'data',
    'options',
    'wgsl',
    'workloads',
    'engine',
    'formats',
    'views',
    'export',
    'host',
    'preload',
  ],
};

/** The libraries that only some layers may use. */
const libraries = { svelte: ['app'], three: ['views'], electron: [], 'node:': [] };

function layerRule(layer, allowed) {
  const folders = [...Object.keys(layers), 'main', 'preload'].filter(
    (other) => other !== layer && !allowed.includes(other),
  );
  const packages = Object.keys(libraries).filter((name) => !libraries[name].includes(layer));
  const patterns = [
    {
      regex: `^(\\.\\./)+(${folders.join('|')})(/|$)`,
      message: `${layer} may import: ${allowed.join(', ')}`,
    },
    { regex: `^(${packages.join('|')})`, message: `${layer} may not use this library` },
  ];
  return { files: [`renderer/${layer}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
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
    files: ['{main,preload,renderer}/**/*.{ts,svelte}'],
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      'max-lines': ['error', { max: 400 }],
    },
  },
  Object.entries(layers).map(([layer, allowed]) => layerRule(layer, allowed)),
  {
    files: ['{main,preload}/**'],
    rules: {
      'no-restricted-imports': [
        'error',
        {
          patterns: [{ regex: '/renderer/(?!profile|options)', message: 'only the pure layers are shared' }],
        },
      ],
    },
  },
);
