<!-- A kernel's text with the current stage's lines marked: a draft to edit, or else a profile's source to read. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { isCuda } from '../../../core/profile/request';
  import type { Source } from '../../../core/profile/source';
  import type { Draft } from '../state/draft.svelte';
  import { getFocus } from '../state/focus.svelte';
  import Empty from '../ui/Empty.svelte';
  import Inspector from '../values/Inspector.svelte';
  import { CodeView } from './code-view';
  import { readComments } from './form';
  import { describeIdle, heatOf, LINE_COLUMNS, type LineColumn } from './line-columns';
  import LineTable from './LineTable.svelte';
  import { runValues } from './outline';
  import Problems from './Problems.svelte';
  import { SourceLink } from './source-link.svelte';

  interface Props {
    source?: Source;
    draft?: Draft;
    /** Opens the table of figures by line. */
    tabulated?: boolean;
    onRun?: () => void;
    onSave?: () => void;
  }

  let { source, draft, tabulated = false, onRun, onSave }: Props = $props();
  const focus = getFocus();
  const shown = $derived(draft?.source ?? source);
  const language = $derived(shown && (isCuda(shown) || /\.h(pp)?$/i.test(shown.name)) ? 'cuda' : 'wgsl');
  const link = new SourceLink(focus, () => shown);
  const diagnostics = $derived.by(() => {
    if (!draft) return [];
    const compiled = draft.diagnostics;
    // Reading the text untracked keeps to the compiler's pace, which waits for a pause in the typing.
    return compiled.length > 0 ? compiled : untrack(() => readComments(draft.code, draft.language).problems);
  });
  let view = $state.raw<CodeView>();
  let sortedBy = $state.raw<LineColumn | undefined>(LINE_COLUMNS[0]);

  /** The margin is only shaded, unless the table is open or a CUDA draft's wider pane has room for figures. */
  const heat = $derived(
    focus.presenting
      ? []
      : heatOf(link.figures, sortedBy ?? LINE_COLUMNS[0]!, tabulated || (language === 'cuda' && !!draft)),
  );
  const remark = $derived.by(() => {
    const { profile } = focus;
    const sampled = profile?.counts?.passes.find(({ pass }) => pass === link.pass)?.sampled;
    const model = 'Runs are counted; the rest is modelled.';
    return [profile && describeIdle(profile, link.pass), model, sampled].filter(Boolean).join(' ');
  });

  /** Each draft gets a view of its own, so that Undo cannot bring back another kernel's text. */
  function mount(host: HTMLElement): () => void {
    const edited = draft;
    const made = new CodeView(
      host,
      untrack(() => shown?.code ?? ''),
      language,
      {
        editing: edited && { onChange: (code) => (edited.code = code), onSave: () => onSave?.() },
        onRun: () => onRun?.(),
        onPickLine: (line) => link.pickLine(line),
        onHoverLine: (line) => (link.hoveredLine = focus.frozen || focus.presenting ? undefined : line),
      },
    );
    view = made;
    return () => made.destroy();
  }

  $effect(() => view?.showCode(shown?.code ?? ''));
  $effect(() => view?.showMarks(link.marks, runValues(shown?.code ?? '', link.overrides)));
  $effect(() => view?.showHeat(heat));
  $effect(() => view?.showDiagnostics(diagnostics.filter(({ source }) => !source)));
  /** The inspector takes room from the text, which could cover the marked line. */
  const inspects = $derived(focus.stepper.thread !== undefined || !!focus.value);
  $effect(() => {
    void inspects;
    reveal(link.stageLine);
  });
  $effect(() => reveal(link.pointedLine));
  $effect(() => reveal(diagnostics.find(({ source, severity }) => !source && severity === 'error')?.line));

  function reveal(line: number | undefined): void {
    if (line !== undefined) view?.reveal(line);
  }
</script>

{#if shown}
  <div class="panel">
    <div class="parts">
      <div class="text">
        <div class="code" {@attach mount}></div>
        {#if link.status}<p class="status small muted">{link.status}</p>{/if}
      </div>
      {#if tabulated && link.figures.length > 0}
        <LineTable
          lines={link.figures}
          code={shown.code}
          {remark}
          bind:sortedBy
          onpick={(line) => {
            link.pickLine(line);
            view?.goTo({ line, column: 1, length: 0 });
          }}
        />
      {/if}
    </div>
    <Inspector />
  </div>
  <Problems {diagnostics} onpick={(place) => view?.goTo(place)} />
{:else}
  <Empty title="No source" message="This profile does not hold its kernel’s text." />
{/if}

<style>
  .panel {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
    container-type: size;
  }
  .parts {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }
  @container (width >= 820px) {
    .parts {
      flex-direction: row;
    }
  }
  .text {
    position: relative;
    flex: 1;
    min-width: 0;
    min-height: 0;
  }
  .code {
    height: 100%;
  }
  /* It lies over the text, so that the line under the pointer does not move when it appears. */
  .status {
    position: absolute;
    z-index: 250;
    inset: auto 0 0;
    padding: 4px 10px;
    border-top: 1px solid var(--gridline);
    background: var(--raised);
    pointer-events: none;
  }
</style>
