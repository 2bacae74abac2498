export { stageOfFault } from './faulty-cells';
export type { Stage } from './stage';
export { clampStage, explainedStages, hasTree, languageOf, stagesOf, traceOf, worksAlone } from './stages';
export { bankConflicts, coalescing, divergence, type LineCost } from './warp-costs';
