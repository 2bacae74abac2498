<script lang="ts">
  import { Focus, setFocus } from './state/focus.svelte';

  setFocus(new Focus());
</script>

<main><h1>Gridfold</h1></main>
