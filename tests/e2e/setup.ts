import { build } from '../../scripts/build.js';
import { startVirtualDisplay } from '../../scripts/display.js';
import { runtimeFolder } from '../../scripts/runtime.js';

export default async function setUp() {
  build();
  runtimeFolder();
  return startVirtualDisplay();
}
