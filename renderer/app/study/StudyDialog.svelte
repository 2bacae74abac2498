<script lang="ts" module>
  import type { AxisTexts, FormKind } from './axes';

  /** What was last started, by form and kernel, for the next time that the form opens. */
  const started: Record<string, AxisTexts> = {};
</script>

<script lang="ts">
  import { untrack } from 'svelte';
  import { countOf } from '../../../core/profile/format';
  import { pointCount, type Axis } from '../../../core/profile/study';
  import { getSession } from '../state/session.svelte';
  import TimeOnNvidia from '../toolbar/TimeOnNvidia.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import Field from '../ui/Field.svelte';
  import { axisFields, presetsFor, readAxes } from './axes';

  let { kind, onclose }: { kind: FormKind; onclose: () => void } = $props();
  const session = getSession();
  const { setup, device } = session;

  const FORMS = {
    sweep: {
      title: 'Sweep',
      about:
        'Times every combination of these lists. Sizes chart the GPU against the CPU; blocks and threads together make a heat map.',
      empty: 'as in Parameters',
    },
    tune: {
      title: 'Autotune',
      about: 'Looks for the fastest blocks × threads at the current size, and keeps it for this device.',
      empty: 'fitted to the device',
    },
    precision: {
      title: 'Precision of pi',
      about:
        'Charts the error against the number of terms, for the CPU’s f32 loop, the f32 tree and extended precision.',
      empty: 'fitted to the device',
    },
  };

  const ABOUT_CUDA =
    'Builds, checks and times the program for every combination of these lists. To sweep another macro, add it under Defines.';

  const form = $derived(FORMS[kind]);
  const fields = $derived(axisFields(kind, setup.request ?? {}, setup.takes));
  /** Only a workload with a ladder is known to cost about n; another's sizes may mean anything. */
  const presets = $derived(
    kind === 'sweep' && setup.workload?.ladder ? presetsFor(fields, device.report) : [],
  );
  const key = $derived(`${kind} ${setup.workload?.id ?? setup.editing?.name}`);
  let texts = $state(untrack(() => ({ ...(started[key] ?? presets[0]?.texts) })));
  const reading = $derived(readAxes(fields, texts));
  const offered = $derived(kind === 'sweep' && !setup.editing ? setup.workload!.variants : []);
  let variants = $state(setup.variant ? [setup.variant.id] : []);
  const byVariant = $derived(offered.length > 0 && variants.join() !== setup.variant?.id);
  const axes = $derived<Axis[]>([
    ...reading.axes,
    ...(byVariant ? [{ name: 'variant' as const, values: [...variants] }] : []),
  ]);
  const runs = $derived(pointCount(axes));
  const ready = $derived(
    Object.keys(reading.errors).length === 0 && runs > 0 && (kind !== 'sweep' || axes.length > 0),
  );

  function start(event?: SubmitEvent, native?: boolean): void {
    event?.preventDefault();
    started[key] = { ...texts };
    void session.runner.studyForm(kind, axes, { native });
    onclose();
  }
</script>

<Dialog title={form.title} width={560} {onclose}>
  <form id="study" onsubmit={start}>
    <p class="muted">{kind === 'sweep' && setup.isProgram ? ABOUT_CUDA : form.about}</p>
    {#each fields as { name, label } (name)}
      <Field {label} error={reading.errors[name]}>
        {#snippet children(control)}
          <input
            {...control}
            placeholder={byVariant && name !== 'n' ? 'each variant’s own' : form.empty}
            spellcheck="false"
            bind:value={texts[name]}
          />
        {/snippet}
      </Field>
    {/each}
    {#if presets.length > 1}
      <div class="row" role="group" aria-label="Presets">
        <span class="muted">Presets</span>
        <div class="presets">
          {#each presets as preset (preset.label)}
            <button type="button" onclick={() => (texts = { ...preset.texts })}>{preset.label}</button>
          {/each}
        </div>
      </div>
    {/if}
    {#if offered.length > 1}
      <div class="row" role="group" aria-label="Variants">
        <span class="muted">Variants</span>
        <div class="variants">
          {#each offered as { id, label } (id)}
            <label><input type="checkbox" value={id} bind:group={variants} /> {label}</label>
          {/each}
        </div>
      </div>
    {/if}
  </form>
  {#snippet footer()}
    <span class="muted count">
      {kind === 'sweep' && ready
        ? countOf(runs, 'run')
        : `Lists are written 64, 128, ${setup.isProgram ? 256 : '2^8'}`}
    </span>
    <button onclick={onclose}>Cancel</button>
    {#if kind === 'sweep'}<TimeOnNvidia disabled={!ready} onclick={() => start(undefined, true)} />{/if}
    <button class="primary" form="study" disabled={!ready}>Start</button>
  {/snippet}
</Dialog>

<style>
  form {
    display: grid;
    gap: 8px;
  }
  .row {
    display: grid;
    align-items: baseline;
    grid-template-columns: 68px 1fr;
    gap: 8px;
  }
  .presets {
    display: flex;
    gap: 6px;
  }
  .variants {
    columns: 2;
  }
  label {
    display: flex;
    align-items: center;
    gap: 4px;
    min-height: 24px;
    break-inside: avoid;
  }
  .count {
    flex: 1;
  }
</style>
