<!-- A sweep, a ladder or another study, finished or still growing. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { Study, StudyPoint } from '../../../core/profile/study';
  import { provenance } from '../../export/provenance';
  import { picturesFor } from '../../views/charts/study-charts';
  import { remarksOf, studyTable } from '../../views/charts/study-table';
  import Empty from '../ui/Empty.svelte';
  import Pane from '../ui/Pane.svelte';
  import Segmented from '../ui/Segmented.svelte';
  import LadderStep from './LadderStep.svelte';
  import { studyChoices } from './choices';
  import PointTable from './PointTable.svelte';
  import StudyChart from './StudyChart.svelte';

  let { study, onOpenPoint }: { study: Study; onOpenPoint: (point: StudyPoint) => void } = $props();
  const title = $derived(study.title);
  /** Looked up when another study is shown, and not when this one grows. */
  const chosen = $derived(title ? untrack(() => ({ ...studyChoices.get(study) })) : {});
  let pictureId = $derived(chosen.pictureId);
  let pointed = $derived(chosen.pointed);
  let base = $derived(chosen.base ?? 0);
  $effect(() => void studyChoices.set(study, { pictureId, pointed, base }));

  const pictures = $derived(picturesFor(study));
  const picture = $derived(pictures.find(({ id }) => id === pictureId) ?? pictures[0]!);
  const table = $derived(studyTable(study, base));
  /** The table has the refusals already. */
  const remarks = $derived(
    study.kind === 'sweep'
      ? remarksOf({ ...study, points: study.points.filter(({ profile }) => profile) })
      : [],
  );
  const hasSteps = $derived(study.points.some(({ step }) => step));
  /** A ladder starts at its second step: the first that changes something. */
  const current = $derived(
    study.points[pointed ?? -1] ?? (hasSteps ? (study.points[1] ?? study.points[0]) : undefined),
  );

  function onpoint(point: StudyPoint): void {
    pointed = study.points.indexOf(point);
  }
</script>

<Pane {title} subtitle={study.points.length > 0 ? provenance(study) : undefined}>
  {#snippet toolbar()}
    {#if picture.id === 'ladder' && study.points.length > 1}
      <label>
        <span class="muted">Speed-up over</span>
        <select bind:value={base}>
          {#each table.rows as { label, point }, index (index)}
            <option value={index} disabled={!point.profile?.timing}>{label}</option>
          {/each}
        </select>
      </label>
    {/if}
    {#if pictures.length > 1}
      <Segmented
        label="Chart"
        options={pictures.map(({ id, label }) => ({ value: id, label }))}
        value={picture.id}
        onchange={(id) => (pictureId = id)}
      />
    {/if}
  {/snippet}

  {#if study.points.length === 0}
    <Empty title="No runs yet" message="Each point appears here as soon as it has been measured." />
  {:else}
    <p class="caption muted">{picture.caption(study, base)}</p>
    <StudyChart {study} {picture} {base} {table} {current} {onpoint} onopen={onOpenPoint} />
    <div class={['below', { steps: hasSteps }]}>
      <div class="table">
        <PointTable {table} {current} {onpoint} onopen={onOpenPoint} />
        {#each remarks as remark, index (index)}<p class="caption muted">{remark}</p>{/each}
      </div>
      {#if hasSteps && current}<LadderStep {study} point={current} {onpoint} />{/if}
    </div>
  {/if}
</Pane>

<style>
  .caption {
    padding: 8px 14px 0;
    font-size: 12px;
  }
  .below {
    display: flex;
    flex: 1.3;
    min-height: 0;
    border-top: 1px solid var(--border);
  }
  .steps {
    flex: 2.6;
    container-type: inline-size;
  }
  .table {
    flex: 1;
    overflow: auto;
  }
  .steps .table {
    flex: none;
    max-width: 55%;
    border-right: 1px solid var(--gridline);
  }
  /* The chart and its tooltips have the same figures, and the source needs the room. */
  @container (width < 1000px) {
    .steps .table {
      display: none;
    }
  }
</style>
