export interface Question {
  title: string;
  message: string;
  /** The label of the button that agrees. */
  agree: string;
}

/** Asks the user before something slow or final. */
export class Questions {
  current = $state.raw<Question>();
  #resolve?: (agreed: boolean) => void;

  ask(question: Question): Promise<boolean> {
    this.answer(false);
    this.current = question;
    return new Promise((resolve) => (this.#resolve = resolve));
  }

  answer(agreed: boolean): void {
    this.current = undefined;
    this.#resolve?.(agreed);
    this.#resolve = undefined;
  }
}
