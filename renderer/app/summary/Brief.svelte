<!-- Whether it was right and how long it took, on one line. -->
<script lang="ts">
  import { emulatedBy } from '../../../core/profile/launch';
  import type { Profile } from '../../../core/profile/profile';
  import { summaryOf, type SummaryFigure } from '../../../core/profile/summary';

  let { profile }: { profile: Profile } = $props();

  const figures = $derived.by(() => {
    const all = summaryOf(profile);
    const firstOf = (...ids: SummaryFigure['id'][]): SummaryFigure[] =>
      ids.flatMap((wanted) => all.filter(({ id }) => id === wanted)).slice(0, 1);
    return [
      ...firstOf('result', 'exit'),
      ...firstOf('kernel', 'span', 'launches'),
      ...(profile.origin === 'run' ? [...firstOf('webgpu'), ...firstOf('agreement')] : []),
    ];
  });

  function remark({ id, suffix, details }: SummaryFigure): string | undefined {
    if (id === 'result') return suffix ?? details[0]!.replace('GPU ', '');
    if (id === 'webgpu') return profile.native!.webGpu!.emulated && 'emulated';
    if (id !== 'kernel') return suffix;
    return profile.device?.software ? 'on the CPU' : emulatedBy(profile.passes) && 'emulated';
  }
</script>

{#each figures as figure (figure.id)}
  {const { id, label, value, tone, details } = $derived(figure)}
  <p data-metric={id} title="{label}: {details.join(' ')}">
    {#if id !== 'result'}<span class="muted">
        {id === 'kernel' ? 'Time' : id === 'webgpu' ? 'On WebGPU' : label}
      </span>{/if}
    <strong class={tone}>{value}</strong>
    <span class={{ muted: id !== 'result' }}>{remark(figure)}</span>
  </p>
{/each}

<style>
  p {
    margin-right: 10px;
    font-size: 13px;
    white-space: nowrap;
  }
  strong {
    font-size: 15px;
    font-weight: 600;
  }
</style>
