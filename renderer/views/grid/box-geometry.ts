import { BoxGeometry, BufferAttribute, BufferGeometry, PlaneGeometry, type Box3 } from 'three';

/** The unit cube, or its floor. */
function unitShape(solid: boolean): BufferGeometry {
  return solid
    ? new BoxGeometry().translate(0.5, 0.5, 0.5)
    : new PlaneGeometry().rotateX(-Math.PI / 2).translate(0.5, 0, 0.5);
}

function repeated(values: ArrayLike<number>, times: number): Float32Array {
  const all = new Float32Array(values.length * times);
  for (let time = 0; time < times; time++) all.set(values, time * values.length);
  return all;
}

/** Many boxes, or sheets, as one geometry. Instances would be shorter to write, but SwiftShader draws each apart. */
export class BoxesGeometry extends BufferGeometry {
  private readonly corners: ArrayLike<number>;

  constructor(
    readonly count: number,
    solid: boolean,
  ) {
    super();
    const shape = unitShape(solid);
    const { position, normal } = shape.attributes as Record<'position' | 'normal', BufferAttribute>;
    const indices = shape.index!.array;
    const vertices = position.count * count;
    this.corners = position.array;
    const owners = new Float32Array(vertices).map((_, vertex) => Math.floor(vertex / position.count));
    const triangles = new Uint32Array(indices.length * count).map(
      (_, at) => indices[at % indices.length]! + Math.floor(at / indices.length) * position.count,
    );
    this.setIndex(new BufferAttribute(triangles, 1));
    this.setAttribute('position', new BufferAttribute(new Float32Array(vertices * 3), 3));
    this.setAttribute('corner', new BufferAttribute(repeated(position.array, count), 3));
    this.setAttribute('normal', new BufferAttribute(repeated(normal.array, count), 3));
    this.setAttribute('owner', new BufferAttribute(owners, 1));
  }

  place(index: number, { min, max }: Box3): void {
    const { corners } = this;
    const position = this.getAttribute('position');
    for (let at = 0; at < corners.length; at += 3) {
      const [x, y, z] = [
        (corners[at]! > 0.5 ? max : min).x,
        (corners[at + 1]! > 0.5 ? max : min).y,
        (corners[at + 2]! > 0.5 ? max : min).z,
      ];
      position.setXYZ((index * corners.length + at) / 3, x, y, z);
    }
    position.needsUpdate = true;
  }
}
