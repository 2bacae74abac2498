/** npm runs this before it packs the project or installs it from git, so that the package comes built. */
import { build } from './build.js';
import { installDependencies } from './dependencies.js';
import { setUp } from './project.js';

/** npm would link its temporary clone into the global folder, then delete the clone and fail obscurely. */
function refuseLinkedClone({ _PACOTE_NO_PREPARE_: fromGit, npm_config_global, npm_config_install_links }) {
  if (!fromGit || npm_config_global !== 'true' || npm_config_install_links === 'true') return;
  throw new Error('npm installs a git URL globally only with --install-links. Add that option.');
}

await setUp(() => {
  refuseLinkedClone(process.env);
  installDependencies();
  build();
});
