<script lang="ts">
  import { isPicture, type ExportFormat } from '../../export/endings';
  import { LEAST_SIZE, MOST_SIZE } from '../../../core/profile/picture-size';
  import type { Subject } from '../../views/chart';
  import Dialog from '../ui/Dialog.svelte';
  import Field from '../ui/Field.svelte';
  import Segmented from '../ui/Segmented.svelte';
  import { Exporter } from './exporter.svelte';
  import HeadingFields from './HeadingFields.svelte';
  import Preview from './Preview.svelte';

  interface Props {
    subject: Subject;
    /** Gives the subject with more of its blocks traced, for a report. */
    complete: () => Promise<Subject>;
    onclose: () => void;
  }

  const FORMAT_LABELS: Record<ExportFormat, string> = {
    svg: 'SVG',
    png: 'PNG at 2×',
    pdf: 'PDF (vector)',
    gif: 'Animated GIF',
    html: 'HTML report',
    csv: 'CSV table',
    'trace.json': 'Perfetto trace',
  };
  const SIZES = [
    { label: 'Slide', width: 1200, height: 675 },
    { label: 'Wide', width: 1200, height: 400 },
    { label: 'Column', width: 600, height: 450 },
  ];

  let { subject, complete, onclose }: Props = $props();
  const exporter = new Exporter(
    () => subject,
    () => complete(),
  );
  const picture = $derived(isPicture(exporter.format));
  const preset = $derived(
    SIZES.find(({ width, height }) => width === exporter.width && height === exporter.height),
  );

  function choosePreset(label: string): void {
    const { width, height } = SIZES.find((size) => size.label === label)!;
    Object.assign(exporter, { width, height });
  }
</script>

<Dialog title="Export" width={980} {onclose}>
  <div class="columns">
    <div class="choices">
      <Field label="Format">
        {#snippet children(control)}
          <select {...control} bind:value={() => exporter.format, (format) => exporter.chooseFormat(format)}>
            {#each exporter.formats as format (format)}<option value={format}>
                {FORMAT_LABELS[format]}
              </option>{/each}
          </select>
        {/snippet}
      </Field>
      {#if picture}
        <Field label="Chart">
          {#snippet children(control)}
            <select {...control} bind:value={() => exporter.chart?.id, (id) => (exporter.chartId = id)}>
              {#each exporter.charts as { id, label } (id)}<option value={id}>{label}</option>{/each}
            </select>
          {/snippet}
        </Field>
      {/if}
      {#if picture || exporter.format === 'html'}
        <div class="row">
          <span class="muted">Size</span>
          <Segmented
            label="Size"
            options={SIZES.map(({ label }) => ({ value: label, label }))}
            value={preset?.label}
            onchange={choosePreset}
          />
          <span></span>
          <div class="pixels">
            <input
              type="number"
              aria-label="Width in pixels"
              min={LEAST_SIZE.width}
              max={MOST_SIZE}
              bind:value={exporter.width}
            />
            ×
            <input
              type="number"
              aria-label="Height in pixels"
              min={LEAST_SIZE.height}
              max={MOST_SIZE}
              bind:value={exporter.height}
            />
          </div>
          <span class="muted">Theme</span>
          <Segmented
            label="Theme"
            options={[
              { value: 'light', label: 'Light' },
              { value: 'dark', label: 'Dark' },
            ]}
            value={exporter.theme}
            onchange={(theme) => (exporter.theme = theme)}
          />
          {#if picture && exporter.chart?.id === 'timeline'}
            <span class="muted">Range</span>
            <Segmented
              label="Range"
              options={[
                { value: 'whole', label: 'Whole run' },
                { value: 'visible', label: 'Visible part', disabled: !subject.range && !subject.rows },
              ]}
              value={exporter.range}
              onchange={(range) => (exporter.range = range)}
            />
          {:else if picture && exporter.stageCount > 1}
            <span class="muted">Stage</span>
            {#if exporter.format === 'gif'}
              <span>Every stage, folding</span>
            {:else}
              <select aria-label="Stage" bind:value={exporter.stage}>
                <option value="every">
                  Every stage, a {exporter.format === 'pdf' ? 'page' : 'file'} each
                </option>
                {#each { length: exporter.stageCount }, stage (stage)}
                  <option value={stage}>Stage {stage + 1} of {exporter.stageCount}</option>
                {/each}
              </select>
            {/if}
            <span></span>
            <label><input type="checkbox" bind:checked={exporter.hideLater} /> Hide later stages</label>
          {/if}
        </div>
      {/if}
      {#if picture}<HeadingFields {exporter} usualTitle={subject.document.title} />{/if}
    </div>
    <Preview {exporter} />
  </div>

  {#snippet footer()}
    <p
      class={['outcome', exporter.busy ? 'muted' : exporter.outcome?.failed ? 'bad' : 'good']}
      role="status"
      aria-busy={exporter.busy}
    >
      {exporter.busy ? 'Exporting…' : exporter.outcome?.message}
    </p>
    {#if picture && exporter.format !== 'gif'}
      <button disabled={exporter.busy || exporter.toFolder} onclick={() => exporter.copy()}>
        Copy as {exporter.format === 'svg' ? 'SVG' : 'PNG'}
      </button>
    {/if}
    <button class="primary" disabled={exporter.busy} onclick={() => exporter.save()}>
      {exporter.toFolder ? 'Save to a folder…' : 'Save…'}
    </button>
  {/snippet}
</Dialog>

<style>
  .columns {
    display: grid;
    grid-template-columns: 270px minmax(0, 1fr);
    gap: 18px;
  }
  .choices,
  .row {
    --label-width: 52px;
    display: grid;
    align-content: start;
    gap: 10px 8px;
  }
  .row {
    grid-template-columns: var(--label-width) minmax(0, 1fr);
    align-items: center;
  }
  .pixels {
    display: flex;
    align-items: center;
    gap: 6px;
  }
  .pixels input {
    width: 100%;
  }
  .outcome {
    flex: 1;
    overflow-wrap: anywhere;
  }
</style>
