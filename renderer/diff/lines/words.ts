/** Offsets into a line's text. */
export type Span = [start: number, end: number];
