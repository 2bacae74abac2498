<!-- Steps through a sequence: play, pause, a step either way, and a scrubber. -->
<script lang="ts">
  import { formatCount } from '../../../core/profile/format';
  import IconButton from '../ui/IconButton.svelte';
  import type { Playback } from './playback.svelte';

  /** `noun` is what one step is called, in lower case. */
  let { playback, noun }: { playback: Playback; noun: string } = $props();
  const name = $derived(noun[0]!.toUpperCase() + noun.slice(1));
  const place = $derived(`${name} ${formatCount(playback.index + 1)} of ${formatCount(playback.count)}`);
</script>

<div role="group" aria-label="{name} controls">
  <IconButton icon="previous" label="Previous {noun}" shortcut="←" onclick={() => playback.step(-1)} />
  <IconButton
    icon={playback.playing ? 'pause' : 'play'}
    label={playback.playing ? 'Pause' : `Play each ${noun}`}
    shortcut="Space"
    disabled={playback.count < 2}
    onclick={() => playback.toggle()}
  />
  <IconButton icon="next" label="Next {noun}" shortcut="→" onclick={() => playback.step(1)} />
  <input
    type="range"
    aria-label={name}
    aria-valuetext={place}
    min="0"
    max={playback.count - 1}
    value={playback.index}
    disabled={playback.count < 2}
    oninput={({ currentTarget }) => playback.go(currentTarget.valueAsNumber)}
  />
  <span class="muted">{place}</span>
</div>

<style>
  div {
    display: flex;
    flex: 1;
    align-items: center;
    min-width: 0;
  }
  input {
    flex: 1;
    min-width: 40px;
    margin: 0 8px;
  }
  span {
    min-width: 7.8em;
    font-size: 0.92em;
    text-align: right;
    white-space: nowrap;
  }
</style>
