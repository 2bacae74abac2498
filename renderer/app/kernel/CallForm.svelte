<!-- The call of a CUDA function. An empty field leaves the value to the file's comments, or else to a small size. -->
<script lang="ts">
  import { completeRequest } from '../../../core/options';
  import { Failure } from '../../../core/profile/errors';
  import type { CudaTarget, KernelOptions } from '../../../core/profile/request';
  import type { CallsOnOffer } from '../../../core/program/callable';
  import { isBuffer, missingOptions, resultName } from '../../../core/workloads/call/choice';
  import { withSmallSizes } from '../../../core/workloads/call/small-sizes';
  import { declaredBuffer, scopeOf, valuesOf } from '../../../core/workloads/call/streams';
  import type { Draft } from '../state/draft.svelte';
  import { getSession } from '../state/session.svelte';
  import Field from '../ui/Field.svelte';
  import ArgumentFields from './ArgumentFields.svelte';
  import { explainBlocks, explainValue } from './explain';
  import ExpressionField from './ExpressionField.svelte';
  import FileField from './FileField.svelte';
  import { named, withNamed } from './form';

  let { draft, calls }: { draft: Draft; calls: CallsOnOffer } = $props();
  const { files, runner } = getSession();

  /** What cannot be worked out yet is said beside its field, or by the editor. */
  function orElse<Value>(work: () => Value, otherwise: Value): Value {
    try {
      return work();
    } catch (error) {
      if (error instanceof Failure) return otherwise;
      throw error;
    }
  }

  function completed(kernel: KernelOptions | undefined): Pick<CudaTarget, 'kernel' | 'n'> {
    const target: CudaTarget = { kind: 'cuda', source: draft.source, kernel };
    return orElse(() => completeRequest({ target, measure: {} }).target as CudaTarget, target);
  }

  const { options } = $derived(draft);
  const { chosen } = $derived(calls);
  const { kernel: given = {}, n } = $derived(completed(draft.usableOptions));
  const filled = $derived(withSmallSizes(chosen, given, n));
  const commented = $derived(completed({ against: options.against }).kernel ?? {});
  const untyped = $derived(withSmallSizes(chosen, commented, n));
  // A buffer's small size follows the values that are typed.
  const fallbacks = $derived({
    ...untyped,
    buffers: withSmallSizes(chosen, { ...commented, set: filled.set }).buffers,
  });
  const scope = $derived(orElse(() => scopeOf(valuesOf(chosen, filled, n)), {}));
  const buffers = $derived(
    chosen.arguments.filter(isBuffer).map((each) => {
      const option = named(filled.buffers, each.name);
      return {
        ...declaredBuffer(each, option && 'fill' in option ? option : undefined),
        writable: each.kind !== 'buffer' || each.writable,
        isTensor: each.kind === 'tensor',
      };
    }),
  );
  const settables = $derived(
    chosen.arguments.flatMap(({ kind, name, typeText }) =>
      kind === 'value' ? { name, type: typeText } : [],
    ),
  );
  const result = $derived(chosen.result && !chosen.result.kind.includes(' ') && resultName(chosen));

  function change(changes: KernelOptions): void {
    draft.options = { ...options, ...changes };
  }
</script>

<ArgumentFields
  {draft}
  {settables}
  {buffers}
  commented={fallbacks}
  {scope}
  pickFile={() => files.pickData()}
  onRun={() => runner.runForm()}
>
  {#snippet launch()}
    <Field label="Call" error={chosen.refusal}>
      {#snippet children(control)}
        <select {...control} bind:value={() => options.call ?? chosen.name, (call) => change({ call })}>
          {#each new Set([...calls.names, chosen.name]) as name (name)}<option>{name}</option>{/each}
        </select>
      {/snippet}
    </Field>
    {#if missingOptions(chosen, given, n).length > 0}
      <p class="muted small">Gridfold chose the small sizes in grey, with room to spare. Type over them.</p>
    {/if}
    {#if chosen.role === 'kernel'}
      {#each [['blocks', 'Blocks'], ['threads', 'Threads']] as const as [key, label] (key)}
        <ExpressionField
          {label}
          value={options[key]}
          fallback={fallbacks[key]}
          title="64, 8x8 or ceil(n/256)"
          explain={(text) => explainBlocks(text, scope)}
          onchange={(text) => change({ [key]: text })}
        />
      {/each}
      {#if chosen.block?.dynamicShared}
        <ExpressionField
          label="Shared"
          value={options.shared}
          fallback={fallbacks.shared}
          title="The bytes of its extern __shared__ array"
          explain={(text) => explainValue(text, scope)}
          onchange={(shared) => change({ shared })}
        />
      {/if}
    {/if}
  {/snippet}
  <fieldset aria-label="Expected results">
    {#if result}
      <FileField
        label="Result"
        file={named(options.expect, result)?.file}
        pickFile={() => files.pickData()}
        onchange={(file) =>
          change({ expect: withNamed(options.expect, result, file && { name: result, file }) })}
      />
    {/if}
    <FileField
      label="Against"
      file={options.against}
      pickFile={() => files.pickData('kernel')}
      onchange={(against) => change({ against })}
    />
  </fieldset>
</ArgumentFields>
