export { parseCommandLine, type CommandLine } from './command-line';
export { asTyped, commentFor, completeRequest, optionsInComments, wordsOf } from './comments';
export { mapDataFiles } from './data-files';
export { evaluate, evaluateCount, evaluateDimensions, evaluateShape, type Scope } from './expression';
export { helpText } from './help';
export { runRequestOf, studyRequestOf } from './requests';
export { parseCount, parseFill, parseValues, splitList } from './values';
