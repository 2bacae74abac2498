export {
  barOf,
  byDuration,
  byStart,
  durationsOf,
  extentOf,
  passTimelines,
  refOf,
  spanOf,
  totalOf,
} from './bars';
export { describeClock, showsDurations, showsOverlap, showsSpan } from './clock';
export { compare, isRegression, type Comparison } from './compare';
export { imbalance, type Imbalance } from './imbalance';
export { inFlight, inFlightAt, peakInFlight, type InFlight } from './in-flight';
export { interleave, type InterleavedRuns } from './interleave';
export { durationNoise, durationsDiffer } from './noise';
export { packLanes, packLanesBySm, type SmLanes } from './lanes';
