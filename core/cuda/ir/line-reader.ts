/** Reads the types, operands and instruction of one line of LLVM IR. */
import { scalarType, structType, type IrInstruction, type IrOperand, type IrType } from './syntax';

const TOKEN = /[%@c]?"[^"]*"|[%@!#]?[-\w.$]+(?:\+\d+)?|<\{|\}>|\S/g;
const TYPE_START = /^(?:i\d+|ptr|float|double|void|half|bfloat|fp128|label|metadata|%.*|\[|\{|<\{?)$/;
const CAST = /^(?:trunc|[zs]ext|fptrunc|fpext|fpto[us]i|[us]itofp|ptrtoint|inttoptr|bitcast|addrspacecast)$/;
const BINARY = /^(?:f?add|f?sub|f?mul|[usf]div|[usf]rem|shl|[la]shr|and|or|xor|[if]cmp)$/;
const ZERO = /^(?:null|undef|poison|zeroinitializer|false)$/;
const CLOSERS: Record<string, string> = { '[': ']', '{': '}', '<{': '}>', '<': '>', '(': ')' };

const VOID = scalarType('void');
const BYTE = scalarType('i8');
const POINTER = scalarType('ptr');

/** The bytes of a quoted string, in which `\5C` stands for one. */
export function unescapeBytes(text: string): Uint8Array {
  return Uint8Array.from(text.match(/\\[\da-f]{2}|\\\\|[^]/gi) ?? [], (part) =>
    part.length === 3 ? parseInt(part.slice(1), 16) : part.charCodeAt(0),
  );
}

/** A name without its sigil and quotes. */
function bare(token: string): string {
  return token.slice(1).replace(/^"(?:\\01)?|"$/g, '');
}

/** A float is written as the double of the same value, in decimal or as its bits. One of 16 bits has its own. */
function numberBits(token: string, type: IrType): bigint {
  if (token === 'true') return 1n;
  if (/^0x[HR]/.test(token)) return BigInt(`0x${token.slice(3)}`);
  if (type.kind !== 'scalar' || !/^(?:float|double)$/.test(type.name))
    return /^-?\d+$/.test(token) ? BigInt(token) : 0n;
  const view = new DataView(new ArrayBuffer(8));
  if (token.startsWith('0x')) view.setBigUint64(0, BigInt(token));
  else view.setFloat64(0, Number(token));
  if (type.name === 'double') return view.getBigUint64(0);
  view.setFloat32(0, view.getFloat64(0));
  return BigInt(view.getUint32(0));
}

export class LineReader {
  private readonly tokens: string[];
  private at = 0;

  constructor(
    line: string,
    private readonly namedType: (name: string) => IrType,
  ) {
    this.tokens = line.match(TOKEN) ?? [];
  }

  peek(): string {
    return this.tokens[this.at] ?? '';
  }

  next(): string {
    if (this.at >= this.tokens.length) throw new Error(`Cannot read this LLVM IR: ${this.tokens.join(' ')}`);
    return this.tokens[this.at++]!;
  }

  take(token: string): boolean {
    return this.peek() === token && Boolean(this.next());
  }

  name(): string {
    return bare(this.next());
  }

  /** The token after the last such one in the rest of the line. */
  after(token: string): string | undefined {
    const at = this.tokens.lastIndexOf(token);
    return at < this.at ? undefined : this.tokens[at + 1];
  }

  /** Items between commas, in the brackets that come next. */
  list<T>(item: () => T): T[] {
    const closer = CLOSERS[this.next()]!;
    const items: T[] = [];
    while (!this.take(closer)) {
      items.push(item());
      this.take(',');
    }
    return items;
  }

  private skipBrackets(): void {
    if (this.peek() === '(') this.list(() => (this.peek() === '(' ? this.skipBrackets() : this.next()));
  }

  /** The keywords before a type. */
  keywords(): string[] {
    const words: string[] = [];
    while (this.peek() && !TYPE_START.test(this.peek())) {
      words.push(this.next());
      if (words.at(-1) !== 'getelementptr') this.skipBrackets();
    }
    return words;
  }

  type(name?: string): IrType {
    const token = this.peek();
    if (token === '{' || token === '<{')
      return structType(
        this.list(() => this.type()),
        token === '<{',
        name,
      );
    this.next();
    if (token.startsWith('%')) return this.namedType(bare(token));
    if (token !== '[' && token !== '<') {
      if (this.take('addrspace')) this.skipBrackets();
      return scalarType(token);
    }
    const length = Number(this.next());
    this.next();
    const element = this.type();
    this.next();
    const size = length * element.size;
    if (token === '<') return { kind: 'scalar', name: 'vector', size, align: size };
    return { kind: 'array', element, length, size, align: element.align };
  }

  /** A type, its attributes, and a value. */
  operand(): IrOperand {
    const type = this.type();
    let align: number | undefined;
    let byValue: IrType | undefined;
    while (this.atAttribute()) {
      const attribute = this.next();
      if (attribute === 'align') align = Number(this.next());
      else if (attribute === 'byval') [byValue] = this.list(() => this.type());
      else this.skipBrackets();
    }
    return { ...this.value(type), align, byValue };
  }

  private atAttribute(): boolean {
    const token = this.peek();
    const isValue = [ZERO, CAST, BINARY, /^(?:true|getelementptr)$/].some((pattern) => pattern.test(token));
    return /^[a-z_]+$/.test(token) && !isValue;
  }

  value(type: IrType): IrOperand {
    const token = this.peek();
    if (token in CLOSERS) return { kind: 'aggregate', type, items: this.list(() => this.operand()) };
    if (CAST.test(token) || BINARY.test(token) || token === 'getelementptr')
      return { kind: 'expression', type, instruction: this.expression(type) };
    this.next();
    if (token.startsWith('%')) return { kind: 'local', type, name: bare(token) };
    if (token.startsWith('@')) return { kind: 'global', type, name: bare(token) };
    if (ZERO.test(token)) return { kind: 'zero', type };
    if (!token.startsWith('c"')) return { kind: 'number', type, bits: numberBits(token, type) };
    const bytes = Array.from(unescapeBytes(token.slice(2, -1)), BigInt);
    return { kind: 'aggregate', type, items: bytes.map((bits) => ({ kind: 'number', type: BYTE, bits })) };
  }

  /** A constant made of others, such as the address of an array's element. */
  private expression(type: IrType): IrInstruction {
    const opcode = this.next();
    while (this.peek() !== '(') if (this.next() === 'inrange') this.skipBrackets();
    const operands: IrOperand[] = [];
    let first = opcode === 'getelementptr';
    this.list(() => {
      if (first || this.take('to')) type = this.type();
      else operands.push(this.operand());
      first = false;
    });
    return { opcode, type, operands, labels: [], path: [], flags: [] };
  }

  /** Operands after commas, up to the line's trailing attributes. */
  private furtherOperands(): IrOperand[] {
    const operands: IrOperand[] = [];
    while (this.take(',') && TYPE_START.test(this.peek())) operands.push(this.operand());
    return operands;
  }

  /** An instruction that this reader does not know keeps its opcode and has no operands. */
  instruction(): IrInstruction {
    const result = this.tokens[1] === '=' ? this.name() : undefined;
    this.take('=');
    if (/tail$/.test(this.peek())) this.next();
    const opcode = this.next();
    const location = this.after('!dbg');
    const align = Number(this.after('align')) || undefined;
    const flags = opcode === 'unreachable' ? [] : this.keywords();
    const made: IrInstruction = {
      result,
      opcode,
      type: VOID,
      operands: [],
      labels: [],
      path: [],
      flags,
      align,
      location,
    };
    if (BINARY.test(opcode)) {
      const left = this.operand();
      this.next();
      made.operands = [left, this.value(left.type)];
      made.type = opcode.endsWith('cmp') ? scalarType('i1') : left.type;
    } else if (CAST.test(opcode)) {
      made.operands = [this.operand()];
      this.next();
      made.type = this.type();
    } else this.rest(made);
    return made;
  }

  private rest(made: IrInstruction): void {
    switch (made.opcode) {
      case 'alloca':
      case 'load':
      case 'getelementptr':
        made.type = this.type();
        made.operands = this.furtherOperands();
        return;
      case 'ret':
        if (!this.take('void')) made.operands = [this.operand()];
        return;
      case 'store':
      case 'select':
      case 'fneg':
      case 'freeze':
      case 'extractvalue':
      case 'insertvalue':
        made.operands = [this.operand(), ...this.furtherOperands()];
        made.type = made.operands[made.opcode === 'select' ? 1 : 0]!.type;
        for (; /^\d/.test(this.peek()); this.take(',')) made.path.push(Number(this.next()));
        return;
      case 'br':
      case 'switch': {
        const all = [this.operand(), ...this.furtherOperands()];
        if (this.peek() === '[') all.push(...this.list(() => this.operand()));
        for (const operand of all) {
          const isLabel = operand.type.kind === 'scalar' && operand.type.name === 'label';
          if (isLabel && operand.kind === 'local') made.labels.push(operand.name);
          else made.operands.push(operand);
        }
        return;
      }
      case 'phi':
        made.type = this.type();
        for (; this.take('['); this.take(',')) {
          made.operands.push(this.value(made.type));
          this.next();
          made.labels.push(this.name());
          this.next();
        }
        return;
      case 'call':
        made.type = this.type();
        this.skipBrackets();
        if (this.peek() === 'asm') made.opcode = 'asm';
        else made.operands = [this.value(POINTER), ...this.list(() => this.operand())];
    }
  }
}
