const commandLineBudget = 24_000;
const perPathOverhead = ':(literal)"" '.length;

/** The NUL-terminated records of a command's `-z` output. */
export function splitRecords(output: Buffer): string[] {
  const records = output.toString().split('\0');
  if (records.at(-1) === '') records.pop();
  return records;
}

/** Input for a command's `-z --stdin`. */
export function joinRecords(records: readonly string[]): string {
  return records.map((record) => `${record}\0`).join('');
}

/** Regroups a stream so that each piece but the last ends in this byte. */
export async function* splitStreamAfter(byte: number, chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let pending: Buffer[] = [];
  for await (const chunk of chunks) {
    const end = chunk.lastIndexOf(byte) + 1;
    if (end > 0) {
      yield Buffer.concat([...pending, chunk.subarray(0, end)]);
      pending = [];
    }
    pending.push(chunk.subarray(end));
  }
  const rest = Buffer.concat(pending);
  if (rest.length > 0) yield rest;
}

/** As `splitRecords`, for a stream: yields the whole records of each chunk. */
export async function* streamRecords(chunks: AsyncIterable<Buffer>): AsyncGenerator<string[]> {
  for await (const piece of splitStreamAfter(0, chunks)) yield splitRecords(piece);
}

/** Splits paths so that each command line stays within Windows' limit of 32,767 characters. */
export function* inBatches(paths: readonly string[]): Generator<string[]> {
  let batch: string[] = [];
  let length = 0;
  for (const path of paths) {
    if (batch.length > 0 && length + path.length > commandLineBudget) {
      yield batch;
      batch = [];
      length = 0;
    }
    batch.push(path);
    length += path.length + perPathOverhead;
  }
  if (batch.length > 0) yield batch;
}

/** Names a record's fields by the same map that gave the command its `--format`. */
export function nameFields<Name extends string>(
  fields: Record<Name, string>,
  values: readonly string[],
): Record<Name, string> {
  const entries = Object.keys(fields).map((name, index) => [name, values[index] ?? '']);
  return Object.fromEntries(entries) as Record<Name, string>;
}

/** Parses `-z` output in which each row has one record for each of these fields, in their order. */
export function parseRows<Name extends string>(
  fields: Record<Name, string>,
  output: Buffer,
): Record<Name, string>[] {
  const [records, width] = [splitRecords(output), Object.keys(fields).length];
  return Array.from({ length: Math.ceil(records.length / width) }, (_, row) =>
    nameFields(fields, records.slice(row * width, (row + 1) * width)),
  );
}

/** Input for `--stdin`, one to a line. It takes more ids than a command line can. */
export function toInputLines(ids: readonly string[]): string {
  return `${ids.join('\n')}\n`;
}
