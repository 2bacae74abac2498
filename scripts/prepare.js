/** npm runs this before it packs the project or installs it from git, so that the package comes built. */
import { build } from './build.js';
import { installDependencies } from './dependencies.js';
import { setUp } from './project.js';

await setUp(() => {
  installDependencies();
  build();
});
