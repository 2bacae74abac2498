import { mount } from 'svelte';
import { serveNvcc } from '../engine/nvcc';
import App from './App.svelte';
import './base.css';
import { preloadPanels } from './layout/panels';
import { preloadRecording } from './state/recordings';

serveNvcc(window.gridfold);
// A canvas is not drawn again when its font arrives. Without the font, the system's will do.
const font = document.fonts.load('1em Inter').catch(console.warn);
const startup = await window.gridfold.startup();
await Promise.all([preloadRecording(startup), font]);
mount(App, { target: document.body, props: { startup } });
preloadPanels();
