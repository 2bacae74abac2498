<script lang="ts">
  import { getSession } from '../state/session.svelte';
  import IconButton from '../ui/IconButton.svelte';
  import { TOUR_STEPS } from './steps';

  const session = getSession();
  const { tour, focus, device, files } = session;
  const measured = $derived(focus.profile && tour.showing?.measured?.(focus.profile));
</script>

{#if tour.step && tour.index !== undefined}
  {const index = $derived(tour.index)}
  <section aria-label="Guided tour">
    <div>
      <h2>{tour.step.title}</h2>
      <span class="muted small">{index + 1} of {TOUR_STEPS.length}</span>
    </div>
    <p aria-live="polite">
      {tour.step.lesson} <b>{measured}</b>
      {#if tour.step.listsDevice}
        <button class="link" onclick={() => (session.dialog = 'devices')}>
          List the device’s properties
        </button>
      {/if}
      {#if tour.step.onSoftware && device.report?.software}
        {const { caveat, recording } = $derived(tour.step.onSoftware)}
        {caveat}
        <button class="link" onclick={() => files.openExample(recording)}>See it on an H100</button>
      {/if}
    </p>
    <button disabled={index === 0} onclick={() => tour.go(index - 1)}>Back</button>
    <!-- The link that began the tour has gone, so the keyboard comes here. -->
    <button class="primary" onclick={() => tour.go(index + 1)} {@attach (button) => button.focus()}>
      {index === TOUR_STEPS.length - 1 ? 'Finish' : 'Next'}
    </button>
    <IconButton icon="close" label="Dismiss the tour" onclick={() => tour.dismiss()} />
  </section>
{/if}

<style>
  section {
    display: flex;
    flex: none;
    align-items: center;
    gap: 6px;
    padding: 6px 6px 6px 12px;
    border: 1px solid var(--accent);
    border-radius: var(--radius);
    background: var(--tint);
  }
  div {
    width: 176px;
  }
  p {
    flex: 1;
    margin-right: 12px;
  }
  b {
    font-weight: 600;
  }
</style>
