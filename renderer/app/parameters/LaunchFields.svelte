<!-- The launch's shape and size, as far as the chosen kernel takes them. -->
<script lang="ts">
  import { nearestShape } from '../../engine/study-points';
  import { formatCount } from '../../../core/profile/format';
  import { readKernel } from '../kernel/form';
  import { getSession } from '../state/session.svelte';
  import { sizedByData } from './fields';
  import TextField from './TextField.svelte';

  const { setup, device, preferences } = getSession();

  const comments = $derived(
    setup.editing?.hasKernelForm ? readKernel(setup.editing.code)?.comments : undefined,
  );
  const tuned = $derived.by(() => {
    const { workload, variant, request } = setup;
    if (!workload || !variant || !request || !device.report || setup.inCuda) return undefined;
    if (request.blocks || request.threads || sizedByData(setup.fields, setup.takes)) return undefined;
    const n = request.n ?? variant.defaults.n;
    return nearestShape(preferences.tuned, {
      device: device.report.name,
      workload: workload.id,
      variant: variant.id,
      n,
    });
  });

  /** What an empty field stands for. */
  function fallback(name: 'n' | 'blocks' | 'threads'): string {
    if (tuned && name !== 'n') return `${formatCount(tuned[name])}, autotuned`;
    const value = (setup.variant?.defaults ?? comments)?.[name];
    const limit =
      name === 'threads' && !setup.inCuda
        ? device.report?.limits.maxComputeInvocationsPerWorkgroup
        : undefined;
    if (value !== undefined) return formatCount(Math.min(value, limit ?? value));
    return setup.variant ? 'automatic' : 'from the kernel';
  }
</script>

<div>
  {#if setup.takes.includes('blocks')}
    <TextField
      name="blocks"
      label="Blocks"
      placeholder={fallback('blocks')}
      title="How many blocks are launched"
    />
  {/if}
  {#if setup.takes.includes('threads')}
    <TextField
      name="threads"
      label="Threads"
      placeholder={fallback('threads')}
      title="How many threads each block has"
    />
  {/if}
  {#if setup.takes.includes('n') && !sizedByData(setup.fields, setup.takes)}
    <TextField
      name="n"
      label="Size"
      placeholder={fallback('n')}
      title="n, the number of {setup.workload?.sizeLabel ?? 'elements'}: 1000000, 1e6 or 2^20"
    />
  {/if}
</div>

<style>
  div {
    display: contents;
  }
  div > :global(.field) {
    position: relative;
    display: flex;
    gap: 6px;
    white-space: nowrap;
  }
  div :global(input) {
    min-width: 52px;
    max-width: 120px;
    field-sizing: content;
  }
  /* An error hangs below its field, so that the bar does not move as the user types. */
  div :global(p) {
    position: absolute;
    z-index: 10;
    top: 100%;
    width: 240px;
    padding: 4px 8px;
    border-radius: var(--radius);
    background: var(--surface);
    box-shadow: var(--shadow);
    white-space: normal;
    pointer-events: none;
  }
</style>
