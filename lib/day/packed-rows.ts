import { partitionPoint } from '../model/collections';

/** Rows of 32-bit integers, sorted by their leading columns. Millions fit where objects would not. */
export class PackedRows {
  length = 0;
  private cells: Uint32Array;

  constructor(
    private readonly width: number,
    private readonly keyWidth: number,
  ) {
    this.cells = new Uint32Array(width * 2);
  }

  cell(row: number, column: number): number {
    return this.cells[row * this.width + column] ?? 0;
  }

  /** The first row whose leading cells are not less than `key`. */
  seek(key: readonly number[]): number {
    const precedes = (row: number): boolean => {
      for (let column = 0; column < Math.min(key.length, this.keyWidth); column++) {
        const difference = this.cell(row, column) - (key[column] ?? 0);
        if (difference !== 0) return difference < 0;
      }
      return false;
    };
    // New rows nearly always belong at the end.
    return this.length === 0 || precedes(this.length - 1)
      ? this.length
      : partitionPoint(this.length, precedes);
  }

  /** Whether the row exists and starts with these values. */
  matches(row: number, values: readonly number[], columns = values.length): boolean {
    if (row >= this.length) return false;
    for (let column = 0; column < columns; column++) {
      if (this.cell(row, column) !== values[column]) return false;
    }
    return true;
  }

  /** Adds the row, or replaces the one with its key. False when that changed nothing. */
  put(values: readonly number[]): boolean {
    const { width } = this;
    const row = this.seek(values);
    if (this.matches(row, values)) return false;
    if (!this.matches(row, values, this.keyWidth)) {
      if (this.length * width === this.cells.length) {
        const grown = new Uint32Array(Math.ceil(this.length * 1.25 + 4) * width);
        grown.set(this.cells);
        this.cells = grown;
      }
      this.cells.copyWithin((row + 1) * width, row * width, this.length++ * width);
    }
    this.cells.set(values, row * width);
    return true;
  }

  keep(wanted: (row: number) => boolean): void {
    const { width } = this;
    let kept = 0;
    for (let row = 0; row < this.length; row++) {
      if (wanted(row)) this.cells.copyWithin(kept++ * width, row * width, (row + 1) * width);
    }
    this.length = kept;
  }
}
