/// <reference lib="es2020" />
/// <reference lib="esnext.disposable" />
// The SDK's public types. The build ships this file, with the next line replaced by the tool table's types.
import type { RefusalCode, Tools } from './tools';

export type ToolName = keyof Tools;
export type Arguments<Name extends ToolName> = Tools[Name]['arguments'];
export type Result<Name extends ToolName> = Tools[Name]['result'];

/** An `AbortSignal`. Only its shape is named, so that these types need neither Node's nor the DOM's. */
export interface Signal {
  readonly aborted: boolean;
  addEventListener(type: 'abort', listener: () => void): void;
  removeEventListener(type: 'abort', listener: () => void): void;
}

/** How many of the files that a call has to index are done. */
export interface Progress {
  done: number;
  total: number;
}

export interface CallOptions {
  /** Stops the call and the programs that it started. The call then rejects with the code `cancelled`. */
  signal?: Signal | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
}

/** The arguments may be left out for a tool that needs none. */
export type CallParameters<Name extends ToolName> =
  Record<string, never> extends Arguments<Name>
    ? [args?: Arguments<Name>, options?: CallOptions]
    : [args: Arguments<Name>, options?: CallOptions];

/** A part of a repository that can change. `config` is Git's configuration or GitManager's settings. */
export type Area = 'files' | 'index' | 'refs' | 'config' | 'plans';

/** An open repository, served by one GitManager process. */
export interface Repository {
  /** The real path of the working tree. Paths in arguments and results are relative to it. */
  readonly root: string;
  /** Calls a tool. Calls may overlap. */
  call<Name extends ToolName>(name: Name, ...rest: CallParameters<Name>): Promise<Result<Name>>;
  /** Calls a tool for each of its pages. A page is fetched when the loop asks for it. */
  pages<Name extends ToolName>(name: Name, ...rest: CallParameters<Name>): AsyncIterable<Result<Name>>;
  /**
   * Reports every area once as the watch begins, and then each change, whoever made it. It resolves when `signal`
   * aborts or the repository is closed.
   */
  watch(onChange: (area: Area) => void, options?: Pick<CallOptions, 'signal'>): Promise<void>;
  /** Cancels what is running, and resolves once the process has ended. */
  close(): Promise<void>;
  [Symbol.asyncDispose](): Promise<void>;
}

export interface OpenOptions {
  /**
   * The path of the `gitmanager` command to run. The default is the one that this SDK came with, or else the
   * installed one.
   */
  program?: string | undefined;
  /** The environment of the process. The default is this one's. */
  env?: Record<string, string | undefined> | undefined;
  /** Stops the opening. It has no effect afterwards. */
  signal?: Signal | undefined;
  /** Gets what the process prints for a person, such as that it is downloading Electron at its first start. */
  onLog?: ((text: string) => void) | undefined;
}

/** `not_installed` means that GitManager could not be started, and `closed` that its process has ended. */
export type ErrorCode = RefusalCode | 'not_installed' | 'closed';

/** What every call rejects with. `message` gives the cause, and `hint` the next step. */
export declare class GitManagerError extends Error {
  constructor(code: ErrorCode, message: string, hint: string, output?: string);
  readonly code: ErrorCode;
  readonly hint: string;
  /** What another program printed, such as Git. */
  readonly output?: string | undefined;
}

/** Opens the repository that holds `path`, which is the current folder by default. */
export declare function open(path?: string, options?: OpenOptions): Promise<Repository>;
