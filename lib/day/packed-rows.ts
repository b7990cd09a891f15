import { SECOND, type Instant } from '../model/time';

/** A time to the second, with 0 for none. */
export const cellOf = (instant: Instant | null): number => Math.floor((instant ?? 0) / SECOND);
export const instantOf = (cell: number): Instant | null => (cell === 0 ? null : cell * SECOND);

/** Rows of 32-bit integers, sorted by their leading columns. Millions fit where objects would not. */
export class PackedRows {
  length = 0;
  private cells: Uint32Array;

  constructor(
    readonly width: number,
    private readonly keyWidth: number,
  ) {
    this.cells = new Uint32Array(width * 2);
  }

  cell(row: number, column: number): number {
    return this.cells[row * this.width + column] ?? 0;
  }

  /** The first row whose leading cells are not less than `key`. */
  seek(key: readonly number[]): number {
    // Not `partitionPoint`, whose callback would be made and called for each of millions of rows.
    let [low, high] = [0, this.length];
    // New rows nearly always belong at the end, so the last row is tried first.
    for (let row = high - 1; low < high; row = (low + high) >>> 1) {
      if (this.precedes(row, key)) low = row + 1;
      else high = row;
    }
    return low;
  }

  /** Whether the row exists and starts with these values. */
  matches(
    row: number,
    values: readonly number[],
    columns = Math.min(values.length, this.width),
  ): boolean {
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
        const grown = new Uint32Array(Math.ceil(this.length * 1.125 + 8) * width);
        grown.set(this.cells);
        this.cells = grown;
      }
      if (row < this.length)
        this.cells.copyWithin((row + 1) * width, row * width, this.length * width);
      this.length++;
    }
    for (let column = 0; column < width; column++)
      this.cells[row * width + column] = values[column]!;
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

  private precedes(row: number, key: readonly number[]): boolean {
    for (let column = 0; column < Math.min(key.length, this.keyWidth); column++) {
      const difference = this.cell(row, column) - key[column]!;
      if (difference !== 0) return difference < 0;
    }
    return false;
  }
}
