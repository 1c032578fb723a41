import type * as api from './api';

export class GitManagerError extends Error implements api.GitManagerError {
  override name = 'GitManagerError';

  constructor(
    readonly code: api.ErrorCode,
    message: string,
    readonly hint: string,
    readonly output?: string,
  ) {
    super(message);
  }
}

export function cancelled(): GitManagerError {
  return new GitManagerError('cancelled', 'Cancelled.', 'Start it again when you are ready.');
}
