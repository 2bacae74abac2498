/** The grid in the window: a WebGL canvas under SVG labels, a camera to orbit, and a drawing only on change. */
import { Spherical, Vector3 } from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { sameBlock } from '../../../core/profile/launch';
import type { Selection } from '../chart';
import { magnification } from '../common/magnify';
import { Redraw } from '../common/redraw';
import { add, freshRoot } from '../common/svg';
import { Viewpoint, type Point } from './camera';
import { drawLabels } from './labels';
import { drawHover } from './outlines';
import { pick } from './pick';
import type { GridPicture } from './picture';
import { boxOf } from './scene';
import { GridSurface } from './surface';
import { drawVector } from './vector';

/** `restarted`: a lost context was replaced. `flat`: there is none, and the grid is drawn in SVG. */
export type Drawing = 'webgl' | 'restarted' | 'flat';

export interface GridEvents {
  /** Called with true when a drawing is wanted, and with false once it is made. */
  onPending(pending: boolean): void;
  onDrawing(drawing: Drawing): void;
}

/** How long to wait before each new try for a context; a killed GPU process is back in about 0.3 s. */
const RETRY_MS = [200, 500, 1000, 3000];
const LOWEST_VIEW = 1.45;
/** How long the camera must be still before a rough drawing is refined. */
const REST_MS = 200;

export class GridView {
  private readonly view = new Viewpoint();
  private readonly controls: OrbitControls;
  private readonly overlay: SVGSVGElement;
  private readonly redraw = new Redraw(() => this.draw());
  private surface?: GridSurface;
  private picture?: GridPicture;
  private hover?: Selection;
  private hoverLayer?: SVGGElement;
  /** Whether more than the hover has changed since the last drawing. */
  private stale = true;
  /** Whether the user has moved the camera from its home. */
  private moved = false;
  /** Whether it has moved since the last drawing. */
  private moving = false;
  private refine?: ReturnType<typeof setTimeout>;
  private lost = false;
  private tries = 0;
  private retry?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly host: HTMLElement,
    private readonly events: GridEvents,
  ) {
    this.overlay = add(host, 'svg', { 'aria-hidden': 'true' });
    this.controls = new OrbitControls(this.view.camera, host);
    Object.assign(this.controls, {
      target: this.view.target,
      zoomToCursor: true,
      zoomSpeed: 2.2,
      minZoom: 0.4,
      maxZoom: 20_000,
      maxPolarAngle: LOWEST_VIEW,
    });
    this.controls.addEventListener('change', () => this.onMove());
  }

  /** A new launch shape sends the camera home; otherwise it moves only to bring a newly picked block into view. */
  show(picture: GridPicture, width: number, height: number): void {
    const shapes = (shown?: GridPicture): string => JSON.stringify(shown?.profile.passes);
    if (shapes(picture) !== shapes(this.picture)) this.moved = false;
    const picked = !sameBlock(picture.selection, this.picture?.selection);
    this.picture = picture;
    this.view.magnification = magnification({ width, height });
    this.view.resize(width / this.view.magnification, height / this.view.magnification);
    if (!this.moved) return this.home();
    if (picked && !this.view.sees(this.view.project(this.selected))) this.slide(1);
    this.invalidate();
  }

  showHover(hover: Selection | undefined): void {
    this.hover = hover;
    this.redraw.request();
  }

  hold(held: boolean): void {
    this.redraw.hold(held);
  }

  giveUpWebGl(): void {
    this.tries = Infinity;
    this.onLost();
    this.events.onDrawing('flat');
  }

  home(): void {
    const { view, picture } = this;
    if (picture) view.home(picture.scene, view.width, view.height);
    this.moved = false;
    this.invalidate();
  }

  /** Turns the camera about its target, by radians. */
  orbit(azimuth: number, polar: number): void {
    const { camera, target } = this.view;
    const place = new Spherical().setFromVector3(camera.position.clone().sub(target));
    place.set(place.radius, Math.max(0.01, place.phi + polar), place.theta + azimuth);
    camera.position.setFromSpherical(place).add(target);
    this.controls.update();
  }

  /** Zooms about the selected block. */
  zoom(factor: number): void {
    const { camera } = this.view;
    const zoom = Math.max(this.controls.minZoom, Math.min(this.controls.maxZoom, camera.zoom * factor));
    this.slide(1 - camera.zoom / zoom);
    camera.zoom = zoom;
    this.onMove();
  }

  pick([x, y]: Point): Selection | undefined {
    const { picture, view } = this;
    return picture && pick(picture, view, [x / view.magnification, y / view.magnification]);
  }

  dispose(): void {
    clearTimeout(this.retry);
    clearTimeout(this.refine);
    this.redraw.cancel();
    this.controls.dispose();
    this.surface?.dispose();
    this.overlay.remove();
  }

  /** The middle of the selected block. */
  private get selected(): Vector3 {
    const { scene, selection } = this.picture ?? {};
    const field = selection && scene?.blocks[selection.pass];
    return field ? boxOf(field, selection.block, 1).getCenter(new Vector3()) : this.view.target.clone();
  }

  /** Moves the camera a share of the way to looking straight at the selected block. */
  private slide(share: number): void {
    const { camera, target } = this.view;
    const shift = this.selected.sub(target).multiplyScalar(share);
    camera.position.add(shift);
    target.add(shift);
  }

  private onMove(): void {
    this.moved = this.moving = true;
    this.invalidate();
  }

  private invalidate(): void {
    clearTimeout(this.refine);
    this.stale = true;
    this.events.onPending(true);
    this.redraw.request();
  }

  private draw(): void {
    const { picture, view } = this;
    if (!picture) return;
    if (this.stale) {
      this.stale = false;
      view.resize(view.width, view.height);
      if (!this.surface && this.retry === undefined) this.openSurface();
      const root = add(freshRoot(this.overlay), 'g', { transform: `scale(${view.magnification})` });
      const rough = this.surface?.draw(picture, view, this.moving);
      this.moving = false;
      if (!this.surface) drawVector(root, picture, view);
      drawLabels(root, picture, view);
      this.hoverLayer = add(root, 'g', { 'data-hover': '' });
      if (rough) this.refine = setTimeout(() => this.invalidate(), REST_MS);
      else this.events.onPending(false);
    }
    this.hoverLayer!.replaceChildren();
    if (this.hover) drawHover(this.hoverLayer!, picture, view, this.hover);
  }

  private openSurface(): void {
    if (this.tries > RETRY_MS.length) return;
    this.surface = GridSurface.open(() => this.onLost());
    this.events.onDrawing(!this.surface ? 'flat' : this.lost ? 'restarted' : 'webgl');
    if (!this.surface) return this.tryAgainLater();
    this.tries = 0;
    this.host.prepend(this.surface.canvas);
  }

  private tryAgainLater(): void {
    const wait = RETRY_MS[this.tries++];
    if (wait === undefined) return;
    this.retry = setTimeout(() => {
      this.retry = undefined;
      this.invalidate();
    }, wait);
  }

  private onLost(): void {
    this.surface?.dispose();
    this.surface = undefined;
    this.lost = true;
    this.tryAgainLater();
    this.invalidate();
  }
}
