<!-- Asks where an element came from. The tree is then of that element, until the field is emptied. -->
<script lang="ts">
  import { getFocus } from '../state/focus.svelte';

  let { example }: { example: string } = $props();
  const focus = getFocus();
</script>

<input
  type="search"
  aria-label="Explain an element"
  title="Name an element, such as {example}, or double-click one, to see where its value came from"
  placeholder="Explain {example}"
  value={focus.explaining ?? ''}
  onchange={({ currentTarget }) => focus.explain(currentTarget.value)}
  oninput={({ currentTarget }) => currentTarget.value || focus.explain('')}
/>

<style>
  input {
    float: right;
    width: 92px;
    height: 20px;
    margin-left: 6px;
    padding: 0 4px;
    font-size: 12px;
  }
</style>
