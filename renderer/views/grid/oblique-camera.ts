import { MathUtils, Matrix4, OrthographicCamera, Vector3 } from 'three';
import { HOME } from './scene';

/** The turn from the front, in radians, by which the view has become a plain orthographic one. */
const PLAIN_FROM = 1.2;

/**
 * Draws as a textbook does: rows level and heights upright, with only depth at a slant. The shear that levels the
 * rows is part of the camera's own matrix, so that picking and panning follow it.
 */
export class ObliqueCamera extends OrthographicCamera {
  override updateMatrix(): void {
    super.updateMatrix();
    const row = new Vector3(1, 0, 0).applyQuaternion(this.quaternion.clone().invert());
    const turn = Math.acos(MathUtils.clamp(row.x, -1, 1));
    if (turn >= PLAIN_FROM) return;
    const slope = (row.y / row.x) * (1 - MathUtils.smoothstep(turn, HOME.azimuth, PLAIN_FROM));
    this.matrix.multiply(new Matrix4().makeShear(slope, 0, 0, 0, 0, 0));
  }

  override updateMatrixWorld(force?: boolean): void {
    super.updateMatrixWorld(force);
    // Three leaves out of the inverse all but the rotation and the position.
    this.matrixWorldInverse.copy(this.matrixWorld).invert();
  }
}
