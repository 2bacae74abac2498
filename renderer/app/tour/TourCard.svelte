<script lang="ts">
  import { getSession } from '../state/session.svelte';
  import IconButton from '../ui/IconButton.svelte';
  import { TOUR_STEPS } from './steps';

  const session = getSession();
  const { tour, focus, device, files, panes } = session;
  const measured = $derived(focus.profile && tour.showing?.measured?.(focus.profile));
</script>

{#if tour.step && tour.index !== undefined}
  {const index = $derived(tour.index)}
  <section aria-label="Guided tour">
    <h2>{tour.step.title}</h2>
    <p aria-live="polite">{tour.step.lesson} <b>{measured}</b></p>
    {#if !tour.step.axes && !panes.showsCuda}
      <p><button class="link" onclick={() => panes.showCuda()}>See it in CUDA</button></p>
    {/if}
    {#if tour.step.listsDevice}
      <p>
        <button class="link" onclick={() => (session.dialog = 'devices')}>
          List the device’s properties
        </button>
      </p>
    {/if}
    {#if tour.step.onSoftware && device.report?.software}
      {const { caveat, recording } = $derived(tour.step.onSoftware)}
      <p>
        {caveat}
        <button class="link" onclick={() => files.openExample(recording)}>See it on an H100</button>
      </p>
    {/if}
    <div class="buttons">
      <span class="muted">{index + 1} of {TOUR_STEPS.length}</span>
      <button disabled={index === 0} onclick={() => tour.go(index - 1)}>Back</button>
      <button class="primary" onclick={() => tour.go(index + 1)}>
        {index === TOUR_STEPS.length - 1 ? 'Finish' : 'Next'}
      </button>
    </div>
    <div class="close">
      <IconButton icon="close" label="Dismiss the tour" onclick={() => tour.dismiss()} />
    </div>
  </section>
{/if}

<style>
  section {
    position: relative;
    display: grid;
    gap: 6px;
    padding: 8px 10px;
    border-bottom: 1px solid var(--gridline);
    background: var(--tint);
    font-size: 12px;
  }
  h2 {
    padding-right: 22px;
  }
  b {
    font-weight: 600;
  }
  .buttons {
    display: flex;
    align-items: center;
    gap: 6px;
  }
  .buttons span {
    flex: 1;
  }
  .close {
    position: absolute;
    top: 4px;
    right: 4px;
  }
</style>
