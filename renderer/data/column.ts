type NumberArray =
  Int32Array<ArrayBuffer> | Uint32Array<ArrayBuffer> | Float32Array<ArrayBuffer> | Float64Array<ArrayBuffer>;

/** A typed array that grows, for readers that learn their length only at the end. */
export class Column<Values extends NumberArray> {
  length = 0;
  private values: Values;

  constructor(private readonly type: new (length: number) => Values) {
    this.values = new type(1024);
  }

  push(value: number): void {
    if (this.length === this.values.length) {
      const larger = new this.type(2 * this.length);
      larger.set(this.values);
      this.values = larger;
    }
    this.values[this.length++] = value;
  }

  /** The values so far, sharing the column's memory. */
  view(): Values {
    return this.values.subarray(0, this.length) as Values;
  }

  /** The values, in an array of their own. */
  finish(): Values {
    return this.values.slice(0, this.length) as Values;
  }
}
