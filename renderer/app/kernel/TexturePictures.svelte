<!-- A kernel's textures as they were after one launch. -->
<script lang="ts">
  import type { Attachment } from 'svelte/attachments';
  import { on } from 'svelte/events';
  import { formatDim } from '../../../core/profile/format';
  import type { TexturePicture } from '../../../core/profile/profile';

  let { textures }: { textures: TexturePicture[] } = $props();

  function paint({ pixels, width, height }: TexturePicture): Attachment<HTMLCanvasElement> {
    const image = new ImageData(new Uint8ClampedArray(pixels), width, height);
    return (canvas) => {
      const draw = (): void => canvas.getContext('2d')!.putImageData(image, 0, 0);
      draw();
      return on(canvas, 'contextrestored', draw);
    };
  }

  function about({ size, format, width, range, written }: TexturePicture): string {
    return [
      `${formatDim(size)}, ${format}, ${written ? 'after one launch' : 'only read'}`,
      range && `black is ${range[0]} and white ${range[1]}`,
      width < size[0] && 'shown smaller',
    ]
      .filter(Boolean)
      .join('; ');
  }
</script>

<div>
  {#each textures as texture (texture)}
    {const { name, width, height } = $derived(texture)}
    <figure>
      <span role="img" aria-label="Texture {name}">
        <canvas
          {width}
          {height}
          style:width="{Math.max(8, Math.min(390, (380 * width) / height))}px"
          {@attach paint(texture)}
        ></canvas>
      </span>
      <figcaption><strong>{name}</strong> <span class="muted small">{about(texture)}</span></figcaption>
    </figure>
  {/each}
</div>

<style>
  div {
    display: flex;
    flex-wrap: wrap;
    gap: 16px 24px;
  }
  figure {
    max-width: 392px;
  }
  canvas {
    display: block;
    min-height: 16px;
    margin-bottom: 6px;
    border: 1px solid var(--border);
    /* A chequerboard shows where it is transparent. */
    background: repeating-conic-gradient(var(--idle) 0 25%, var(--surface) 0 50%) 0 0 / 16px 16px;
    image-rendering: pixelated;
  }
</style>
