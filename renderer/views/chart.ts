import type { Fault } from '../../core/profile/faults';
import type { Ancestry } from '../../core/profile/flow/ancestry';
import type { BlockRef } from '../../core/profile/launch';
import type { Profile } from '../../core/profile/profile';
import type { Widths } from '../../core/profile/stages/matrices';
import type { GridfoldDocument } from '../../core/profile/study';
import type { Theme } from './theme';

/** A block, and perhaps one of its threads. */
export interface Selection extends BlockRef {
  thread?: number;
}

/** A stretch of a timeline, in its unit. */
export type TimeRange = readonly [from: number, to: number];

export type ColourBy = 'duration' | 'start' | 'partial' | 'sm' | 'work';

export type TreeMode = 'stages' | 'matrices' | 'accesses' | 'banks';

export interface TimelineLayout {
  rows: 'blocks' | 'lanes' | 'sm';
  sort: 'id' | 'start' | 'duration';
}

/** What a picture shows. Whatever is absent takes the chart's default. */
export interface Subject {
  document: GridfoldDocument;
  /** The document with a card's recorded times, where the window's timeline shows those. */
  clocked?: Profile;
  baseline?: Profile;
  /** The profile whose tree stands beside this one's. It is the baseline by default, but its times need not compare. */
  compared?: Profile;
  selection?: Selection;
  /** The tree is that of the profile's explained element, and not the selected block's. */
  explains?: boolean;
  /** A value of the record whose making is lit. */
  picked?: Ancestry;
  /** How the block is drawn; by default as suits its kernel. */
  treeMode?: TreeMode;
  widths?: Widths;
  /** The stage of the tree; the last by default. */
  stage?: number;
  /** How far the values have moved into that stage, from 0 to 1, in a frame of an animation. */
  progress?: number;
  /** Leaves out the stages after that one. */
  hideLater?: boolean;
  /** The error to draw; the profile's first by default. */
  fault?: Fault;
  /** Source lines to point out. The picture of the banks shows an access on the first. */
  markedLines?: number[];
  /** A moment of the timeline, in a frame of an animation. */
  playhead?: number;
  /** The visible part of the timeline; all of it by default. */
  range?: TimeRange;
  /** The visible part of the timeline's rows, as shares from 0 to 1; all of them by default. */
  rows?: TimeRange;
  layout?: TimelineLayout;
  colourBy?: ColourBy;
  /** The index of the study's point that speed-ups are over; the first by default. */
  base?: number;
}

export interface Frame {
  width: number;
  height: number;
  theme: Theme;
}

/** A picture that can be exported. The exporter draws the paper, the title and the device around it. */
export interface Chart {
  /** The value of `--chart`. */
  id: string;
  label: string;
  /** Why this subject has no such picture, or nothing if it has. */
  unavailable(subject: Subject): string | undefined;
  /** A sentence under the title: what is shown, and by which clock or method. */
  caption(subject: Subject): string;
  /** Whether the caption is the point of the picture, and so is set large enough for a slide. */
  speaks?: boolean;
  /** For a picture that follows `Subject.stage`: how many stages it has. */
  stageCount?(subject: Subject): number;
  /** Draws within the frame, with attributes alone: no CSS, scripts or outside references. */
  draw(root: SVGGElement, subject: Subject, frame: Frame): void | Promise<void>;
}
