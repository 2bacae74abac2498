/** `npm run lint` refuses a circle of imports, even of types alone. The layers are in eslint.config.js. */
module.exports = {
  // A recursive component imports itself.
  forbidden: [
    {
      name: 'no-circular',
      severity: 'error',
      from: { path: '(.+)' },
      to: { circular: true, pathNot: '^$1$' },
    },
  ],
  options: {
    tsPreCompilationDeps: true,
    doNotFollow: 'node_modules',
    includeOnly: '^(core|main|preload|renderer)/',
  },
};
