import type { Expression } from '../facts';

type Operand = 'expression' | 'scope' | 'symbol' | 'text' | 'number';

/** What follows the kind in each expression. The last operand may repeat. */
const operandsByKind: Record<Expression[0], Operand[]> = {
  unknown: [],
  external: [],
  name: ['text', 'scope'],
  type: ['text', 'scope'],
  symbol: ['symbol'],
  accessor: ['symbol', 'expression'],
  member: ['expression', 'text'],
  module: ['text'],
  namespace: ['text'],
  call: ['expression'],
  instance: ['expression'],
  generic: ['expression'],
  variable: ['text', 'scope', 'expression'],
  this: ['scope'],
  super: ['scope'],
  union: ['expression'],
  record: ['scope'],
  function: ['expression'],
  parameter: ['expression', 'number'],
  argument: ['expression', 'number', 'expression'],
  rest: ['expression'],
  list: ['expression'],
  element: ['expression'],
  made: ['expression'],
  sum: ['expression'],
  tuple: ['expression'],
  item: ['expression', 'number'],
  await: ['expression'],
  narrowed: ['expression'],
  excluded: ['expression'],
};

export const expressionKinds = Object.keys(operandsByKind) as Expression[0][];
export const numberOfKind = new Map(expressionKinds.map((kind, number) => [kind, number]));

const operandsByNumber = Object.values(operandsByKind);

/** Says what is at a position in an expression of the kind with this number. The kind itself is at 0. */
export function operandAt(kind: number, position: number): Operand | undefined {
  const operands = operandsByNumber[kind] ?? [];
  return operands[Math.min(position, operands.length) - 1];
}
