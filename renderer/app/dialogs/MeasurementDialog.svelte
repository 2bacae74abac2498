<script lang="ts">
  import {
    countOf,
    formatBytes,
    formatCount,
    formatNs,
    formatRate,
    formatShare,
  } from '../../../core/profile/format';
  import { TIMERS, withTransfersNs, type Timing } from '../../../core/profile/profile';
  import Distribution from '../study/Distribution.svelte';
  import Dialog from '../ui/Dialog.svelte';

  let { timing, isCuda, onclose }: { timing: Timing; isCuda: boolean; onclose: () => void } = $props();

  const STOPS = {
    settled: 'the noise settled',
    budget: 'the time budget ended',
    count: 'as many as were asked for',
  };

  const rows = $derived.by(() => {
    const { kernelNs, bytes, ceilingBytesPerSecond: ceiling } = timing;
    return [
      ['Median', formatNs(kernelNs.median), `from ${formatNs(kernelNs.min)} to ${formatNs(kernelNs.max)}`],
      ['Noise', formatShare(kernelNs.noise), 'the interquartile range, scaled to a standard deviation'],
      [
        'Samples',
        formatCount(kernelNs.samples),
        `of ${countOf(timing.batch, 'launch', 'launches')} each; ${STOPS[timing.stoppedBy]}`,
      ],
      ['Dropped', formatCount(timing.dropped), 'samples that read zero or less'],
      [
        'Cache',
        timing.cache,
        timing.cache === 'cold' ? 'cleared before each sample' : 'as the last launch left it',
      ],
      [
        'Timer step',
        formatNs(timing.timerStepNs),
        timing.timer === 'wall' ? 'wall time, which includes submitting and waiting' : TIMERS[timing.timer],
      ],
      [
        isCuda ? 'Empty launch' : 'Empty pass',
        formatNs(timing.emptyPassNs),
        'not subtracted from the kernel time',
      ],
      ['With transfers', formatNs(withTransfersNs(timing)), 'derived: upload + kernel + read-back'],
      bytes !== undefined && ['Bytes', formatBytes(bytes), 'what one launch moves'],
      ceiling !== undefined && ['Ceiling', formatRate(ceiling), 'the best rate of a streaming kernel here'],
    ].filter((row) => !!row);
  });
</script>

<Dialog title="Measurement" width={640} {onclose}>
  <div><Distribution {timing} /></div>
  <table>
    <tbody>
      {#each rows as [name, value, remark] (name)}
        <tr><th scope="row">{name}</th><td class="number">{value}</td><td class="muted">{remark}</td></tr>
      {/each}
    </tbody>
  </table>
</Dialog>

<style>
  div {
    display: flex;
    height: 180px;
    margin-bottom: 10px;
  }
</style>
