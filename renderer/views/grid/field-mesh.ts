/** One field as one instanced mesh: a box for each cell, or a sheet for each layer. */
import { rgb } from 'd3';
import {
  Box3,
  BoxGeometry,
  DataTexture,
  InstancedMesh,
  MathUtils,
  Matrix4,
  PlaneGeometry,
  ShaderMaterial,
  Vector2,
  Vector3,
  type BufferGeometry,
} from 'three';
import type { Viewpoint } from './camera';
import fragmentShader from './field.frag.glsl?raw';
import vertexShader from './field.vert.glsl?raw';
import type { Coat } from './paint';
import { LEAST_THREAD_PIXELS, threadPixels } from './pick';
import { boundsOf, boxOf, COVER, type Field } from './scene';
import { SIDE_LIGHT } from './vector';

/** Colours lie in a texture by flat id, so that a launch of any shape fits a device's largest texture. */
const TEXTURE_SHIFT = 12;
const TEXTURE_WIDTH = 2 ** TEXTURE_SHIFT;

/** The unit cube, or its floor. */
function unitShape(boxes: boolean): BufferGeometry {
  return boxes
    ? new BoxGeometry().translate(0.5, 0.5, 0.5)
    : new PlaneGeometry().rotateX(-Math.PI / 2).translate(0.5, 0, 0.5);
}

/** A colour as the four bytes of a texel. */
function texel(colour: string): number {
  const { r, g, b } = rgb(colour).clamp();
  return new Uint32Array(Uint8Array.of(r, g, b, 255).buffer)[0]!;
}

export class FieldMesh {
  readonly mesh: InstancedMesh<BufferGeometry, ShaderMaterial>;
  private readonly texels: Uint32Array<ArrayBuffer>;
  private readonly texture: DataTexture;
  private readonly strengths = { gapStrength: { value: 0 }, threadStrength: { value: 0 } };
  private readonly paper = new Vector3();
  private coat?: Coat;

  constructor(readonly field: Field) {
    const { count, columns, rows, layers, inner } = field;
    const boxes = field.tallest > 0;
    const [width, height] = [Math.min(count, TEXTURE_WIDTH), Math.ceil(count / TEXTURE_WIDTH)];
    this.texels = new Uint32Array(width * height);
    this.texture = new DataTexture(new Uint8Array(this.texels.buffer), width, height);
    const uniforms = {
      ...this.strengths,
      colours: { value: this.texture },
      count: { value: count },
      span: { value: boxes ? new Vector2(1, 1) : new Vector2(columns, rows) },
      cover: { value: boxes ? 1 : COVER },
      inner: { value: new Vector3(inner?.columns, inner?.rows, inner?.count) },
      sideLight: { value: new Vector2(SIDE_LIGHT.x, SIDE_LIGHT.z) },
      paper: { value: this.paper },
    };
    const material = new ShaderMaterial({
      vertexShader,
      fragmentShader,
      uniforms,
      defines: { TEXTURE_WIDTH, TEXTURE_SHIFT },
    });
    this.mesh = new InstancedMesh(unitShape(boxes), material, boxes ? count : layers);
    this.mesh.frustumCulled = false;
  }

  /** Brings the mesh up to date; a coat that it already wears costs nothing. */
  update(coat: Coat, paper: string, view: Viewpoint): void {
    const { field } = this;
    const { r, g, b } = rgb(paper);
    this.paper.set(r, g, b).divideScalar(255);
    const pixels = threadPixels(field, view);
    this.strengths.threadStrength.value = MathUtils.smoothstep(
      pixels,
      LEAST_THREAD_PIXELS - 1,
      LEAST_THREAD_PIXELS + 1,
    );
    this.strengths.gapStrength.value =
      field.tallest > 0 ? 0 : MathUtils.smoothstep(field.pitch.x * view.scale, 2.5, 6);
    if (coat === this.coat) return;

    this.coat = coat;
    const palette = Uint32Array.from(coat.palette, texel);
    for (let id = 0; id < field.count; id++) this.texels[id] = palette[coat.shades[id]!]!;
    this.texture.needsUpdate = true;
    this.placeInstances(coat);
  }

  dispose(): void {
    this.mesh.removeFromParent();
    for (const resource of [this.mesh, this.mesh.geometry, this.mesh.material, this.texture])
      resource.dispose();
  }

  private placeInstances({ heightOf }: Coat): void {
    const { field, mesh } = this;
    const [box, size, matrix] = [new Box3(), new Vector3(), new Matrix4()];
    for (let instance = 0; instance < mesh.count; instance++) {
      if (field.tallest > 0) boxOf(field, instance, heightOf(instance), box);
      else box.copy(boundsOf(field)).translate(size.set(0, instance * field.pitch.y, 0));
      box.getSize(size);
      mesh.setMatrixAt(instance, matrix.makeScale(size.x, size.y || 1, size.z).setPosition(box.min));
    }
    mesh.instanceMatrix.needsUpdate = true;
  }
}
