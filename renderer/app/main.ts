import { mount } from 'svelte';
import { THEMES } from '../views/theme';
import App from './App.svelte';
import { applyTheme } from './apply-theme';
import './base.css';

applyTheme(THEMES.light);
mount(App, { target: document.body });
