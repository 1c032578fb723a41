/** Asks for a name, and creates a branch at a commit. */
export function createBranchAt(_rev: string): void {}

/** Asks for a name and a message, and tags a commit. */
export function createTagAt(_rev: string): void {}

/** Asks for a message, and stashes these paths, or everything. */
export function stashChanges(_paths?: string[]): void {}
