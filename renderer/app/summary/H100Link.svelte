<!-- Opens the recording that shows what a software adapter cannot: blocks that overlap, or a card's speed-ups. -->
<script lang="ts">
  import { getSession } from '../state/session.svelte';

  const RECORDINGS: Record<string, { file: string; shows: string } | undefined> = {
    ladder: { file: 'ladder.gridfold', shows: 'ladder' },
    sweep: { file: 'scaling.gridfold', shows: 'sweep' },
    tune: { file: 'tune.gridfold', shows: 'heat map' },
  };
  const WAVES = { file: 'memory-waves.csv', shows: 'timeline' };

  const { viewer, files } = getSession();
  const { file, shows } = $derived((viewer.study && RECORDINGS[viewer.study.kind]) ?? WAVES);
</script>

<button class="link" onclick={() => files.openExample(file)}>See an H100’s {shows}</button>
