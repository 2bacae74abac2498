<script lang="ts">
  import type { Profile } from '../../../core/profile/profile';
  import { overheadsLabel, overheadsOf, summaryOf } from '../../../core/profile/summary';
  import { getSession } from '../state/session.svelte';
  import Distribution from '../study/Distribution.svelte';

  let { profile }: { profile: Profile } = $props();
  const session = getSession();
  const { timing } = $derived(profile);
</script>

<div class="figures">
  {#each summaryOf(profile) as { id, label, value, suffix, tone, details } (id)}
    <div class="cell" role="group" aria-label={label} data-metric={id}>
      <div>
        <p class="muted">{label}</p>
        <p><strong class={tone}>{value}</strong> <span class="muted">{suffix}</span></p>
        {#each details as detail (detail)}<p class="muted">{detail}</p>{/each}
      </div>
      {#if id === 'kernel' && timing}
        <button
          class="quiet"
          title="The samples, and how they were measured"
          aria-label="Measurement details"
          onclick={() => (session.dialog = 'measurement')}
        >
          <span class="distribution" aria-hidden="true"><Distribution {timing} /></span>
        </button>
      {/if}
    </div>
  {/each}
  {#if timing}
    <div class="cell" role="group" aria-label={overheadsLabel(timing)} data-metric="host">
      <div>
        <p class="muted">{overheadsLabel(timing)}</p>
        <dl>
          {#each overheadsOf(timing) as { label, value } (label)}
            <dt class="muted">{label}</dt>
            <dd>{value}</dd>
          {/each}
        </dl>
      </div>
    </div>
  {/if}
</div>

<style>
  .figures {
    display: flex;
    flex-wrap: wrap;
    gap: 6px 0;
    clear: both;
    margin-left: -1px;
    border-top: 1px solid var(--gridline);
    padding-block: 6px;
    overflow: hidden;
    font-size: 11px;
    line-height: 14px;
    white-space: nowrap;
  }
  .cell {
    display: flex;
    flex: auto;
    gap: 6px;
    padding-inline: 10px 6px;
    border-left: 1px solid var(--gridline);
  }
  strong {
    font-size: 17px;
    font-weight: 600;
    line-height: 23px;
  }
  dl {
    display: grid;
    grid-template-columns: auto auto;
    gap: 2px 8px;
    margin-top: 5px;
  }
  dd {
    text-align: right;
  }
  button {
    flex: 1 1 44px;
    width: 44px;
    max-width: 150px;
    padding: 0 2px;
  }
  .distribution {
    display: flex;
    width: 100%;
    height: 44px;
  }
</style>
