import type { RefusalData } from '../schemas/refusal';
import type { Area } from './channel';
import type { Prompt } from './network';
import type { WindowState } from './window';

/** The names of the three Electron IPC channels over which every call and event travels. */
export const wires = {
  call: 'gitmanager:call',
  cancel: 'gitmanager:cancel',
  event: 'gitmanager:event',
} as const;

export interface Request {
  id: string;
  visit: number;
  channel: string;
  input: unknown;
}

/** `reports` counts the progress events sent, which travel separately and may arrive after the reply. */
export type Reply = { reports: number } & ({ value: unknown } | { error: RefusalData });

export type WindowEvent =
  | { kind: 'state'; state: WindowState }
  /** `at` is the time of the last of these changes, if that is known. */
  | { kind: 'changed'; areas: readonly Area[]; at?: number }
  | { kind: 'progress'; id: string; value: unknown }
  | { kind: 'link' }
  | { kind: 'command'; id: string }
  | { kind: 'prompts'; prompts: Prompt[] };

/** All that the preload script gives the page. */
export interface Bridge {
  call(request: Request): Promise<Reply>;
  cancel(id: string): void;
  onEvent(listener: (event: WindowEvent) => void): () => void;
  pathOf(file: File): string;
}

/**
 * These channels can give thousands of small objects. Electron copies those into the page one property at a time, for
 * each listener, which stalls it. As JSON they cross in one piece.
 */
const sentAsJson = [
  'repository.refs',
  'branch.states',
  'explore.files',
  'reading.sizes',
  'reading.plan',
  'diff.outline',
  'diff.search',
];

/** Prepares a channel's result or progress for the way to the page. */
export function toWire(channel: string, value: unknown): unknown {
  return sentAsJson.includes(channel) ? JSON.stringify(value) : value;
}

export function fromWire(channel: string, value: unknown): unknown {
  return sentAsJson.includes(channel) ? JSON.parse(String(value)) : value;
}
