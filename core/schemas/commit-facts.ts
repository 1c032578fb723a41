import type { Message } from './message';

/** A commit's signature, as Git verifies it. */
export interface Signature {
  /** With `untrusted-key`, the signature is good, but nothing says that the key is the signer's. */
  state:
    | 'good'
    | 'untrusted-key'
    | 'unknown-key'
    | 'expired'
    | 'expired-key'
    | 'revoked-key'
    | 'bad'
    | 'unchecked';
  signer: string;
  key: string;
  /** What the verifying program said, or why it was not run. */
  detail: Message;
}

/** The earliest tag that holds a commit. It is unknown in a shallow clone. */
export type FirstTag = { state: 'tagged'; name: string; commit: string } | { state: 'none' | 'unknown' };

/** A file of a merge that took a person's decision. */
export interface HandResolution {
  path: string;
  /**
   * `resolved` had a conflict. `kept` had one too, and was committed as Git left it, so it has no diff. `edited` had
   * none, yet differs from what Git makes.
   */
  kind: 'resolved' | 'kept' | 'edited';
}
