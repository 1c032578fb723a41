// What the SDK and `gitmanager sdk-server` send each other, as one line of JSON each.
import type { RefusalData } from './refusal';

/** `open` comes first, and answers with the repository's root. `watch` goes on until it is cancelled. */
export type SdkWork =
  { kind: 'open'; path: string } | { kind: 'call'; tool: string; args: unknown } | { kind: 'watch' };

export type SdkRequest = { id: number } & (SdkWork | { kind: 'cancel' });

/** A request gets any number of events, and then its result or its error. */
export type SdkReply = { id: number } & (
  | { event: unknown }
  | { result: unknown }
  | { error: { code: RefusalData['code']; message: string; hint: string; output?: string } }
);
