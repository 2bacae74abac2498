/** Replaces methods of WebGPU's prototypes. The hook's own calls go straight through. */

type Method = (...args: never[]) => unknown;
type MethodName<Target> = {
  [Name in keyof Target]: Target[Name] extends Method ? Name : never;
}[keyof Target];
type ArgumentsOf<Value> = Value extends (...args: infer Arguments) => unknown ? Arguments : never;
type ResultOf<Value> = Value extends (...args: never[]) => infer Result ? Result : never;

let inside = false;

/** Calls made by `work`, until it returns or first awaits, are not the page's. */
function unhooked<Result>(work: () => Result): Result {
  const before = inside;
  inside = true;
  try {
    return work();
  } finally {
    inside = before;
  }
}

interface HookedCall<Target, Value> {
  target: Target;
  args: ArgumentsOf<Value>;
  /** Calls the original: by default with the same arguments, on the same object. */
  proceed(args?: ArgumentsOf<Value> | unknown[], target?: Target): ResultOf<Value>;
}

/** Does nothing where this browser or this kind of worker lacks the method. */
export function wrap<Target extends object, Name extends MethodName<Target>>(
  prototype: Target,
  name: Name,
  around: (call: HookedCall<Target, Target[Name]>) => ResultOf<Target[Name]>,
): void {
  const original = prototype[name] as Method | undefined;
  if (!original) return;
  prototype[name] = new Proxy(original, {
    apply(_, self: Target, given: ArgumentsOf<Target[Name]>) {
      const proceed = (args: unknown[] = given, target = self): ResultOf<Target[Name]> =>
        Reflect.apply(original, target, args);
      return inside ? proceed() : unhooked(() => around({ target: self, args: given, proceed }));
    },
  }) as Target[Name];
}

/** Has `note` see each call that did not throw. */
export function observe<Target extends object, Name extends MethodName<Target>>(
  prototype: Target,
  name: Name,
  note: (result: ResultOf<Target[Name]>, args: ArgumentsOf<Target[Name]>, target: Target) => void,
): void {
  wrap(prototype, name, ({ target, args, proceed }) => {
    const result = proceed();
    note(result, args, target);
    return result;
  });
}

/** A descriptor with some members changed. The page's own is left as it was. */
export function withMembers<Descriptor extends object>(
  descriptor: Descriptor,
  changed: Partial<Descriptor>,
): Descriptor {
  return Object.create(descriptor, Object.getOwnPropertyDescriptors(changed));
}
