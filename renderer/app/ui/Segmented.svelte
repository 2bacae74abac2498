<script lang="ts" generics="Value extends string | number">
  interface Props {
    /** The group's accessible name. */
    label: string;
    options: readonly { value: Value; label: string; title?: string; disabled?: boolean }[];
    value: Value | undefined;
    onchange: (value: Value) => void;
  }

  let { label, options, value, onchange }: Props = $props();
  const name = $props.id();
</script>

<div role="radiogroup" aria-label={label}>
  {#each options as option (option.value)}
    <label title={option.title}>
      <input
        type="radio"
        {name}
        checked={option.value === value}
        disabled={option.disabled}
        onchange={() => onchange(option.value)}
      />
      {option.label}
    </label>
  {/each}
</div>

<style>
  div {
    display: inline-flex;
    flex: none;
    padding: 1px;
    border: 1px solid var(--gridline);
    border-radius: var(--radius);
    background: var(--raised);
  }
  label {
    position: relative;
    flex: auto;
    padding: 0 8px;
    border-radius: 4px;
    color: var(--muted);
    font-size: 12px;
    line-height: 20px;
    text-align: center;
    white-space: nowrap;
  }
  input,
  input:disabled {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    margin: 0;
    opacity: 0;
  }
  input:enabled {
    cursor: pointer;
  }
  label:has(:checked) {
    background: var(--surface);
    box-shadow: 0 0 0 1px var(--border);
    color: var(--text);
  }
  label:has(:disabled) {
    opacity: 0.45;
  }
  label:has(:focus-visible) {
    outline: 2px solid var(--accent);
  }
</style>
