import { app } from 'electron';
import { join, resolve } from 'node:path';
import { startChromium } from './chromium';
import { openConfig, openDraftFile } from './config/config';
import { allSwitches, SOFTWARE } from './devices/switches';
import { CONFIG_FOLDER } from './paths';
import { MainWindow } from './window/main-window';
import { Notices } from './window/notices';

const notices = new Notices();
const config = openConfig(CONFIG_FOLDER, notices.add);
const drafts = openDraftFile(CONFIG_FOLDER, notices.add);
const file = process.argv.filter((word) => !word.startsWith('-'))[2];
notices.add({
  id: 'software-adapter',
  level: 'warning',
  message:
    'No GPU was found, so kernels run on the software adapter. Results are right, but times are the CPU’s.',
});
app.setPath('userData', CONFIG_FOLDER);
startChromium(allSwitches(SOFTWARE, 'fallback'), join(CONFIG_FOLDER, 'chromium'), () => {
  new MainWindow({ config, drafts, notices, restrictions: [] }).present(file && resolve(file));
});
