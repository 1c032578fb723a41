/** What a channel, a tool or a command does. Each declares it, and the guard decides from that alone. */
export type Effect =
  /** Changes nothing but a cache. */
  | 'read'
  /** Adds a plan to the queue, or takes one out. Nothing runs. */
  | 'propose'
  /** Changes the app, or something outside the open repository: a setting, a draft, the clipboard, a new clone. */
  | 'app'
  /** Changes the repository, with no card. */
  | 'write'
  /** Contacts one of the repository's remotes. */
  | 'network'
  /** Runs a plan, or goes on with an operation that has stopped. */
  | 'approve'
  /** Takes something back through the journal, or deletes from it. */
  | 'undo'
  /** Lets a program run, or content be sent. */
  | 'trust';

/** A model or an MCP client can only read and propose. */
export type ToolEffect = Extract<Effect, 'read' | 'propose'>;
