<script lang="ts">
  import { commandsOf } from '../state/commands.svelte';
  import { getSession } from '../state/session.svelte';
  import Icon from '../ui/Icon.svelte';
  import IconButton from '../ui/IconButton.svelte';
  import type { IconName } from '../ui/icons';
  import KernelChoice from './KernelChoice.svelte';
  import TimeOnNvidia from './TimeOnNvidia.svelte';

  const session = getSession();
  const { device, jobs, focus, files, panes, notices, tour, examples } = session;
  const commands = $derived(commandsOf(session));
  const deviceName = $derived(device.report?.name ?? (device.problem ? 'No device' : 'Finding a device…'));
  const software = $derived(notices.all.find(({ id }) => id === 'software-adapter'));
  const onCpu = $derived(software ? 'No GPU: using the CPU' : 'Using the CPU');
  const otherTheme = $derived(focus.theme.name === 'dark' ? 'light' : 'dark');
</script>

{#snippet action(icon: IconName, label: string, run: () => unknown, enabled = true)}
  <button class="quiet action" title={label} aria-label={label} disabled={!enabled} onclick={() => run()}>
    <Icon name={icon} /><span>{label}</span>
  </button>
{/snippet}

<header data-folded={!panes.showsMore || undefined}>
  <KernelChoice />
  <button class="primary" title="Run (Ctrl+Enter)" onclick={commands.run.run}>
    <Icon name="play" size={13} />Run
  </button>
  <TimeOnNvidia />
  <div class="progress">
    {#if session.working}
      <button onclick={commands.cancel.run}>Cancel</button>
      <label class="small muted">
        <span class="ellipsis">{jobs.progress?.label ?? 'Tracing'}</span>
        <progress value={jobs.progress?.fraction ?? 0}></progress>
      </label>
    {:else if tour.invites && !device.problem}
      <p class="muted invitation">
        <button class="link" onclick={() => tour.go(0)}>Take the tour</button> or a
        <button class="link" title="Fold eight values" onclick={() => examples.openLesson()}>lesson</button>
      </p>
      <span class="extra">
        <IconButton icon="close" label="Dismiss the tour" onclick={() => tour.dismiss()} />
      </span>
    {/if}
  </div>
  <button
    class="quiet device"
    title={software?.message ?? `Device: ${deviceName}`}
    onclick={commands.devices.run}
  >
    <span class={['chip', { warning: device.report?.software, bad: device.problem }]}>
      <Icon name="chip" />
    </span>
    <span class="visually-hidden">Device:</span>
    <span class="ellipsis">{device.report?.software ? onCpu : deviceName}</span>
  </button>
  {@render action('chart', 'Examples', commands.examples.run)}
  {@render action('open', 'Open', () => files.open(window.gridfold.openFile('any')))}
  <span class="extra">{@render action('save', 'Save', commands.save.run, commands.save.enabled)}</span>
  {@render action('export', 'Export', commands.export.run, commands.export.enabled)}
  <span class="extra">
    <IconButton
      icon="theme"
      label="Use the {otherTheme} theme"
      onclick={commands[`theme-${otherTheme}`].run}
    />
    <IconButton icon="help" label="Keyboard shortcuts" shortcut="?" onclick={commands.shortcuts.run} />
  </span>
</header>

<style>
  header {
    --control-height: 28px;
    display: flex;
    align-items: center;
    gap: 6px;
    padding: 6px;
    border-bottom: 1px solid var(--border);
    background: var(--surface);
  }
  .device {
    flex: 0 1 auto;
    max-width: 236px;
    padding-inline: 8px;
  }
  .invitation {
    margin-left: 6px;
    white-space: nowrap;
  }
  .chip {
    display: flex;
  }
  .progress {
    display: flex;
    flex: 1 0 200px;
    align-items: center;
    gap: 8px;
    min-width: 0;
  }
  label {
    display: grid;
    flex: 1;
    gap: 2px;
    width: 0;
    max-width: 260px;
  }
  progress {
    width: 100%;
    height: 4px;
    overflow: hidden;
    border-radius: 2px;
    appearance: none;
  }
  progress::-webkit-progress-bar {
    background: var(--idle);
  }
  progress::-webkit-progress-value {
    background: var(--accent);
  }
  .action {
    padding-inline: 6px;
  }
  @media (width < 1240px) {
    .action span {
      display: none;
    }
  }
</style>
