import type { Profile } from '../../../core/profile/profile';
import { languageOf } from '../../../core/profile/stages';
import { VOCABULARY } from '../../../core/profile/stages/captions';
import type { Chart, Subject } from '../chart';
import { blockName, selectedTrace, selectionOf, whyUntraced } from '../tree/subject';
import { BanksFigure } from './figure';
import {
  bankRequest,
  bankExecutions,
  describeBankRequest,
  worstExecution,
  type BankRequest,
} from './requests';

export function noBanks(profile: Profile): string {
  return `This block makes no plain access to ${VOCABULARY[languageOf(profile)].shared}.`;
}

function requestFor(subject: Subject): BankRequest {
  const executions = bankExecutions(selectedTrace(subject));
  return bankRequest(
    executions[worstExecution(executions, subject.markedLines?.[0])]!,
    selectionOf(subject).thread,
  );
}

/** The selected block's worst conflict: on the first marked line, where it has an access there. */
export const banksChart: Chart = {
  id: 'banks',
  label: 'Lanes and banks',
  unavailable: (subject) =>
    whyUntraced(subject) ??
    (bankExecutions(selectedTrace(subject)).length > 0 ? undefined : noBanks(subject.document as Profile)),

  caption(subject) {
    const where = blockName(subject.document as Profile, selectionOf(subject));
    return `${where} as recorded on the GPU. ${describeBankRequest(requestFor(subject))}`;
  },

  draw(root, subject, frame) {
    new BanksFigure(root, selectedTrace(subject).threads, frame).mark(
      requestFor(subject),
      selectionOf(subject).thread,
    );
  },
};
